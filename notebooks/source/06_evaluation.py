# %% [markdown]
# # 06 · Evaluation
#
# **Is this a good search?** Lesson 05 left you with several distances, each of which wins on some
# query. To choose between them, we need better scores than a glance. Run this cell.

# %%
import numpy as np

import cbirlib as cbir
from cbirlib import evaluation
from cbirlib.teaching import compare_collections, show, show_source, starter_photos
from cbirlib.teaching.lessons import lesson06 as lesson

photos = cbir.load_collection()
lesson.results_and_ranking("bison", n=6)

# %% tags=["verify"]
starter_index = cbir.build_index(starter_photos(), "hsv")
assert starter_index.search(starter_photos().find("bison"), 6).is_relevant.all()
windmill_hits = starter_index.search(starter_photos().find("windmill2"), 192)
windmill_ranks = np.flatnonzero(windmill_hits.is_relevant) + 1

# %% [markdown]
# Six out of six! But look at the strip. It is the *whole* ranking, with a mark for each animal, and
# the frame holds the six that you saw. Most of the animals are outside it, and some are far down
# the list. If you wanted one animal this search is perfect, and if you wanted them all it is poor.
#
# **You will learn to**
#
# 1. score a list that is cut off at N, by precision and recall;
# 2. score the whole list with one number, average precision;
# 3. tell whether one method really beats another, or was only lucky.
#
# **You need** precision at N ([lesson 00](00_search_by_example.ipynb)) and the distances of
# [lesson 05](05_distances.ipynb), but no statistics. **It takes** about 60 minutes.
#
# ## 1. Precision and recall
#
# A photo is **relevant** to a query if it is a right answer. Like the first of our two papers, we
# call it relevant if it is in the query's class. The query itself is left out: finding the photo
# that you already hold is no achievement.
#
# All that a score needs is a row of ticks and crosses. Say that a query has 4 relevant photos, and
# its first eight results are:
#
# > ✓ ✗ ✓ ✗ ✗ ✓ ✗ ✗
#
# Cut the list off at N = 5. That leaves 2 relevant photos, which you can set against two things:
#
# $$\text{precision at } N = \frac{\text{relevant photos in the first } N}{N} = \frac{2}{5}$$
#
# $$\text{recall at } N = \frac{\text{relevant photos in the first } N}{\text{all relevant photos}} = \frac{2}{4}$$
#
# **Precision** asks how much of what you got is right. **Recall** asks how much of what is right
# you got. We write them P@5 and R@5, and call N the **cut-off**. The fourth relevant photo is not
# in this list at all. A relevant photo that is not **retrieved** is a **miss**: it still counts
# below the line, so no search can raise its recall by returning less.
#
# ### Exercise 1 (warm-up): both at once
#
# Write `precision_and_recall`, which returns the two numbers in that order. `is_relevant` is an
# array of `True` and `False`, nearest result first, and at least `n` long. `n_relevant` is the
# number of relevant photos in the collection. Some of them may not be in the list.
#
# <details><summary>Hint</summary>
#
# `True` counts as 1, so the `.sum()` of a slice counts its relevant photos.
#
# </details>


# %%
def precision_and_recall(is_relevant, n_relevant, n):
    """The precision and the recall of the first `n` results."""
    # BEGIN SOLUTION
    found = is_relevant[:n].sum()
    return found / n, found / n_relevant
    # END SOLUTION


lesson.check(precision_and_recall)

# %% [markdown]
# Now move the cut-off along a real ranking, made with the HSV histogram and chi-squared. Watch the
# bars for P and R. Those for AP and NMRR score the whole list, and come later in this lesson.
#
# **Predict:** as N grows, can precision ever go up? Can recall ever go down? Then try, in `starter`:
#
# - Click the slider, and step from N = 6 to 20 with the arrow keys.
# - Push N to the end. What recall do you get, and what does it take to earn it?
# - Choose `windmills/windmill2.jpg`. How far must you go to find half of the windmills?

# %%
index = cbir.build_index(photos, "hsv")
lesson.cut_off_explorer(index)

