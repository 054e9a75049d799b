# %% [markdown]
# # 07 · Feature selection
#
# **How much of a descriptor can you throw away?** Lesson 06 ended on 1440 bins, most of them empty.
# Run this cell to keep only the best of them. A chequerboard hides each pixel whose bin has gone.

# %%
import numpy as np

import cbirlib as cbir
from cbirlib import distances, selection
from cbirlib.teaching import compare_collections, show, show_source, starter_photos
from cbirlib.teaching.lessons import lesson07 as lesson

photos = cbir.load_collection()
lesson.what_is_left("horse")

# %% [markdown]
# With about a third of the bins, most of the photo is still there. Each value in a descriptor is
# called a **feature**, and keeping only the useful ones is **feature selection**. It is the last
# piece of Bhandi and Sumithra Devi's system. It also hides a trap that has spoiled many published
# results.
#
# **You will learn to**
#
# 1. score a bin by how well it tells the classes apart, and keep the best;
# 2. see how choosing with labels can fake a good result, and prevent it;
# 3. build the first paper's whole system, and say how good it is.
#
# **You need** the five-region histogram ([lesson 03](03_colour_histograms.ipynb)), the chi-squared
# distance ([lesson 05](05_distances.ipynb)) and paired intervals
# ([lesson 06](06_evaluation.ipynb)). **It takes** about 60 minutes.
#
# ## 1. Which bins are worth keeping?
#
# Pick one bin, and add up its values over the photos of each class. Here are three bins.

# %%
lesson.three_bins()

# %% [markdown]
# A diamond marks a class's **fair share**: what it would get if the bin took no notice of class, so
# that a class with a fifth of the photos had a fifth of the total. Galaxies have far more black
# than is fair, and tools far more white. Those bins tell you something. Brown stays near most of
# its diamonds, and tells you little. (Each chart has its own scale, and there is far less brown.)
# You are about to work out scores like those in the titles.
#
# Try it by hand on one beach and three fields, with three bins.
#
# | | Blue | Green | Grey |
# |---|---|---|---|
# | beach | 0.8 | 0 | 0.2 |
# | field | 0 | 0.8 | 0.2 |
# | field | 0 | 0.7 | 0.3 |
# | field | 0 | 0.9 | 0.1 |
# | **totals:** beach, fields | 0.8, 0 | 0, 2.4 | 0.2, 0.6 |
# | **fair shares:** ¼, ¾ | 0.2, 0.6 | 0.6, 1.8 | 0.2, 0.6 |
#
# ### Exercise 1 (warm-up): totals by class
#
# Write `class_totals`. `features` has shape (photos, bins). `labels` holds each photo's class as a
# number from 0, in any order, and no number is skipped. Return an array of shape (classes, bins).
#
# <details><summary>Hint</summary>
#
# `features[labels == c]` is the rows of class `c`, and `.sum(axis=0)` adds them up. There are
# `labels.max() + 1` classes.
#
# </details>


# %%
def class_totals(features, labels):
    """For each class, the sum of its photos' rows."""
    # BEGIN SOLUTION
    return np.array([features[labels == c].sum(axis=0) for c in range(labels.max() + 1)])
    # END SOLUTION


lesson.check(class_totals)

# %% [markdown]
# Now we need one number for how far the totals are from fair. Call a class's total $O_c$, for
# "observed", and its fair share $E_c$, for "expected". Square each gap, divide by the fair share,
# and add over the classes:
#
# $$E_c = \frac{\text{photos in class } c}{\text{all photos}} \times \text{the bin's total}$$
#
# $$\text{score} = \sum_c \frac{(O_c - E_c)^2}{E_c}$$
#
# Blue scores 0.6²/0.2 + 0.6²/0.6 = 2.4. Green scores 0.6²/0.6 + 0.6²/1.8 = 0.8, and grey scores 0.
#
# This is the **chi-squared score**. Do not mix it up with its cousin, the chi-squared *distance*.
# The distance compares two photos over all bins. The score judges one bin over all photos, and
# needs their labels.
#
# ### Exercise 2: score the bins
#
# Write `chi2_scores`, with the same arguments. Return one score for each bin. No bin will be empty
# in every photo.
#
# <details><summary>Hint 1</summary>
#
# Loop over the classes, and add each one's part to a running array of scores.
# `np.mean(labels == c)` is the share of the photos that are in class `c`.
#
# </details>
# <details><summary>Hint 2</summary>
#
# `features.sum(axis=0)` holds every bin's total. One class's $O$ and $E$ are then both arrays with
# a value for each bin, and the formula works on them as it stands.
#
# </details>


