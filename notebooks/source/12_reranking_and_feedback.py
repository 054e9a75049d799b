# %% [markdown]
# # 12 · Re-ranking and feedback
#
# **How can a search find a photo that does not look like the query?** The Statue of Liberty and
# the Colosseum are both monuments, but one is thin and green and the other is wide and brown.

# %%
import numpy as np

import cbirlib as cbir
from cbirlib import evaluation, feedback, reranking
from cbirlib.studies import beyond
from cbirlib.teaching import show_source, starter_photo, starter_photos
from cbirlib.teaching.lessons import lesson12 as lesson

photos = starter_photos()
direct = cbir.build_index(photos, "ensemble", rerank=False)
lesson.chain(direct, ["statueOfLiberty", "arcDeTriomphe", "parthenon", "colosseum"])

# %% tags=["verify"]
import re


def find_rank(index, query, result):
    return (
        index.search(photos.find(query), len(photos)).positions.tolist().index(photos.find(result))
        + 1
    )


def read_meters(widget, **settings):
    for name, value in settings.items():
        widget.controls[name].value = value
    return [float(score) for score in re.findall(r"<b>([\d.]+)</b>", widget.view.html)]


def list_positions(widget):
    return [int(p) for p in re.findall(r'data-position="(\d+)"', widget.view.html)]


chain = ["statueOfLiberty", "arcDeTriomphe", "parthenon", "colosseum"]
assert all(find_rank(direct, *chain[step : step + 2]) <= 3 for step in range(3))
assert find_rank(direct, chain[0], chain[3]) > 100

# %% [markdown]
# Search with the statue, and the Colosseum comes far down the list of 192{{= len(photos) - 1 }}. Yet three short steps
# lead there, each to one of the three nearest photos. So far we have compared two photos at a time
# and ignored the rest of the collection, and both papers' methods stall near mAP
# 0.5{{= evaluate_on("corel1k", "ycbcr+ehd").score("mAP") }} on Corel-1K.
# Today we use the rest.
#
# **You will learn to**
#
# 1. link each photo to its neighbours;
# 2. let a score spread along those links, and see when that does harm;
# 3. learn from a user who marks results right or wrong.
#
# **You need** distance matrices ([lesson 05](05_distances.ipynb)), mAP and its interval
# ([lesson 06](06_evaluation.ipynb)) and fusion ([lesson 08](08_fusion.ipynb)). **It takes** about
# 60 minutes.
#
# We start from the **ensemble**, a fusion of four descriptors for colour and texture, which "Going
# further" opens up. Call its distance the **direct** distance. Here is its score on the starter photos.
# Each widget has a Collection menu, to try the same on others.

# %%
before = cbir.evaluate(direct)
before

# %% [markdown]
# That is the score to beat, with no new descriptor and no labels.
#
# ## 1. The neighbour graph
#
# A distance is most trustworthy when it is small. The nearest photo is usually right, but whether
# a photo is 80th or 130th means very little. So let us keep only the small ones.
#
# Take four photos whose descriptor is a single number. Each chooses its $k$ **nearest
# neighbours**, here with $k = 2$.

# %%
lesson.four_points()

# %% [markdown]
# A chooses B and C. But C has two nearer photos, B (3 away) and D (4 away), so it does not choose
# A (5 away). We keep a **link** only where the choice is **mutual**, which drops the two dashed
# arrows. The photos and their links make the **neighbour graph**, which papers call the mutual
# $k$-NN graph.
#
# In NumPy a graph is a square table, its **adjacency matrix**, with `True` in row $i$ and column $j$ for a link. With $N_k(i)$
# for the $k$ photos that photo $i$ chooses,
#
# $$\text{link}(i, j) \iff j \in N_k(i) \;\text{ and }\; i \in N_k(j)$$
#
# ### Exercise 1 (warm-up): mutual links
#
# Write `mutual_links`. `distances` is a square table of floats, with 0 on its diagonal and no other
# ties in a row. Return a table of `True` and `False` of the same shape. No photo chooses itself.
#
# <details><summary>Hint 1</summary>
#
# First make a table `chosen`, all `False`. Row by row, set `True` at the `k` nearest other photos.
# `np.argsort(distances[i])` lists the photos from nearest to furthest, starting with `i` itself.
#
# </details>
# <details><summary>Hint 2</summary>
#
# `chosen[i, j]` says whether `i` chose `j`. The transpose, `chosen.T`, says at the same place
# whether `j` chose `i`. `&` is "and" for arrays.
#
# </details>