# %% [markdown]
# Recall never falls. Precision rises at a ✓ (unless it is already 1) and falls at a ✗, so it
# zigzags downwards. At the far end recall is 1 for any method at all, and precision is just the
# share of the collection that is relevant. That is also what a random order would score, on
# average, at any N. For the windmill, you need 64{{= windmill_ranks[6] }} results to find 7 of the
# other 13{{= len(windmill_ranks) }}.
#
# The second row of bars holds the means over all queries: add up the queries' scores, and divide by the
# number of queries. (Equations 6 and 8 of the second paper, by Saad and his co-authors, print that
# fraction upside down. Taken as printed, a precision of 0.5 would come out as 2.)
#
# `cbir.evaluate` makes every photo the query in turn, and returns a **report** that holds all these
# scores. Here are reports for four distances on the starter photos, with three of them drawn.

# %%
starter = starter_photos()
reports = {
    distance: cbir.evaluate(cbir.build_index(starter, "hsv", distance=distance))
    for distance in ["chi-squared", "l1", "l2", "bhattacharyya"]
}
lesson.curves({name: reports[name] for name in ["chi-squared", "l1", "l2"]})

# %% [markdown]
# On the left, you buy recall with precision. On the right the same numbers are drawn against each
# other, with one point for each N. This is the **precision–recall curve**, and a better method lies
# further up and to the right. L2 is clearly below the others. Chi-squared and L1 are too close to
# call by eye.

# %%
lesson.ask("ceiling")

# %% [markdown]
# ## 2. One number for the whole list: AP and mAP
#
# Which N should we report? Any choice throws something away. So let the relevant photos choose:
# walk down the list, and each time you meet one, write down the precision so far.

# %%
is_relevant = np.array([True, False, True, False, False, True, False, False])
lesson.precision_at_each_hit(is_relevant)

# %% [markdown]
# If these three are all the relevant photos, the mean of the three notes is
# (1/1 + 2/3 + 3/6) / 3 = 0.72. This is the query's **average precision**, or AP. It is 1 only when
# every relevant photo comes before every other.
#
# If a fourth relevant photo is a miss, its note is 0, and AP falls to (1/1 + 2/3 +
# 3/6 + 0) / 4 = 0.54. With $R$ relevant photos, of which the $i$-th is found at rank $r_i$,
#
# $$\text{AP} = \frac{1}{R} \sum_{i \text{ found}} \frac{i}{r_i}$$
#
# ### Exercise 2: average precision
#
# Write `average_precision`. The arguments are as in exercise 1, and `n_relevant` is at least 1. A
# list with no relevant photo in it scores 0.
#
# <details><summary>Hint 1</summary>
#
# `np.flatnonzero(is_relevant)` gives the positions of the relevant photos. Positions start at 0,
# and ranks start at 1.
#
# </details>
# <details><summary>Hint 2</summary>
#
# In the example the ranks are 1, 3, 6, and the numbers above them in the fractions are just 1, 2, 3.
# `np.arange` can make those.
#
# </details>


# %%
def average_precision(is_relevant, n_relevant):
    """The mean, over all relevant photos, of the precision at each one's rank."""
    # BEGIN SOLUTION
    ranks = np.flatnonzero(is_relevant) + 1
    found = np.arange(1, len(ranks) + 1)
    return (found / ranks).sum() / n_relevant
    # END SOLUTION


lesson.check(average_precision)

# %% [markdown]
# Here is a made-up list with three relevant photos, and you can move one of them. Leave the third
# bar until "Going further".
#
# **Predict:** which costs more AP, a slip from rank 1 to 4, or from rank 11 to 30? Then try:
#
# - Make both of those moves.
# - Find the one step at which precision at 10 changes.

# %%
lesson.rank_explorer()

# %% tags=["verify"]
moved = {r: np.insert(np.isin(np.arange(1, 30), [2, 5]), r - 1, True) for r in range(1, 31)}
ap = {r: evaluation.average_precision(hits) for r, hits in moved.items()}
p10 = {r: evaluation.precision_at(hits, 10) for r, hits in moved.items()}
assert [r for r in range(1, 30) if p10[r] != p10[r + 1]] == [10]
moved_nmrr = {r: evaluation.nmrr(hits, most_relevant=10) for r, hits in moved.items()}
assert moved_nmrr[13] == moved_nmrr[30]
assert np.isclose(moved_nmrr[8] - moved_nmrr[7], moved_nmrr[12] - moved_nmrr[11])