# %%
def chi2_scores(features, labels):
    """For each bin, how far its class totals are from their fair shares."""
    # BEGIN SOLUTION
    scores = np.zeros(features.shape[1])
    for c in range(labels.max() + 1):
        observed = features[labels == c].sum(axis=0)
        expected = np.mean(labels == c) * features.sum(axis=0)
        scores += (observed - expected) ** 2 / expected
    return scores
    # END SOLUTION


lesson.check(chi2_scores)

# %% [markdown]
# The library sorts the bins by this score, which it gets from scikit-learn, and keeps the top 35%,
# as the paper does. A bin that is always empty would score 0/0, so it goes last. Scoring each
# feature on its own like this is called a **filter method**, or univariate selection.

# %%
starter = starter_photos()
whole = cbir.build_index(starter, "area-all")
features = whole.features[0]
kept = selection.best_bins(features, starter.labels, keep=0.35)
print(features.shape, "becomes", features[:, kept].shape)
show_source(selection.bin_scores, selection.best_bins)

# %%
lesson.ask("scale")

# %% [markdown]
# Below, each row holds the bins that one region keeps, out of its 288.
#
# **Predict:** the dropped bins are the least useful. Will the search get *better* without them?
# Then try, in `starter`:
#
# - Step from 100% down to 1%, and watch the mean precision. Where does it start to fall?
# - At 5%, which colours are left? What has become of the clownfish?
# - At 35%, untick the area coefficients, and watch the count for the centre.
# - Tick them again, and change to `produce`. Can you find a gain whose interval is all above 0?

# %%
lesson.share_explorer(photos)

# %% tags=["verify"]
keeps = 0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1
precision = {keep: evaluate_on("starter", "area", keep=keep).precision(10) for keep in keeps}
assert max(precision, key=precision.get) == 1
centre_count = {
    method: np.sum(cbir.build_index(starter, method).pipeline.get_selected_bins(0) >= 4 * 288)
    for method in ("area", "regions")
}
black_bins = {288 * region for region in range(5)}
assert black_bins <= set(selection.best_bins(features, starter.labels, keep=0.01))

# %% [markdown]
# On the starter photos it never gets better. Mean precision is 0.52{{= precision[1] }} with all the
# bins, 0.51{{= precision[0.5] }} with half, 0.49{{= precision[0.35] }} with the paper's 35% and
# 0.39{{= precision[0.01] }} with 1%.
#
# At 5% the survivors are black, white, sky blues, grass greens and the dark reds of nebulae: the
# backgrounds of whole classes. The fish's orange is rare, and a rare bin cannot score high, however
# telling it is. For the same reason the coefficients do two jobs. They make the centre's values
# five times as large as a border's, so they also decide which bins survive:
# 184{{= centre_count["area"] }} of the centre's with them, and 86{{= centre_count["regions"] }} without.
#
# Here are the paired gains over keeping every bin, one collection beside another.

# %%
fractions = {"all bins": 1, "35%": 0.35, "10%": 0.1, "5%": 0.05, "1%": 0.01}
comparison = compare_collections(photos, "area", "keep", fractions)
comparison

# %% tags=["verify"]
gains = comparison.gains
assert all(gain.high < 0 for name in ("starter", "clothing") for gain in gains[name].values())
assert gains["produce"]["5%"].low > 0 > gains["produce"]["1%"].high
few, every = (evaluate_on("produce", "area", keep=keep) for keep in (0.05, 1))
assert few.gain_over(every, "P@10").low < 0 < few.gain_over(every, "P@10").high

# %% [markdown]
# On `starter` and `clothing`, selection buys a smaller descriptor, and you pay for it. On `produce`,
# throwing away 95% of the bins *gains* 0.023{{= gains["produce"]["5%"].mean }} of mAP. The likely
# reason is that each kind of fruit has a few colours of its own, and the other bins add noise. The
# gain is further down the list: precision at 10 shows none.
#
# So the best number of bins depends on the photos. The paper says that 35% "provides better image
# retrieval performance", but shows no figures for other shares. On Corel-1K we measured a precision
# at 10 of 0.75{{= evaluate_on("corel1k", "area-all").precision(10) }} with all the bins, and
# 0.73{{= evaluate_on("corel1k", "area").precision(10) }} with 35%.

# %%
lesson.ask("twins")

# %% [markdown]
# ## 2. The trap
#
# Here are 40 "histograms" that are nothing but random numbers. We call the first 20 class 0 and the
# rest class 1. There is nothing to find, so about half of any query's results should be right.