# %%
def mutual_links(distances, k):
    """True where each of two photos is among the other's k nearest."""
    # BEGIN SOLUTION
    chosen = np.zeros(distances.shape, dtype=bool)
    for photo, row in enumerate(distances):
        chosen[photo, np.argsort(row)[1 : k + 1]] = True
    return chosen & chosen.T
    # END SOLUTION


lesson.check(mutual_links)

# %% [markdown]
# Here is the graph of real photos. Each dot is a photo, placed so that neighbours tend to lie close
# together; the directions on this map mean nothing. A grey line links two photos of one class, and
# a dashed red line crosses between classes. The classes are only painted on afterwards.
#
# **Predict:** as $k$ grows, what happens to the share of links that stay within a class? Then try:
#
# - In `starter`, set $k$ to 1. The links are mostly good, so what is wrong with this graph?
# - Go up to 20. Which classes run into each other?
# - At $k = 5$, link photos if *either* chooses the other. Are the extra links as good?
# - Compare `produce` with `clothing`. Which graph would you rather follow?

# %%
lesson.graph_explorer(direct)

# %% tags=["verify"]
graph_widget = lesson.graph_explorer(direct)
assert read_meters(graph_widget, k=1)[1] < 0.5
assert np.allclose(read_meters(graph_widget, k=20), [0.55, 1], atol=0.02)

# %% [markdown]
# On the starter photos, at $k = 1$ more than half of the photos have no link at all, and no path
# leads anywhere. At 20 every photo is linked, but nearly half of the links cross between classes:
# galaxies to nebulae, windmills to monuments, tools to household things. Asking for both choices
# helps. At $k = 5$, 76%{{= read_meters(graph_widget, k=5)[0] }} of the mutual links stay within a class, against
# 64%{{= read_meters(graph_widget, mutual=False)[0] }} when either will do. In `produce`,
# 83%{{= evaluate_on("produce", "ensemble", rerank=False).precision(5) }} of the five nearest photos are of the right class, and in `clothing`
# only 32%{{= evaluate_on("clothing", "ensemble", rerank=False).precision(5) }}. A graph can be no better than the distance that it is made from.

# %%
lesson.ask("hub")

# %% [markdown]
# ## 2. Letting a score spread
#
# Why should links beat distances? Here are made-up photos with descriptors of two numbers. Circles
# are one class, squares are another, and the star is the query. Its first 20 results are filled in.

# %%
lesson.two_arcs()

# %% [markdown]
# A distance reaches out equally in all directions, and soon jumps the gap. Links follow the shape
# of the class.
#
# To follow links, think of ink that drips on to the query and seeps from photo to photo. This is
# **diffusion**. At each step, every photo's new **score** is what drips on to it, plus a share
# $\alpha$ (alpha) of its neighbours' scores, each times the weight of their link. That weight
# is called the link's **affinity**.
#
# Try it on our chain A–B–C–D, with A as the query. Give every link the weight 0.5, and let
# $\alpha = 0.8$, so that a photo gets 0.4 of each neighbour's score.
#
# | Step | A | B | C | D |
# |---|---|---|---|---|
# | start | 1 | 0 | 0 | 0 |
# | 1 | 1 + 0.4 × 0 = **1** | 0.4 × (1 + 0) = **0.4** | **0** | **0** |
# | 2 | 1 + 0.4 × 0.4 = **1.16** | 0.4 × (1 + 0) = **0.4** | 0.4 × (0.4 + 0) = **0.16** | **0** |
# | 3 | 1 + 0.4 × 0.4 = **1.16** | 0.4 × (1.16 + 0.16) = **0.528** | 0.4 × (0.4 + 0) = **0.16** | 0.4 × 0.16 = **0.064** |
#
# The score reaches D, though A never chose it. With $W$ for the **affinity matrix**, one step is
#
# $$\text{new score}_i = \text{start}_i + \alpha \sum_j W_{ij} \; \text{score}_j$$
#
# NumPy does that sum for every photo at once with `@`, the matrix product:

# %%
weights = np.array([[0, 0.5, 0, 0], [0.5, 0, 0.5, 0], [0, 0.5, 0, 0.5], [0, 0, 0.5, 0]])
weights @ np.array([1.16, 0.4, 0.16, 0])

# %% [markdown]
# Multiply that by 0.8 and add the start, and you have step 3 of the table.
#
# ### Exercise 2: diffusion
#
# Write `spread_scores`. `graph` is a table of weights, and `start` has one number for each photo.
# Return the scores after `steps` steps. After 0 steps they are equal to `start`.
#
# <details><summary>Hint</summary>
#
# Begin with `scores = start`, and write a loop whose body is the formula. Make a new array each
# time, with `scores = ...`, because every step needs the unchanged `start`.
#
# </details>


# %%
def spread_scores(graph, start, alpha, steps):
    """The scores after some steps of diffusion."""
    # BEGIN SOLUTION
    scores = start
    for _ in range(steps):
        scores = start + alpha * (graph @ scores)
    return scores
    # END SOLUTION


lesson.check(spread_scores)

# %% [markdown]
# Since $\alpha$ is below 1, each step adds less than the last, and the scores settle. The library's
# `spread` returns where they end up. Its graph gives nearer neighbours heavier links, and scales
# the weights so that no photo can pass on too much.

# %%
print(reranking.spread(weights, [1.0, 0, 0, 0], alpha=0.8).round(1))
show_source(reranking.neighbour_graph, reranking.spread)

# %% [markdown]
# Now watch that loop run on the photos, with $k = 10$ and $\alpha = 0.95$. The ringed dot is the query.
# Darker dots have higher scores, and the small grey ones have not been reached.
#
# **Predict:** after 100 steps, will every photo have about the same score? Then try:
#
# - In `starter`, go from 0 steps to 4, one at a time, and then on to 100.
# - Choose `monuments/statueOfLiberty.jpg`. Does its score stay as close to home?

# %%
lesson.spread_explorer(direct)

# %% tags=["verify"]
from cbirlib.teaching.lessons.lesson12.widgets import build_graph


def compute_share(classes, query):
    scores = spread_scores(
        build_graph(direct, 10), np.eye(len(photos))[photos.find(query)], 0.95, 100
    )
    assert np.count_nonzero(scores) > 185
    return scores[np.isin(photos.labels, classes)].sum() / scores.sum()


nebula_share = compute_share(["nebulae", "galaxies"], "n1579")
assert nebula_share > max(0.95, compute_share(["monuments", "windmills"], "statueOfLiberty"))

# %% [markdown]
# The score moves one link a step. In the end it reaches nearly every photo, but it never evens out:
# it fades at each step, and fresh ink arrives only at the query. It pools wherever there are many
# paths, and only trickles over a thin bridge. Mind the colour scale, where each number is ten times
# the one below: nearly all of the nebula's score stays among the photos of the night sky. The
# statue's group has more bridges, so more of its score leaks away.
#
# Sorting the results again with such scores is called **re-ranking**. The library adds two
# touches. It calls two photos close if their scores spread to the same places, by the cosine
# distance of lesson 05. And it never moves the nearest photo from first place, so that a copy of a
# photo still finds its original. All this is the method `"ensemble"`, the library's default.