# %% [markdown]
# The three ranks at the top cost 0.22{{= ap[1] - ap[4] }} of AP, and the nineteen further down cost only
# 0.06{{= ap[11] - ap[30] }}. AP
# cares most about the head of the list, as people do. Precision at 10 sleeps through every move but
# one, from rank 10 to 11. Now go back to the first widget, and read the bison's AP. Its first six
# results were perfect, yet its AP is only 0.49{{= reports["chi-squared"].scores()[starter.find("bison")] }}.
#
# The mean of AP over all the queries is called **mAP**, for mean average precision. (Beware: both
# papers write "average precision" for something else, precision at N averaged over the queries.)

# %%
for name, report in reports.items():
    print(f"{name:14} P@10 {report.precision(10):.3f}   mAP {report.mean_average_precision:.3f}")
show_source(evaluation.precision_at, evaluation.average_precision)

# %%
lesson.ask("one hit")

# %% [markdown]
# Two details can change a score, and papers often leave them out.
#
# **A list that is cut short.** mAP@k scores only the first $k$ results, and there are two
# conventions. Ours still divides by $R$, as the field's standard program, trec_eval, does. Many
# papers and contests divide by the smaller of $R$ and $k$, so that a full list of $k$ relevant
# photos scores 1. Five out of five with $R = 20$ is 0.25 by the first rule, and 1 by the second.
#
# **Ties.** Two photos can be exactly as far from the query. File order would be a poor way to
# decide, since files are sorted by class, and the first class would win every tie. The library uses
# a fixed pseudo-random order, the same in every gallery and score.

# %% tags=["verify"]
bison_ap = cbir.evaluate(starter_index, queries=[starter.find("bison")]).score("mAP@5")
assert np.isclose(bison_ap, 5 / (starter.count_classes()["animals"] - 1))
interval, lead = reports["chi-squared"].interval(), reports["chi-squared"].gain_over(reports["l1"])
assert np.mean(np.abs(reports["chi-squared"].scores() - reports["l1"].scores()) < 0.05) > 0.95

# %% [markdown]
# ## 3. Better, or only lucky?
#
# On the starter photos, chi-squared beats L1 by 0.005{{= lead.mean }} of mAP. But some queries are easy and some
# are hard, and we happen to have these ones. With other queries, would it still win?
#
# We cannot go out and fetch other queries, but we can imitate it. Put the queries in a hat. Draw
# one, note its score and *put it back*, until you have as many scores as there are queries. Some
# come up twice, and some not at all. That is one **bootstrap sample**. With five queries:
#
# | | Queries drawn | Their scores | Mean |
# |---|---|---|---|
# | the real ones | 0, 1, 2, 3, 4 | 0.9, 0.1, 0.5, 0.3, 0.7 | 0.50 |
# | a sample | 0, 0, 2, 4, 4 | 0.9, 0.9, 0.5, 0.7, 0.7 | 0.74 |
# | another | 1, 1, 2, 3, 4 | 0.1, 0.1, 0.5, 0.3, 0.7 | 0.34 |
#
# NumPy can draw 2000 samples at once. Each row of `draws` is one sample's query numbers, so each
# row of `scores[draws]` is that sample's scores. `np.percentile(means, 2.5)` is the value that 2.5%
# of the means lie below.

# %%
scores = reports["chi-squared"].scores("mAP")  # one AP for each query
draws = np.random.default_rng(0).integers(len(scores), size=(2000, len(scores)))
means = scores[draws].mean(axis=1)
print("The middle 95% of the means:", np.percentile(means, [2.5, 97.5]).round(2))
lesson.bootstrap_means(scores, means)

# %% [markdown]
# Single queries are all over the place, while their means huddle together. Cut off the lowest 2.5%
# of the means and the highest 2.5%, and what is left is the **95% confidence interval**, shaded here.
# It shows
# how far mAP could move from the luck of the queries alone.
#
# On the starter photos that is about 0.03{{= (interval.high - interval.low) / 2 }} each way, which is
# about seven{{= (interval.high - interval.low) / 2 / lead.mean }} times chi-squared's lead. So is
# the lead just luck? Not so fast. Look at the two distances query by query.

# %%
lesson.query_by_query({name: reports[name] for name in ["l1", "chi-squared"]})

