# %% [markdown]
# # 11 · Replicating two papers
#
# **A paper says that its method gains six points. If you build it, will you get them?** Repeating
# someone's experiment from their description is called a **replication**. You have now built both
# papers' systems, so you can find out.

# %%
import numpy as np

import cbirlib as cbir
from cbirlib.studies import bhandi, claims, figures, protocol, saad, ucid
from cbirlib.teaching import show, show_source, starter_photos
from cbirlib.teaching.lessons import lesson11 as lesson

photos = lesson.choose_photos(download=False)
reports = bhandi.run(photos)
lesson.paper_and_ours(reports)

# %% tags=["verify"]
corel = evaluate_on("corel1k", "hsv").photos
on_corel, second_on_corel = bhandi.run(corel), saad.run(saad.indexes(corel))
first_claims, ranking = bhandi.claims(on_corel), saad.ranking_claims(second_on_corel)[:3]
distance = saad.distance_claims(saad.edge_distances(corel))
precision = bhandi.compute_headline_scores(on_corel)["precision"]
assert tuple(precision.round(3)) == lesson.corel.PRECISIONS
assert {
    claim.text: (claim.verdict, claims.in_points(claim.gain))
    for claim in first_claims + ranking + distance
} == lesson.corel.VERDICTS
for method, recorded in lesson.corel.ANMRR.items():
    assert np.allclose(second_on_corel[method].interval("ANMRR-paper"), recorded, atol=1e-3)
assert all(claim.gain.low <= 0 for claim in bhandi.claims(reports)[4:6])

# %% [markdown]
# These are lesson 07's three methods, from Bhandi and Sumithra Devi: one global histogram, five
# regions, and five regions weighted by area coefficients. The last two keep only their best bins.
#
# On the left, as the paper has it, method 3 stands clear of method 1. In the middle is what we
# measured on the same photos: two bars near the paper's, and the one that matters ten{{= 100 * (0.7079 - precision["area"]) }} points short.
# On the right is your own run. If that used the starter photos, its numbers are **not comparable**
# with the paper's, so we will give our Corel-1K results beside yours as we go.
#
# **You will learn to**
#
# 1. turn a sentence of a paper into a test with a verdict;
# 2. see how far the way of testing can move a result;
# 3. look for the cause of a disagreement, on two collections, and report it fairly.
#
# **You need** paired intervals ([lesson 06](06_evaluation.ipynb)) and the two papers' methods
# (lessons [07](07_feature_selection.ipynb) and [08](08_fusion.ipynb)). **It takes** about 60 minutes.
#
# ## 1. From a sentence to a verdict
#
# The paper says that its method "improves average precision of the image retrieval by 6.33%". Before
# we can test that, it must answer four questions.
#
# | Question | The paper's answer |
# |---|---|
# | Better than what? (the **baseline**) | Method 1, the global histogram |
# | By how much? | From 64.47% to 70.79%, so "6.33%" means **points**, a difference of percentages |
# | On which queries? | One from each class. It does not say which. |
# | At which N? | An average over several. It does not say which. |
#
# Two answers are missing, but the paper leaves a clue. With 100 photos in a class, 40 relevant photos
# in the top N give a precision of 40 / N and a recall of 40 / 100. So recall divided by precision is
# N / 100, and the paper reports both:

# %%
(100 * bhandi.PRINTED["recall"] / bhandi.PRINTED["precision"]).round(1).to_dict()

# %% [markdown]
# The cut-off N was about 40{{~ 100 * 0.2587 / 0.6447 }} on average. We will use N = 10, 20, … 80, which gives about the same
# ratio on Corel-1K, and say so. For the queries, we use every photo.
#
# ### Exercise 1 (warm-up): the paper's measure
#
# A query's results are ✓ ✓ ✗ ✗ ✓. Its precision is 1 at N = 2 and 0.5 at N = 4, so its mean over
# those two is 0.75. Write `mean_precision`. `is_relevant` has a row of `True` and `False` for each
# query, and `ns` is a list of values of N, none longer than a row. Return one score for each query.
#
# <details><summary>Hint</summary>
#
# `is_relevant[:, :n]` is every query's first `n` results. Make one array of precisions for each `n`,
# and average those arrays.
#
# </details>