# %%
reranked = cbir.build_index(photos, "ensemble")
after = cbir.evaluate(reranked)
print(after)
print("Gain in mAP:", after.gain_over(before))
lesson.gains(before, after)

# %% tags=["verify"]
assert find_rank(direct, chain[0], chain[3]) - find_rank(reranked, chain[0], chain[3]) > 100
corel_before, corel_after = (
    evaluate_on("corel1k", "ensemble", rerank=False),
    evaluate_on("corel1k", "ensemble"),
)
corel_index = cbir.build_index(corel_after.photos)
fifth = cbir.build_index(corel_after.photos.subset(range(0, 1000, 5)))
fifth_gain = cbir.evaluate(fifth).gain_over(cbir.evaluate(beyond.remove_reranking(fifth))).mean

# %% [markdown]
# Each dot is a query, and those above the diagonal gained. Among the starter photos, the Statue of
# Liberty now finds the Colosseum more than 100 places sooner. On Corel-1K we measured a rise in mAP
# from 0.64{{= corel_before.score("mAP") }} to 0.84{{= corel_after.score("mAP") }}. The papers' best there is
# 0.54{{= evaluate_on("corel1k", "ycbcr+ehd").score("mAP") }}, so about two thirds of the gap to a perfect
# score is gone. Why does Corel-1K gain twice as much as the starter photos? One reason is that,
# with 100 photos in each class, it has more stepping stones. Keep only 20 of each, and its gain
# falls to 0.13{{= fifth_gain }}.
#
# But some dots are below the line.
#
# **Predict:** what kind of query loses? Then try:
#
# - In `starter`, choose `fish/fish1.jpg`. Look at its first few direct results, and then at the re-ranked ones.
# - Go back to `nebulae/n1579.jpg`. Set $k$ to 1, and then to 160, and watch the mAP.
# - With $k$ at 20, lower $\alpha$ step by step.

# %%
lesson.rerank_explorer(direct)

# %% tags=["verify"]
widget = lesson.rerank_explorer(direct)
direct_precision, plain, reranked_precision, _ = read_meters(widget, query=photos.find("fish1"))
assert direct_precision > 0.2 > reranked_precision
assert set(photos.labels[list_positions(widget)[1:3] + list_positions(widget)[15:25]]) == {
    "animals"
}
assert (
    abs(read_meters(widget, k=1)[3] - plain) < 0.002
    and read_meters(widget, k=160)[3] < plain - 0.05
)
assert abs(read_meters(widget, k=20, alpha=0)[3] - plain) < 0.005
plateau = [read_meters(widget, k=k, alpha=a)[3] for k in (10, 20, 40) for a in (0.9, 0.99)]
assert np.ptp(plateau) < 0.05

# %% [markdown]
# The two photos nearest to that striped fish show lemurs and a panda, which have many links to
# other land animals. The direct search still found a few fish. Diffusion takes the query for one of
# the animals, and fills the page with them. **Re-ranking strengthens whatever the neighbours say,
# right or wrong.**
#
# With $k = 1$ there are no paths, and nothing changes. With $k = 160$ nearly everything is linked to
# everything, and the result is worse than no re-ranking at all. Between them is a broad plateau: on
# the starter photos, any $k$ from 10 to 40 with $\alpha$ from 0.9 to 0.99 gives about 0.6{{= np.mean(plateau) }}. At
# $\alpha = 0$ nothing spreads, and the gain is gone.

# %%
lesson.ask("hurts")

# %%
lesson.ask("new photos")

# %% [markdown]
# ## 3. Asking the user
#
# No graph can know that you wanted fish. You can tell it, though. In **relevance feedback**, the
# user marks some results right or wrong, and the search tries again. The oldest recipe, Rocchio's,
# is to move towards the right ones and away from the wrong ones.