# %% [markdown]
# The points hug the diagonal: a query that is hard for one distance is hard for the other. Drawing
# more hard queries lowers *both* scores, and leaves the lead alone. So subtract first, query by
# query. The differences, or **gains**, are on the right, and nearly all lie within 0.05 of 0.
# Bootstrapping the gains is a **paired comparison**. With three made-up queries:
#
# | Query | 0 | 1 | 2 | Spread |
# |---|---|---|---|---|
# | new method | 0.9 | 0.3 | 0.6 | wide |
# | old method | 0.8 | 0.1 | 0.3 | wide |
# | gain | 0.1 | 0.2 | 0.3 | narrow, and all above 0 |
#
# ### Exercise 3: a paired interval
#
# Write `paired_interval`. `new` and `old` hold two methods' scores on the same queries. `draws` has
# shape (samples, queries), as above: use it, and draw nothing yourself. Return the low and the high
# end of the 95% interval for the mean of `new` minus `old`.
#
# <details><summary>Hint</summary>
#
# Once you have subtracted, you have one score for each query again. The cell that makes `draws`,
# above, shows what to do with those.
#
# </details>


# %%
def paired_interval(new, old, draws):
    """The 95% bootstrap interval of the mean gain, as (low, high)."""
    # BEGIN SOLUTION
    gains = new - old
    return np.percentile(gains[draws].mean(axis=1), [2.5, 97.5])
    # END SOLUTION


lesson.check(paired_interval)

# %% [markdown]
# In the library, one report gives its gain over another.

# %%
print("chi-squared:", reports["chi-squared"].interval("mAP"))
print("l1:         ", reports["l1"].interval("mAP"))
print("gain:       ", reports["chi-squared"].gain_over(reports["l1"], "mAP"))
show_source(evaluation.bootstrap_interval)

# %% [markdown]
# The paired interval is about 10%{{~ (lead.high - lead.low) / (interval.high - interval.low) }} as wide as the other two.
# Read it like this, here and in
# every later lesson:
#
# | The interval of the gain | Say |
# |---|---|
# | is all above 0 | "Better, on photos like these." Then ask whether the gain is large enough to matter. |
# | is all below 0 | "Worse, on photos like these." |
# | holds 0 | "These queries cannot tell them apart." That is not the same as "they are equal". |
#
# The method that you measure a gain against is called the **baseline**. A gain whose interval
# does not hold 0 is called **statistically significant**, which does not mean that it is large.
#
# **Predict:** the first paper uses 10 queries. Is that enough to see chi-squared's lead? Then try, in
# `starter`:
#
# - Set the queries to 10, and press "Draw other queries" ten times. Count the verdicts.
# - Make `l2` the baseline. How many queries does that larger gain need?
# - With all the queries and `l1` as the baseline, change the score to P@10, and to P@1.
# - Go back to mAP. Does chi-squared's lead hold in `produce`? In `clothing`?

# %%
lesson.comparison_explorer(reports)

# %% tags=["verify"]
gains = [reports["chi-squared"].gain_over(reports["l1"], m) for m in ("mAP", "P@10", "P@1")]
assert np.argmax([gain.high - gain.low for gain in gains]) == 2
assert [gain.low > 0 for gain in gains] == [True, False, False]


def sample_intervals(baseline):
    gains = reports["chi-squared"].scores() - reports[baseline].scores()
    samples = (np.random.default_rng(seed).permutation(gains)[:10] for seed in range(100))
    return np.array([evaluation.bootstrap_interval(each, samples=300) for each in samples]).T


mean, low, high = sample_intervals("l1")
assert np.mean((low <= 0) & (high >= 0)) > 0.7 and 0.05 < np.mean(mean < 0) < 0.35
assert np.mean(sample_intervals("l2")[1] > 0) > 2 * np.mean(low > 0)

# %% [markdown]
# Ten queries usually cannot tell, and now and then they put L1's mean ahead. A large gain shows
# with fewer queries than a small one. And the score matters: on the starter photos, only mAP of
# the three can tell chi-squared from L1. P@1 keeps one tick from each query and throws the rest
# away, so its interval is the widest.
#
# Now we can answer lesson 05's question. `cbir.compare` lists each method's paired gain over the
# first.

# %%
in_order = {name: reports[name] for name in ["l1", "l2", "chi-squared", "bhattacharyya"]}
show(cbir.compare(in_order, measures=("P@10", "mAP")))