# %%
def mean_precision(is_relevant, ns):
    """For each query, its precision averaged over the values of N in `ns`."""
    # BEGIN SOLUTION
    precisions = [is_relevant[:, :n].mean(axis=1) for n in ns]
    return np.mean(precisions, axis=0)
    # END SOLUTION


lesson.check(mean_precision)

# %% [markdown]
# Subtract the two methods' scores, query by query, and lesson 06 gives you a **confidence interval** for
# the gain. Suppose that a paper claims 6 points. Here are four things that could happen.

# %%
lesson.four_intervals()

# %% [markdown]
# A is clear of 0 and reaches the claim. B is a real gain, but a smaller one. C and D both include 0,
# so neither shows a gain at all. We fix the rule now, *before* we see any more results.
# Publishing such a rule in advance is called **preregistration**.
#
# | The interval, from `low` to `high` | Verdict |
# |---|---|
# | `low` is above 0, and `high` is at least the claimed size | `"holds"` |
# | `low` is above 0, and `high` is under the claimed size | `"holds in part"` |
# | `low` is 0 or less | `"not replicated"` |
#
# A claim that gives no number has a size of 0. One that needs data we do not have is "not testable
# here".
#
# ### Exercise 2: the verdict
#
# Write `verdict`, which returns one of the three strings of the table.
#
# <details><summary>Hint</summary>
#
# One row of the table does not depend on the size. Deal with it first.
#
# </details>


# %%
def verdict(low, high, size):
    """What a gain's interval, from `low` to `high`, says of a claimed gain of `size`."""
    # BEGIN SOLUTION
    if low <= 0:
        return "not replicated"
    if high >= size:
        return "holds"
    return "holds in part"
    # END SOLUTION


lesson.check(verdict)

# %%
lesson.ask("wide")

# %% [markdown]
# A paper makes many claims, and each deserves its own verdict. A claim about *every* class is only as
# strong as its weakest class, so that is the interval shown. The small print under each claim is about
# your own run.

# %%
lesson.verdicts(bhandi.claims(reports))

# %% [markdown]
# Read the Corel-1K verdicts first. The headline claim is **not replicated**: method 3 is 0.5{{= -100 * first_claims[0].gain.mean }} points
# *behind*. Other rows do better. The coefficients add 7.1{{= 100 * first_claims[4].gain.mean }} points to method 2, and the global histogram
# beats method 2 by 7.6{{= 100 * first_claims[5].gain.mean }}, very near the paper's 7.42{{= 100 * first_claims[5].size }}. On the starter photos both of those effects vanish,
# which is why a replication needs the paper's own data.

# %%
show_source(bhandi.claims, claims.in_every_case)

# %% [markdown]
# ## 2. The protocol moves the number
#
# Which queries, how many, which N, and whether the query may find itself: together these are the
# **protocol**. The paper's has ten queries, where ours uses every photo. Could that explain the gap?
#
# Below, the two methods never change. **Predict** how far method 1's precision will move when you
# only pick other queries: by 1 point, 5, or more than 10? Then try, with `starter` as the collection:
#
# - Step through *Which queries*. Note the lowest and highest precision. Can you make method 3 win?
# - Set *Queries a class* to `all`. What happens to the interval?
# - With all the queries, set N to 5 and then to 80. At N = 5, tick *Count the query*.

# %%
lesson.protocol_explorer(photos)

# %% tags=["verify"]
import re

explorer, views = lesson.protocol_explorer(corel), {}
for collection in "your photos", "starter":
    explorer.controls["photos"].menu.value, views[collection] = collection, []
    for seed in range(1, 41):
        explorer.controls["seed"].value = seed
        views[collection].append(explorer.view.html)
(lucky_seed,) = [seed for seed, html in enumerate(views["your photos"], 1) if "✓ holds" in html]
assert {re.findall("in points: (.)", html)[0] for html in views["starter"]} == {"+", "−"}
drawn = [float(re.findall(r"method 1: <b>(.*?)</b>", html)[0]) for html in views["starter"]]
counted = bhandi.run(starter_photos(), count_query=True)["hsv"]

# %% [markdown]
# On the starter photos, method 1 scores anything from 24%{{= min(drawn) }} to 40%{{= max(drawn) }} by the luck of the draw, which is called
# **sampling error**. With all
# the queries, N = 5 and the query counted, it scores 65%{{= counted.precision(5) }}. **A score means nothing without its protocol.**
#
# The *gain* moves far less, because an easy query is easy for both methods. It still changes sign, until
# more queries narrow the interval. On Corel-1K, one of these 40 draws, number 9{{= lucky_seed }}, even earns a "holds".