# %%
random = np.random.default_rng(0)
noise, labels = random.random((40, 1440)), np.repeat([0, 1], 20)
print("Precision with all the bins:", lesson.precision_at_five(noise, labels))

# %% [markdown]
# Now do just what we did above: keep the best 35% of the bins, and search again. Make a guess
# first.

# %%
lucky = selection.best_bins(noise, labels, keep=0.35)
print("Precision with the best bins:", lesson.precision_at_five(noise[:, lucky], labels))

# %% [markdown]
# A fine result, from pure noise! Among 1440 random bins, some happen to be higher in one class. We
# used the labels to pick just those, and then used *the same labels* to mark the search. The
# answers leaked into the method. This is called **label leakage**, and the way to expose it is to
# try the chosen bins on **held-out** rows, which had no say in choosing them.

# %%
fresh = random.random((40, 1440))
print("The same bins, on fresh rows:", lesson.precision_at_five(fresh[:, lucky], labels))

# %% [markdown]
# Back to a coin toss. Noise is an extreme case, so how bad is it with real photos?
#
# **Predict:** does the leak grow or shrink when there are more photos? Then try:
#
# - With random numbers, step from 2 photos a class to 7. Then keep 100% of the bins.
# - Go back to 35%, and switch to the starter photos.
# - With 2 photos a class and 5% of the bins, compare the first two bars.

# %%
lesson.leak_explorer()

# %% tags=["verify"]
from cbirlib.teaching.lessons.lesson07.leak import measure_leak

noise_leaks = [np.subtract(*measure_leak(size, 0.35, True)[:2]) for size in (2, 3, 5, 7)]
assert noise_leaks == sorted(noise_leaks, reverse=True)
assert np.ptp(measure_leak(2, 1, True)) < 1e-6


def compute_leak(collection):
    cross_fitted = evaluate_on(collection, "area")
    matrix = cbir.build_index(cross_fitted.photos, "area").distance_table()
    return cbir.evaluate_distances(cross_fitted.photos, matrix).gain_over(cross_fitted).mean


assert abs(compute_leak("corel1k")) < 0.002

# %% [markdown]
# More photos leave less room for luck, and with all the bins there is no choice to leak through.
# With real photos the leak is far smaller, since real differences between the classes win most of
# the places. It is about 0.03{{= np.subtract(*measure_leak(2, 0.05, False)[:2]) }} in that last
# setting, and only 0.006{{= compute_leak("starter") }} on all the starter photos at
# 35%. On Corel-1K we measured under 0.002, so leakage is no likely cause of the paper's results.
# But you know that a leak is small only once you have measured without it.
#
# The cure is that **no query's label may help to choose the bins that it is scored with**. Setting
# half of the photos aside would waste them, so we take turns. Deal the photos into five **folds**,
# each with a like share of every class, and make five rounds.

# %%
lesson.five_folds()

# %% [markdown]
# In each round, four folds choose the bins, and the photos of the fifth are the queries. They still
# search the whole collection. Every photo is a query once, and never with bins that it helped to
# choose. This is **cross-fitting**, a form of cross-validation. `cbir.evaluate` does it whenever a
# method uses labels, and every score in section 1 was found this way.
#
# The rule covers anything that you choose by looking at scores: bins, weights, or the setting of a
# slider. We picked 5% for `produce` after seeing the scores, so that gain is a little too hopeful.

# %%
lesson.ask("leak")

# %% [markdown]
# ## 3. The first paper's system
#
# You now have every piece of it. The collection and the query take the same road along the top.

# %%
lesson.first_system()