# %% [markdown]
# L2 is a real mistake. Chi-squared and Bhattacharyya do beat L1, by so little that you would never
# notice it in a gallery.
#
# Keep in mind what an interval leaves out. It covers the luck of the queries, in *this* collection.
# It says nothing about doubtful labels (the starter classes are model-labelled), or about other
# kinds of photo. For those, you have to measure again. The next cell does, and draws an interval in
# grey if it holds 0.

# %%
comparison = compare_collections(photos, "hsv", "distance", list(in_order))
comparison

# %% tags=["verify"]
for name in "starter", "produce", "clothing":
    l2, *others = comparison.gains[name].values()
    assert l2.high < 0 < min(gain.high for gain in others)
    assert [gain.low > 0 for gain in others] == [name != "clothing"] * 2
corel_gain = {
    name: evaluate_on("corel1k", "hsv", distance=name).gain_over(
        evaluate_on("corel1k", "hsv", distance="l1")
    )
    for name in ("l2", "chi_squared", "bhattacharyya")
}
assert all(gain.low * gain.high > 0 for gain in corel_gain.values())

# %% [markdown]
# One finding carries over, and one does not. L2 is worse than L1 on `starter`, `produce` and `clothing` alike.
# Bhattacharyya gains 0.019{{= comparison.gains["produce"]["bhattacharyya"].mean }} on `produce`,
# where colour tells the classes apart, but on `clothing` even 400 queries cannot tell it from L1.
# Corel-1K sides with `starter` and `produce`: there we measured gains of
# −0.145{{= corel_gain["l2"].mean }} for L2, 0.007{{= corel_gain["chi_squared"].mean }} for
# chi-squared and 0.010{{= corel_gain["bhattacharyya"].mean }} for Bhattacharyya, and no interval holds 0.

# %%
lesson.ask("overlap")

# %%
lesson.ask("more samples")

# %% [markdown]
# ## Going further
#
# This part is outside the lesson's 60 minutes.
#
# ### Where does it go wrong?
#
# A mean hides who is badly served. A **confusion matrix** has one row for each class of query, and
# shows which classes its results came from. `report.per_class()` gives the other scores by class.

# %%
lesson.confusion(reports["chi-squared"], n=10)

# %% tags=["verify"]
matrix = reports["chi-squared"].confusion(10)
assert matrix.loc["household", "tools"] > matrix.loc["household", "household"]
assert matrix.loc["galaxies"].nlargest(2).index.tolist() == ["galaxies", "nebulae"]
assert matrix.loc["nebulae"].nlargest(2).index.tolist() == ["nebulae", "galaxies"]

# %% [markdown]
# The diagonal is each class's P@10. On the starter photos, galaxies and nebulae do well, and mostly
# mistake each other. Household things get more tools than household things: their class is about
# what they are *for*, and no colour says that.
#
# ### Counting the query
#
# Many papers leave the query among its own results, where it always comes first. That is a free ✓.

# %%
left_out = reports["chi-squared"]
counted = cbir.evaluate(cbir.build_index(starter, "hsv"), count_query=True)
for n in 1, 10:
    print(f"P@{n}: left out {left_out.precision(n):.3f}, counted {counted.precision(n):.3f}")

# %% [markdown]
# On the starter photos that is a gain of 0.05{{= counted.precision(10) - left_out.precision(10) }} in P@10 for no work, far more than chi-squared gains
# over L1. Our first paper says that "the remaining 99" photos of a class are relevant, which leaves
# the query out, though its recall divides by the size of the whole class. The second does not say.
# We leave it out. Before you compare a number with a paper's, find out what the paper did.
#
# ### ANMRR
#
# The second paper also reports the MPEG-7 standard's score, which starts from the *mean rank* of
# the relevant photos. A user gives up at some point, so any rank above a limit $K$ counts as a
# miss, and is replaced by $1.25\,K$. The limit is four times the number of relevant photos $R$, but
# at most twice the largest $R$ of any query.
#
# Take $R = 3$ and $K = 12$, with relevant photos at ranks 1, 4 and 14. The last is a miss and
# counts as 15, so the mean rank is 20/3 = 6.67. The best possible is (1 + 2 + 3)/3 = 2, and the
# worst is 15. We are (6.67 − 2) / (15 − 2) = 0.36 of the way from best to worst:
#
# $$\text{NMRR} = \frac{\text{mean rank} - (1 + R)/2}{1.25\,K - (1 + R)/2}$$
#
# That is the "normalised modified retrieval rank", and its average over the queries is **ANMRR**.
# Unlike our other scores, **lower is better**. Go back to the moving photo, where $K = 12$: among
# the misses nothing changes, and a slip from rank 7 to 8 costs just as much as one from 11 to 12.
# The first widget shows NMRR for real queries: a high AP goes with a low NMRR.
#
# ### Exercise 4: NMRR
#
# Write `nmrr`. This time `is_relevant` holds all `n_relevant` relevant photos. `k` is the limit,
# and a photo at rank `k` itself is not a miss.
#
# <details><summary>Hint</summary>
#
# Find the ranks as in exercise 2. `np.where(condition, a, b)` takes `a` where the condition holds,
# and `b` elsewhere.
#
# </details>