# %%
lesson.ask("counted")

# %% [markdown]
# Instead of guessing the authors' queries, we can run their small experiment thousands of times, with
# new queries each time, and see how often it gives their result.
#
# **Predict:** with one query a class, will any of 2,000 experiments reach the dashed line? Then raise
# the queries a class from 1 to 4, and watch the width. Last, with `starter` and 16 queries a class, tick
# *Weight classes by size*.

# %%
lesson.spread_explorer(reports)

# %% tags=["verify"]
gains = protocol.mean_scores(on_corel["area"], bhandi.NS)
gains -= protocol.mean_scores(on_corel["hsv"], bhandi.NS)
classes = protocol.get_query_classes(on_corel["hsv"])
simulated = 100 * protocol.simulate_experiments(gains, classes)
assert 1 / 3 < np.mean(simulated > 0) < 1 / 2
assert (
    0.4
    < protocol.simulate_experiments(gains, classes, queries_per_class=4).std()
    / (simulated.std() / 100)
    < 0.6
)
starter_gains = protocol.mean_scores(reports["area"], bhandi.NS)
starter_gains = 100 * (starter_gains - protocol.mean_scores(reports["hsv"], bhandi.NS))
class_sizes = photos.count_classes()
macro_average = np.mean([starter_gains[photos.labels == c].mean() for c in class_sizes])

# %% [markdown]
# The histogram is the gain's **sampling distribution**. Four times the queries give about half the width.
# On Corel-1K, 95% of ten-query experiments find a
# gain between about −4{{= np.quantile(simulated, 0.025) }} and +3{{= np.quantile(simulated, 0.975) }} points, and method 3 wins over a third of the time. But of
# 10,000 draws, only one{{= np.sum(simulated >= 6.33) }} reaches 6.33. Luck alone is a poor explanation.
#
# On the starter photos, with 16 queries a class, the range misses the gain in section 1's table. Neither is
# wrong. The table counts every *query* equally, which is a **micro average**, and gives −0.7{{= starter_gains.mean() }} points. An
# experiment with the same number from each class counts every *class* equally, which is a **macro
# average**, and closes in on −1.1{{= macro_average }}. They differ because these classes hold from 14{{= min(class_sizes.values()) }} to 39{{= max(class_sizes.values()) }} photos.
# Weight the classes by size, and the range covers the table's gain again. Corel-1K's classes are all of
# one size, so there the two averages agree.
#
# ## 3. Looking for the cause
#
# If it is not luck, then perhaps we did not build what they built. Two habits help.
#
# **Change one thing at a time.** Method 3 has two new ingredients, coefficients and selection. Switch
# each on and off, and you have four methods: an **ablation**. The paper tried only the right-hand column.

# %%
print(f"Method 1: {protocol.mean_scores(reports['hsv'], bhandi.NS).mean():.1%}")
show(figures.percent(bhandi.two_by_two(reports)))

# %% tags=["verify"]
for table in bhandi.two_by_two(reports), bhandi.two_by_two(on_corel):
    assert (table["all bins"] > table["best 35%"]).all()

# %% [markdown]
# On the starter photos and on Corel-1K, selection costs precision in both rows. On Corel-1K,
# coefficients with all the bins reach 63.1%{{= table.iloc[1, 0] }}, which
# beats method 1 by 1.6{{= 100 * first_claims[7].gain.mean }} points, and selection then gives 2.1{{= -100 * first_claims[8].gain.mean }} back. So the authors' central idea does
# work there. In our hands, it works better without their last step.
#
# **Vary what you had to guess.** We do not have the paper's drawing of the regions. And it says that
# each histogram is "normalized", which may mean a sum of 1, a length of 1, or a peak of 1. Trying each
# reading is called a **sensitivity analysis**. Ours is the one in bold.

# %%
lesson.readings_chart(bhandi.readings(photos))

# %% tags=["verify"]
readings = bhandi.readings(corel)
for table in readings, bhandi.readings(photos):
    assert table["mean"].min() < 0 < table["mean"].max() and table["high"].max() < 0.05
ellipse = readings["reach_probability"].xs("ellipse and corners", level="regions")