# %%
lesson.feedback_sketch()

# %% [markdown]
# The star is the query, and the darkest blue is searched first. We can get this effect from
# distances alone. Say that one result is marked right and one wrong, and that X, Y and Z are photos
# which the user has not yet seen. The query counts as right too.
#
# | Distance from | X | Y | Z |
# |---|---|---|---|
# | the query ✓ | 2 | 3 | 6 |
# | the right result ✓ | 4 | 1 | 6 |
# | the wrong result ✗ | 1 | 4 | 8 |
# | mean of ✓ − 0.5 × mean of ✗ | 3 − 0.5 = **2.5** | 2 − 2 = **0** | 6 − 4 = **2** |
#
# X was nearest to the query, but it is nearer still to the wrong result, and it drops to last. With
# a weight $\beta$ (beta) for the wrong marks,
#
# $$\text{new distance}(x) = \operatorname*{mean}_{r \text{ right}} d(r, x) \;-\; \beta \operatorname*{mean}_{w \text{ wrong}} d(w, x)$$
#
# It may come out negative, which does not matter: we only sort by it.
#
# ### Exercise 3: feedback
#
# Write `feedback_distances`. `to_right` has a row for each right photo and a column for each photo
# of the collection, as in the table. `to_wrong` is the same for the wrong ones, and may have no
# rows: then leave its term out. Return one number for each photo.
#
# <details><summary>Hint</summary>
#
# `.mean(axis=0)` averages down each column. The mean of no rows is NaN, so test `len(to_wrong)`.
#
# </details>


# %%
def feedback_distances(to_right, to_wrong, beta):
    """The mean distance to the right photos, less beta times that to the wrong ones."""
    # BEGIN SOLUTION
    if len(to_wrong) == 0:
        return to_right.mean(axis=0)
    return to_right.mean(axis=0) - beta * to_wrong.mean(axis=0)
    # END SOLUTION


lesson.check(feedback_distances)

# %% [markdown]
# Your version gives every right photo the same say. The library's works out a separate weight for
# each marked photo, so that five near copies do not count five times. You pass the marks to a
# search, as in `index.search(query, right=[3, 17], wrong=[40])`.

# %%
show_source(feedback.relevance_estimates)

# %% [markdown]
# Now you are the user. To give you something to mend, this search uses the first paper's colour
# histogram. Your marks go on the upper gallery, and the lower one follows them.
#
# **Predict:** how many marks will it take to change the next results? Then try:
#
# - In `starter`, mark one tool ✓. Then mark one other photo ✗, with two clicks.
# - Press **Mark by class**, which marks them all, and compare the two bars.
# - Clear the marks, and want something else: mark ✓ only the palest photos, and ✗ the darkest.

# %%
by_colour = cbir.build_index(photos, "area-all")
lesson.feedback_explorer(by_colour)

# %% tags=["verify"]
widget = lesson.feedback_explorer(by_colour)
start, lightness = (
    list_positions(widget),
    np.array([photos.image(p).mean() for p in range(len(photos))]),
)
page = sorted(start[1:14], key=lightness.__getitem__)
for position in [*page[-2:], *page[:2] * 2]:
    widget.click(position)
assert lightness[list_positions(widget)[14:]].mean() > lightness[start[14:]].mean() + 50
widget.buttons[1].click()
widget.buttons[0].click()
assert read_meters(widget)[0] < 0.2 and read_meters(widget)[1] > 0.5
corel_pages = beyond.simulated_feedback(cbir.build_index(corel_after.photos, "area-all")).mean()

# %% [markdown]
# One mark is enough to move the results, though not always to improve them. With a page of marks,
# most of the next results are tools. But look at what they share. The search never sees a class
# name, and what it has learned is "something on a white ground". Feedback can use only what the
# descriptor holds: no number of marks will teach a colour histogram what a blade is.