# %%
def nmrr(is_relevant, n_relevant, k):
    """0 if the relevant photos come first, and 1 if none is in the first `k`."""
    # BEGIN SOLUTION
    ranks = np.flatnonzero(is_relevant) + 1
    ranks = np.where(ranks > k, 1.25 * k, ranks)
    best = (1 + n_relevant) / 2
    return (ranks.mean() - best) / (1.25 * k - best)
    # END SOLUTION


lesson.check(nmrr)

# %% [markdown]
# There are two forms in print. Saad and his co-authors count a miss as $K + 1$, above and below the
# line. The library uses MPEG-7's unless you ask, and the two must not be compared with each other.

# %%
for form in "ANMRR", "ANMRR-paper":
    print(f"{form:12} {reports['chi-squared'].score(form):.2f}")
show_source(evaluation.nmrr)

# %% [markdown]
# ### Exercise 5 (stretch): a test for very few queries
#
# With a handful of queries there is an exact way to ask "was it luck?". If the two methods were
# really alike, each query's gain could as well have had the other sign. So try *every* pattern of
# signs, and see how often the total is as far from 0 as the real total.
#
# Gains of 3, 1 and 2 total 6. The eight patterns ±3 ± 1 ± 2 give 6, 2, 4, 0, 0, −4, −2 and −6. Two
# of the eight are at least 6 from 0, so luck alone does this well a quarter of the time, though the
# new method won every query. That share is called a **p-value**. The smaller it is, the harder it
# is to put the gain down to luck.
#
# The library has no such test. `gains` holds up to 10 whole numbers: for each query, how many more
# relevant photos the new method found. Return the share of the `2 ** len(gains)` patterns whose
# total is at least as far from 0 as the real one.
#
# <details><summary>Hint</summary>
#
# Start from `totals = np.array([0])`. Each gain doubles the list: every total so far, plus that
# gain, and every total so far, minus it. `itertools.product([1, -1], repeat=n)` is another way.
#
# </details>


# %%
def sign_flip_test(gains):
    """The share of the patterns of signs whose total is at least as far from 0 as the real one."""
    # BEGIN SOLUTION
    totals = np.array([0])
    for gain in gains:
        totals = np.concatenate([totals + gain, totals - gain])
    return np.mean(np.abs(totals) >= abs(gains.sum()))
    # END SOLUTION


lesson.check(sign_flip_test)

# %% [markdown]
# ## Key points
#
# - Precision divides the relevant results by N, and recall by the number of relevant photos. One that
#   is not retrieved is a miss.
# - Average precision scores a whole ranking, and cares most about its head. mAP is its mean.
# - A score without an interval hides the luck of the queries. The bootstrap gives you one.
# - To compare two methods, subtract query by query, and see whether the interval holds 0. The
#   verdict is for that kind of photo.
#
# **Further reading.** Manning, Raghavan and Schütze, *Introduction to Information Retrieval*,
# chapter 8. Smucker, Allan and Carterette, "A Comparison of Statistical Significance Tests for
# Information Retrieval Evaluation" (2007).
#
# ## A cost that no score shows
#
# None of these scores asks how large a descriptor is. Here is lesson 03's five-region histogram for
# every starter photo, with a dot wherever a bin holds any pixels at all.

# %%
lesson.empty_bins(cbir.build_index(starter, "area-all"))

# %% [markdown]
# We store 1440 numbers for each photo, and most of them are 0. Some columns are blank from top to
# bottom. Which bins could we throw away, and would the search suffer? You now have the tools to
# find out, and [lesson 07](07_feature_selection.ipynb) does.