# %% [markdown]
# On the starter photos and on Corel-1K, no reading comes near the dashed line, but the *sign* of the
# gain depends on these guesses. On Corel-1K it runs from −4.5{{= 100 * readings["mean"].min() }} to +1.5{{= 100 * readings["mean"].max() }} points. With an ellipse, and a length or a peak of 1, some
# 4%{{= ellipse["length 1"] }} to 5%{{= ellipse["peak 1"] }} of ten-query experiments do reach 6.33. Another reading and some luck could give the paper's
# gain, with no mistake by anyone.
#
# The second paper shows how much one line can matter. Saad et al. want colour and edges to count
# equally, but print a divisor that all but erases the edges, as you saw in lesson 08. We test both.

# %%
second = saad.run(saad.indexes(photos))
lesson.verdicts(saad.ranking_claims(second)[:3])

# %% tags=["verify"]
assert all("clearly behind in 3" in claim.note for claim in ranking[1:])
assert "4 of 5 cases, and clearly behind in 0. Weakest: fcth" in saad.ranking_claims(second)[0].note

# %% [markdown]
# On Corel-1K, the method *as intended* beats all five rivals, by 2.1{{= 100 * ranking[0].gain.mean }} points or more: the main claim
# **holds**. *As printed*, it loses to three of them, even with the edges stored as lesson 09's codes
# from 0 to 7. (On the starter photos, the intended method beats four and is level with `fcth`.)
#
# The authors' program may well have scaled its distances in a way that the text does not record. When
# a paper can be read in two ways, test both, and lead with the one that its authors meant.

# %% [markdown]
# ## 4. Does the claim carry over?
#
# Saad et al. also say that their fusion wins on **UCID**, a collection of 1,338{{= ucid.PHOTO_COUNT }} photos by Schaefer and
# Stich. UCID has no classes. Its **ground truth** lists, for each of 262{{= len(ucid.load_recorded_scores().loc["hsv"]) }} queries, a few other photos of the
# same scene or object. A result that carries over to a new task is said to **generalise**.
#
# We may not ship UCID, so **this section does not search it**. We ran every method on its original TIFF files
# and recorded each query's scores. The charts and verdicts below are computed from that record.
# First, our version of the paper's figure 7:

# %%
lesson.plot_figure_7()

# %% [markdown]
# Precision falls fast, because most queries have only one or two relevant photos. The fusion,
# `ycbcr+ehd`, is far above `cld` and `tamura`, but `scd` and `hsv` are above it at every N.
# The paper's figure 8 puts both collections side by side:

# %%
lesson.plot_figure_8()

# %% [markdown]
# The fusion has the shortest bar on Corel-1K, and not on UCID. The error bars overlap, but each is
# for one method alone. As lesson 06 showed, it takes a *paired* interval to compare two.

# %%
scores = ucid.load_recorded_scores()
claims.ClaimTable(ucid.assess_claims(scores)[:3])

# %% tags=["verify"]
on_ucid = {
    rival: cbir.evaluation.bootstrap_interval(100 * values)
    for rival, values in ucid.compute_gains(scores).items()
}
assert on_ucid["scd"].high < 0 and on_ucid["hsv"].high < 0
assert on_ucid["fcth"].low < 0 < on_ucid["fcth"].high
assert on_ucid["cld"].low > 0 and on_ucid["tamura"].low > 0
means = scores.groupby("method").mean().filter(like="@")
assert (means.loc[["scd", "hsv"]] > means.loc["ycbcr+ehd"]).all(axis=None)
assert np.median([len(r) for r in evaluate_on("ucid", "hsv").photos.ground_truth.values()]) <= 2
assert {claim.verdict for claim in ucid.assess_claims(scores)} == {"not replicated"}
edges, colour_space, hsv_fusion = ucid.assess_components(scores)
assert hsv_fusion.verdict == "holds"
leads = ucid.simulate_subsets(scores)
assert leads.max() < 0

# %% [markdown]
# The claim is **not replicated**. In precision, the fusion is clearly ahead of `cld` and `tamura`, and
# level with `fcth`. It is 2.1{{= -on_ucid["hsv"].mean }} points behind `hsv` and 2.9{{= -on_ucid["scd"].mean }} behind `scd`, and both intervals are below 0.
#
# Before you report that, give the paper every chance. It says that it used 162 queries, which may be a
# misprint for 262, or a subset that it does not list. **Predict:** can a subset change the verdict? Then try:
#
# - Step through *Queries*, and through each *Measure*.
# - Go back to `all 262` and precision. Set *Method* to `YCbCr alone`. Do the edges help?
# - Set it to `HSV + edges (ours)`.