# %%
lesson.ask("fair score")

# %% [markdown]
# To measure feedback, we let a **simulated user** mark each query's first 20 results by class. Then
# we take the precision of the *next* 20, among the photos not yet shown.

# %%
second_page = beyond.simulated_feedback(by_colour, shown=20)
print(second_page.mean().round(2).to_string())
gain = second_page["feedback"] - second_page["no feedback"]
print("Gain:", evaluation.bootstrap_interval(gain))

# %% [markdown]
# On Corel-1K we measured a rise from 0.57{{= corel_pages["no feedback"] }} to
# 0.86{{= corel_pages["feedback"] }}. Why are the starter photos' numbers so much lower?
#
# <details><summary>Think, then unfold</summary>
#
# Their classes have 14{{= min(photos.count_classes().values()) }} to 39{{= max(photos.count_classes().values()) }} photos. After the first page, there are often fewer than 20 relevant
# photos left, so even a perfect second page could not score 1. A Corel-1K query has at least 79 left.
#
# </details>
#
# ## Going further
#
# This part is outside the lesson's 60 minutes.
#
# ### Inside the ensemble
#
# Three of its four descriptors are relatives of ones that you know: a five-region **colour**
# histogram (lesson 03), a histogram of **gradients**, which are edges with finer angles (lesson
# 04), and a **texture** histogram like LBP (lesson 09). The fourth starts from maps like these, in
# which lighter means more.

# %%
lesson.pixel_qualities(starter_photo("parthenon"))

# %% [markdown]
# For each pair of maps, it records whether they rise and fall together, which is their
# **covariance**. Here the yellow stone has the vertical edges, and the blue sky is at the top. No
# single histogram says that.
#
# Each descriptor is then **whitened**. Many bins move together, as all the blue ones do when there
# is more sky, so a plain distance counts that one fact many times. Whitening finds such patterns in
# the collection and turns them down.
#
# Does each part earn its place? An **ablation** leaves them out one at a time.

# %%
ablation = beyond.ablation(reranked)
ablation.round(2)

# %% tags=["verify"]
parts = ablation.iloc[1:].rename(lambda name: name.removeprefix("without "))
assert parts["mAP"].nsmallest(2).index.tolist() == ["re-ranking", "whitening"]
assert parts.index[parts["95% to"] > 0].tolist() == ["texture", "colour"]
corel_ablation = beyond.ablation(corel_index)
assert (corel_ablation.loc[["without texture", "without colour"], "95% to"] < 0).all()

# %% [markdown]
# A negative gain means that the part was helping. On the starter photos, re-ranking and whitening
# matter most, and the intervals for texture and colour include 0. They stay because on Corel-1K,
# leaving out texture costs 0.04{{= -corel_ablation.loc["without texture", "mAP gain"] }} of mAP and leaving out colour
# 0.01{{= -corel_ablation.loc["without colour", "mAP gain"] }}, both clear of 0.
#
# Be a little wary of all these figures. We chose the ensemble's parts and settings while looking
# at its scores on several collections, these two among them. Your own photos are the fairer test.
#
# ### Weights from labels
#
# In lesson 08 you set fusion weights by hand. With labels, they can be fitted: find the weights whose
# sum best tells pairs of one class from other pairs. As in lesson 07, each query is scored with
# weights that were fitted on the other folds.

# %%
fused = cbir.build_index(photos, cbir.fuse("hsv", "ehd", "lbp", "correlogram"))
fitted = beyond.fitted_weights(fused)
fitted.round(2)

# %% tags=["verify"]
assert fitted.loc["fitted", "w3"] < 0.01 and fitted.loc["fitted", "95% from"] > 0
corel_fitted = beyond.fitted_weights(cbir.build_index(corel_after.photos, fused.method))
assert corel_fitted.loc["fitted", "mAP gain"] < 0.01