# %% [markdown]
# | Step | What to do | Lesson | Where the paper is silent, or we part from it, we… |
# |---|---|---|---|
# | 1 | Turn the photo to HSV. Cut it into four equal borders and a centre. | 01, 02 | use a pinwheel, with a border of 1/8 of each side |
# | 2 | In each region, count 8 × 12 × 3 bins, and normalise. | 03 | make each histogram sum to 1 |
# | 3 | Multiply each by its area coefficient, and lay them end to end. | 02, 03 | get 7/64 four times, and 36/64 |
# | 4 | Score the 1440 bins by chi-squared. | 07 | do it once, on the collection's labels. The paper lists it under the query, but one photo has no classes to compare. |
# | 5 | Keep the best 504, in the query and the collection alike. | 07 | do not normalise again |
# | 6 | Compare by $\frac12 \sum (a-b)^2/(a+b)$. | 05 | let 0/0 be 0 |
# | 7 | Rank, and score by precision and recall. | 06 | use every photo as a query, not one a class, and cross-fit step 4 |
#
# ### Exercise 3: put it together
#
# Write `first_paper`, which does steps 3 to 6 for a new photo. `query` has shape (regions, bins),
# and `collection` has shape (photos, regions, bins). Both hold plain histograms, from step 2.
# `coefficients` has one value for each region. Keep the `n_kept` best bins (no scores will tie),
# and return the distance from the query to each photo.
#
# You have written the score and the distance before, so here you may call
# `selection.bin_scores(rows, labels)` and `distances.chi_squared(a, rows)`. In both, `rows` has one
# flat descriptor for each photo.
#
# <details><summary>Hint 1</summary>
#
# `coefficients[:, None]` has shape (regions, 1), so it multiplies both arrays region by region.
# `.reshape(len(collection), -1)` then lays each photo's regions end to end.
#
# </details>
# <details><summary>Hint 2</summary>
#
# `np.argsort` puts the highest scores *last*. With an array of bin numbers, `rows[:, kept]` picks
# those columns. The query needs the very same bins.
#
# </details>


# %%
def first_paper(query, collection, labels, coefficients, n_kept):
    """The distance from the query to each photo, over the best bins of the weighted regions."""
    # BEGIN SOLUTION
    rows = (collection * coefficients[:, None]).reshape(len(collection), -1)
    weighted_query = (query * coefficients[:, None]).ravel()
    kept = np.argsort(selection.bin_scores(rows, labels))[-n_kept:]
    return distances.chi_squared(weighted_query[kept], rows[:, kept])
    # END SOLUTION


lesson.check(first_paper)

# %% [markdown]
# How good is it? The paper compares three methods. The library calls them `"hsv"` (one global
# histogram), `"regions"` (this system without step 3) and `"area"` (all of it). We add
# `"area-all"`, which skips the selection. Here they are on the starter photos. The last three columns
# are each one's paired gain over `"hsv"`.

# %%
methods = ["hsv", "regions", "area", "area-all"]
reports = [cbir.evaluate(cbir.build_index(starter, method)) for method in methods]
show(cbir.compare(*reports, measures=("P@20", "mAP")))

# %% tags=["verify"]
assert reports[2].gain_over(reports[0]).high < 0
corel = {method: evaluate_on("corel1k", method) for method in methods}
corel_gain = {method: report.gain_over(corel["hsv"]) for method, report in corel.items()}
corel_whole = cbir.build_index(corel["hsv"].photos, "area-all")


def score_bins(index, bins):
    selected = cbir.Index(index.photos, index.method, [index.features[0][:, bins]])
    return cbir.evaluate(selected).score("mAP")


borders, centre = slice(4 * 288), slice(4 * 288, None)
assert score_bins(corel_whole, centre) > score_bins(corel_whole, borders)

# %% [markdown]
# On the starter photos the full system is slightly *behind* the plain histogram that it set out to
# beat. Is that just our small collection? Here is Corel-1K, the paper's own, with all 1,000
# queries.
#
# | Corel-1K | The paper's precision | Our P@20 | Our mAP | Gain in mAP (95% interval) |
# |---|---|---|---|---|
# | `hsv` | 0.645 | 0.682{{= corel["hsv"].precision(20) }} | 0.512{{= corel["hsv"].score("mAP") }} |  |
# | `regions` | 0.571 | 0.598{{= corel["regions"].precision(20) }} | 0.443{{= corel["regions"].score("mAP") }} | −0.069{{= corel_gain["regions"].mean }} (−0.075{{= corel_gain["regions"].low }} to −0.062{{= corel_gain["regions"].high }}) |
# | `area` | 0.708 | 0.680{{= corel["area"].precision(20) }} | 0.507{{= corel["area"].score("mAP") }} | −0.005{{= corel_gain["area"].mean }} (−0.008{{= corel_gain["area"].low }} to −0.002{{= corel_gain["area"].high }}) |
# | `area-all` |  | 0.699{{= corel["area-all"].precision(20) }} | 0.527{{= corel["area-all"].score("mAP") }} | 0.016{{= corel_gain["area-all"].mean }} (0.014{{= corel_gain["area-all"].low }} to 0.018{{= corel_gain["area-all"].high }}) |
#
# The paper does not give its values of N, so compare down each column and not across. We agree that
# the coefficients matter: `area` is far ahead of `regions`. We do not find the paper's six-point
# lead over `hsv`. The weighted regions earn a small gain, and selection gives it all back. The
# paper used ten queries, and its regions may differ from ours. [Lesson 11](11_replication.ipynb)
# looks into both.
#
# Why do the coefficients help so much less on the starter photos? Think before you unfold.
#
# <details><summary>A likely reason</summary>
#
# Without coefficients, four fifths of the descriptor describe the borders. That is costly when the
# subject in the middle makes the class, as with Corel's buses and flowers. Many starter classes can
# be told from their borders alone: black sky, blue water, a white table. We measured an mAP of
# 0.43{{= score_bins(whole, borders) }} for the borders alone, and 0.38{{= score_bins(whole, centre) }} for the centre alone. On Corel-1K it is the centre that wins.
#
# </details>
#
# ## Going further
#
# This part is outside the lesson's 60 minutes.
#
# ### Are the labels earning their keep?
#
# The score favours heavy bins, those with large totals. So what if we forget the labels, and just
# keep the 504 heaviest?