# %%
lesson.ucid_explorer()

# %% [markdown]
# No measure rescues the claim, and luck with the queries hardly could: of 10,000{{= len(leads) }} random subsets of 162,
# not one gives the fusion the lowest ANMRR. But the authors' main *idea* holds. Adding edges gains
# 4.5{{= 100 * edges.gain.mean }} points of precision over YCbCr alone. The weak part is the colour histogram, which starts
# 6.7{{= 100 * colour_space.gain.mean }} points behind `hsv`. Fuse the same edges with `hsv`, and all five rivals lose, by 2.1{{= 100 * hsv_fusion.gain.mean }} points or more.
#
# Our run may also differ from theirs. The paper does not say where its YCbCr bins begin and end, or how
# its rivals were set up, and our `hsv` and `scd` may be stronger than the ones that it faced.

# %%
lesson.ask("after the fact")

# %%
lesson.ask("fair")

# %% [markdown]
# ## Going further
#
# This part is outside the lesson's 60 minutes.
#
# ### Choosing the queries
#
# Section 2 drew its queries *at random*. How far could a choice of queries go? Say that one class has
# gains of −4, 0 and 6, and another has −2 and 10. The best case takes 6 and 10, and reports 8.
# The worst takes −4 and −2, and reports −3.
#
# ### Exercise 3: the best and the worst case
#
# Write `extreme_gains`. `gains` has one number for each query, and `classes` has each query's class as
# a whole number, in any order. Return the lowest and the highest mean gain that an experiment with one
# query from each class could report, as a pair.
#
# <details><summary>Hint</summary>
#
# You need not try every combination. For each class in `np.unique(classes)`, `gains[classes == c]`
# holds the candidates, and what you pick in one class does not affect the others.
#
# </details>


# %%
def extreme_gains(gains, classes):
    """The lowest and the highest mean gain, with one query from each class."""
    # BEGIN SOLUTION
    groups = [gains[classes == c] for c in np.unique(classes)]
    return np.mean([g.min() for g in groups]), np.mean([g.max() for g in groups])
    # END SOLUTION


lesson.check(extreme_gains)

# %% [markdown]
# On Corel-1K the answer is −17{{= 100 * extreme_gains(gains, classes)[0] }} to +13{{= 100 * extreme_gains(gains, classes)[1] }} points. Nothing suggests that the authors chose their queries
# like that. The warning is for you: if you adjust a method while you watch the same ten queries, you
# drift towards the best case without ever meaning to. That is **overfitting** to the test queries.
#
# ### Exercise 4 (stretch): every experiment at once
#
# Section 2 estimated "1 in 10,000" from random draws, which is a poor way to count something so rare. You can
# have the exact answer. With two classes whose gains are (−1, 2) and (0, 1), the four experiments total
# −1, 0, 2 and 3, so half of them reach a target of 2.
#
# Write `chance_of_reaching`. `gains` holds small whole numbers, some negative, with a row for each class
# and a column for each query. Return the share of all the ways to take one number from each row whose
# total is at least `target`. It may have 10 rows of 20: ten trillion ways, so you cannot list them.
#
# <details><summary>Hint 1</summary>
#
# There are many ways, but few different totals. Keep a dictionary from each total so far to its chance,
# starting from `{0: 1.0}`, and bring in one class at a time.
#
# </details>
# <details><summary>Hint 2</summary>
#
# For each old total and each gain in the row, add `chance / len(row)` to the entry for `total + gain` in
# a new dictionary. `new.get(key, 0)` gives 0 for an entry that is not there yet.
#
# </details>


# %%
def chance_of_reaching(gains, target):
    """The chance that one random number from each row adds up to `target` or more."""
    # BEGIN SOLUTION
    chances = {0: 1.0}
    for row in gains.tolist():
        new = {}
        for total, chance in chances.items():
            for gain in row:
                new[total + gain] = new.get(total + gain, 0) + chance / len(row)
        chances = new
    return sum(chance for total, chance in chances.items() if total >= target)
    # END SOLUTION


lesson.check(chance_of_reaching)