# %% [markdown]
# On the starter photos the fit drops LBP (`w3`) and gains a little. On Corel-1K it gains less than
# 0.01. Once distances share a scale, equal weights are hard to beat, and re-ranking gained far
# more with no labels at all.
#
# ### Exercise 4 (stretch): shared neighbours
#
# Here is another way to re-rank: two photos are close if they keep the same company. Call a photo
# together with its $k$ nearest others its **circle**, or neighbourhood. The Jaccard distance between two circles is
#
# $$1 - \frac{\text{number of photos in both}}{\text{number of photos in either}}$$
#
# For our four photos and $k = 2$, A's circle is A, B, C, and D's is B, C, D. Two are in both and four
# are in either, so the distance is 0.5. The library has no such function. Write one that takes a
# table as in exercise 1, and returns the new table.
#
# <details><summary>Hint 1</summary>
#
# Make a table `circles` of 0s and 1s, with a row for each photo. Two loops over its rows will do.
#
# </details>
# <details><summary>Hint 2</summary>
#
# Without loops: `circles @ circles.T` counts the photos in both, if `circles` holds numbers and not
# `True` and `False`. Those in either are the two circles' sizes, less those in both.
#
# </details>


# %%
def shared_neighbour_distances(distances, k):
    """The Jaccard distance between every two photos' circles."""
    # BEGIN SOLUTION
    circles = np.zeros(distances.shape)
    for photo, row in enumerate(distances):
        circles[photo, np.argsort(row)[: k + 1]] = 1
    both = circles @ circles.T
    return 1 - both / (2 * (k + 1) - both)
    # END SOLUTION


lesson.check(shared_neighbour_distances)

# %% tags=["verify"]
few, best_shared, many = (
    cbir.evaluate_distances(photos, shared_neighbour_distances(direct.distance_table(), k)).score(
        "mAP"
    )
    for k in (5, 20, 40)
)
assert few < before.score("mAP") and many < best_shared
assert set(reranked.search(photos.find("giraffe"), n=6).labels) == {"monuments"}

# %% [markdown]
# Does it beat the direct distance? Try this in a new cell, with $k$ = 5, 20 and 40. With a small
# $k$, most circles share nothing, so most photos tie at a distance of 1.
#
# ```python
# table = shared_neighbour_distances(direct.distance_table(), 20)
# cbir.evaluate_distances(photos, table)
# ```
#
# <details><summary>Try it, then unfold</summary>
#
# On the starter photos, $k = 20$ is the best of the three, with mAP 0.57{{= best_shared }}. That beats the direct
# 0.52{{= before.score("mAP") }}, but not diffusion's 0.62{{= after.score("mAP") }}. With $k = 5$ it is worse than the direct distance.
#
# </details>
#
# ## Key points
#
# - Small distances are the trustworthy ones. A neighbour graph keeps those, and mutual links are
#   the safest.
# - Diffusion repeats `scores = start + alpha * graph @ scores`. It finds photos that a chain of small
#   steps leads to, and needs no labels.
# - Re-ranking strengthens what the neighbours say. It helps most queries and harms some.
# - Feedback moves a search towards right results and away from wrong ones. Score it only on photos
#   that the user has not seen.
#
# **Further reading.** Zhou and others, "Ranking on Data Manifolds" (2003), is the source of this
# diffusion. Iscen and others, "Efficient Diffusion on Region Manifolds" (2017), takes it to large
# collections of photos. Rocchio's recipe is in chapter 9 of Manning, Raghavan and Schütze,
# *Introduction to Information Retrieval* (2008).
#
# ## What no graph can mend
#
# One last search, with our best method so far.

# %%
reranked.search(photos.find("giraffe"), n=6)

# %% [markdown]
# Something brown and intricate under a blue sky must be a monument. Every descriptor so far counts
# colours and edges, and none has any idea what a giraffe *is*.
# [Lesson 13](13_learned_features.ipynb) tries a descriptor that was learned from millions of photos.