# %%
heaviest = np.argsort(features.sum(axis=0))[-504:]
print(len(np.intersect1d(heaviest, kept)), "of the 504 are bins that the labels chose too")

# %% [markdown]
# Most are the same bins. And they search no worse: we measured an mAP of
# 0.42{{= score_bins(whole, heaviest) }} on the starter photos, against 0.42{{= reports[2].score("mAP") }}
# with labels, and 0.52{{= score_bins(corel_whole, np.argsort(corel_whole.features[0].sum(axis=0))[-504:]) }}
# on Corel-1K, against 0.51{{= corel["area"].score("mAP") }}.
# Always try the simple baseline
# before you credit the clever idea.
#
# ### Exercise 4 (stretch): a score that ignores size
#
# **Fisher's score** asks whether the classes are far apart *compared with the spread inside them*.
# Let $x_p$ be photo $p$'s value in the bin, $m_p$ the mean of that photo's class, and $m$ the mean
# of all photos:
#
# $$\text{score} = \frac{\sum_p (m_p - m)^2}{\sum_p (x_p - m_p)^2}$$
#
# If one class has the values 1 and 3 and the other 5 and 7, the class means are 2 and 6, and $m$ is
# 4. The score is (4 + 4 + 4 + 4) / (1 + 1 + 1 + 1) = 4.
#
# The library does not have it. The arguments are as in exercise 1. Return one score for each bin;
# the bottom of the fraction will never be 0.
#
# <details><summary>Hint</summary>
#
# Make an array of class means, of shape (classes, bins). Indexing it with `labels` gives one row
# for each photo, holding that photo's $m_p$ for every bin.
#
# </details>


# %%
def fisher_scores(features, labels):
    """For each bin, the spread between the classes over the spread within them."""
    # BEGIN SOLUTION
    means = np.array([features[labels == c].mean(axis=0) for c in range(labels.max() + 1)])
    between = ((means[labels] - features.mean(axis=0)) ** 2).sum(axis=0)
    within = ((features - means[labels]) ** 2).sum(axis=0)
    return between / within
    # END SOLUTION


lesson.check(fisher_scores)

# %% [markdown]
# ## Key points
#
# - The chi-squared score says how unevenly a bin is shared between the classes. It favours heavy bins.
# - Keeping fewer bins makes the descriptor smaller. The search usually gets a little worse, but can
#   get better where a few colours make the class.
# - Whatever is chosen with labels must be scored on other queries. Cross-fitting does that.
# - The first paper's system is five HSV histograms, times area coefficients, cut to their best bins and
#   compared by chi-squared. By our measure it is about as good as one global histogram.
#
# **Further reading.** You can now read all of Bhandi and Sumithra Devi, "Content Based Image
# Retrieval using Colour Histogram Area Co-efficients". Hastie, Tibshirani and Friedman, *The
# Elements of Statistical Learning*, section 7.10.2, is on the wrong and the right way to
# cross-validate.
#
# ## What no choice of colours can do
#
# Give the finished system one of the best-known buildings in the world.

# %%
index = cbir.build_index(starter, "area")
index.search(starter.find("parthenon"), n=3)

# %% tags=["verify"]
expected_names = [f"animals/{name}.jpg" for name in ("kangaroo", "panda", "jaguar")]
assert index.search(starter.find("parthenon"), 3).names == expected_names

# %% [markdown]
# A kangaroo, a panda and a jaguar. They share the colours of its stone, and colour is all that
# these bins hold, however well we choose among them. The columns would give it away, and you have
# had a descriptor for those since lesson 04. [Lesson 08](08_fusion.ipynb) uses both at once.