# %% [markdown]
# ### Per cent of what?
#
# Saad et al. say that their modified Euclidean distance adds "around 5%" of precision. From 40%, that
# could lead to 45%, an **absolute** gain, or to 42%, a **relative** one.
# The verdict can turn on which they meant.

# %%
lesson.verdicts(saad.distance_claims(saad.edge_distances(photos)))

# %% [markdown]
# On the starter photos there is no gain to argue about. On Corel-1K it is 1.8{{= 100 * distance[0].gain.mean }} points: well short of 5
# points, and just short of 5% of the baseline. Their claim about recall holds only if you read it
# the second way. (The table takes its shares from *your* baseline. On Corel-1K they come to 2.18{{= 100 * distance[1].size }}
# points of precision and 0.68{{= 100 * distance[3].size }} of recall.)
#
# ### The authors' future work
#
# Bhandi and Sumithra Devi end with two suggestions: find better regions, and add texture and shape.
# Tuning uses labels, so it is cross-fitted, as in lesson 07. **Predict** which will gain more.

# %%
from cbirlib.studies import future_work

tuned, choices = future_work.tuned_regions(photos)
for name, report in {"tuned regions": tuned, **future_work.with_texture_and_shape(photos)}.items():
    gain = protocol.mean_gain(report, reports["hsv"], bhandi.NS)
    print(f"{name:27} gain over method 1: {claims.in_points(gain)}")

# %% tags=["verify"]
tuned_gain, texture_gain = (
    100 * protocol.mean_gain(report, on_corel["hsv"], bhandi.NS).mean
    for report in (
        future_work.tuned_regions(corel)[0],
        future_work.with_texture_and_shape(corel)["method 3 + texture"],
    )
)

# %% [markdown]
# On the starter photos only small gains appear, and texture does harm. On Corel-1K, tuned regions gain
# 1.8{{= tuned_gain }} points, and adding texture gains 6.5{{= texture_gain }}. A new kind of evidence was worth more than polishing the old.
#
# ### The whole report
#
# One command runs all of this on any labelled photos, along with the claims about colour spaces and
# robustness, and writes a page that you can share. Type it in a terminal:
#
# ```sh
# cbirlib replicate corel1k -o replication.html
# ```
#
# If you have UCID, add `--ucid DIRECTORY --ground-truth ucid.v2.groundtruth.txt`, and it measures
# section 4 afresh.
#
# It also takes up lesson 10's question. On Corel-1K the fusion keeps its lead when the query is shrunk or
# mirrored, and loses it to a rival under rotation, occlusion and noise.
#
# ## Key points
#
# - A testable claim names its baseline, measure, queries and N. Fix the rule for the verdict first.
# - Scores from different protocols do not compare. Give both methods the same queries, and use them all.
# - Change one thing at a time, and vary whatever you had to guess.
# - A win on one collection need not generalise. Say which tests you chose after seeing the results.
# - "Not replicated" is a report on your attempt, not a refutation. Write yours so that it can be rerun.
#
# **Further reading.** Read both papers now, with a pencil: Bhandi and Sumithra Devi, "Content Based
# Image Retrieval using Colour Histogram Area Co-efficients", and Saad, Saleh, Konbor and Ashour, "Image
# Retrieval Based on Integration Between YCbCr Color Histogram and Texture Feature". Then Müller,
# Marchand-Maillet and Pun, "The Truth about Corel" (2002), on how far a protocol can move a score.
#
# ## A low ceiling
#
# We have argued over two or three points. Step back: on Corel-1K, the best method of either paper has
# a mAP of only 0.54{{= second_on_corel["ycbcr+ehd"].score("mAP") }}. Here it is, looking for monuments like the Statue of Liberty.

# %%
index = cbir.build_index(starter_photos(), "ycbcr+ehd")
index.search(index.photos.find("statueOfLiberty"), n=6)

# %% tags=["verify"]
names = index.search(index.photos.find("statueOfLiberty"), n=192).names
assert "screwDriver" in names[0]

# %% [markdown]
# A screwdriver comes first, and the Colosseum is at rank 84{{= 1 + ["colosseum" in name for name in names].index(True) }}. Every method so far compares two photos and
# ignores all the others. [Lesson 12](12_reranking_and_feedback.ipynb) lets the rest of the collection
# help and, with better descriptors, lifts that mAP to 0.84{{= evaluate_on("corel1k", "ensemble").score("mAP") }}.
