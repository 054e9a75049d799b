# %% [markdown]
# # 08 · Fusing colour and edges
#
# **Can a good search and a worse one make a better one?** Lesson 07 ended with the Parthenon lost
# among animals of its own colours. Run this cell to get a second opinion.

# %%
import numpy as np

import cbirlib as cbir
from cbirlib import distances, fusion
from cbirlib.teaching import compare_collections, show, show_source, starter_photos
from cbirlib.teaching.lessons import lesson08 as lesson

photos = cbir.load_collection()
lesson.two_opinions("parthenon")

# %% [markdown]
# Colour here is the YCbCr histogram. Its mistakes differ from lesson 07's, but it is just as lost.
#
# Edges win this one, though over all the starter photos they are the weaker method. What matters is that the
# two lists do not make the *same* mistakes. To fool both, a photo would need the Parthenon's
# colours and its upright lines too. Combining methods so that each covers for the other is called
# **fusion**, and when it joins their distances, as here, **late fusion**. It is the idea of our second paper, by Saad, Saleh, Konbor and Ashour.
#
# **You will learn to**
#
# 1. add two distances, with a weight for each;
# 2. put them on one scale first, and see what happens if you do not;
# 3. build the second paper's whole system, and say how good it is.
#
# **You need** the YCbCr histogram ([lesson 03](03_colour_histograms.ipynb)), the edge histogram
# ([lesson 04](04_edge_histogram.ipynb)), their distances ([lesson 05](05_distances.ipynb)) and
# paired intervals ([lesson 06](06_evaluation.ipynb)). **It takes** about 60 minutes.
#
# ## 1. Adding two distances
#
# Every photo now has two distances from the query, so we can draw it as a point. The query itself
# would be at (0, 0), below the bottom left corner, and the farthest photos are off the chart.

# %%
lesson.distance_plane("parthenon")

# %% [markdown]
# A search slides a line in from the query's side, and stops when it has passed ten photos. Colour
# alone slides an upright line, and takes photos however unlike their edges are. Edges alone slide a
# level one. The slanting line cuts off the *corner*, where photos are near in both ways.
#
# Along that slanting line, colour + edges is the same everywhere. So all that we have to do is add.
# Here are three photos, small enough to do by hand.
#
# | Photo | Colour | Edges | Colour + edges | Colour + 4 × edges |
# |---|---|---|---|---|
# | 0 | **0.1** | 0.8 | 0.9 | 3.3 |
# | 1 | 0.9 | **0.1** | 1.0 | **1.3** |
# | 2 | 0.3 | 0.3 | **0.6** | 1.5 |
#
# Photo 2 is nobody's favourite, and yet it wins the plain sum. The last column lets edges count
# four times, which tilts the line and changes the winner. With a **weight** for each distance,
#
# $$d = w_1 \, d_\text{colour} + w_2 \, d_\text{edges}$$
#
# The paper says that this sum "increases with the increase of similarity". That is a slip: it adds
# two distances, so smaller is closer.
#
# ### Exercise 1 (warm-up): one ranking from two
#
# Write `fused_ranking`. `colour` and `edges` each hold one distance for every photo. Return the
# positions of all the photos, nearest first. No two sums will be equal. For the table above, with
# both weights 1, that is `[2, 0, 1]`.
#
# <details><summary>Hint</summary>
#
# The formula works on whole arrays as it stands. `np.argsort` gives the positions that would put
# an array in rising order.
#
# </details>


# %%
def fused_ranking(colour, edges, w1, w2):
    """The photos' positions, from the smallest weighted sum to the largest."""
    # BEGIN SOLUTION
    return np.argsort(w1 * colour + w2 * edges)
    # END SOLUTION


lesson.check(fused_ranking)

# %%
lesson.ask("neither")

# %% [markdown]
# ## 2. Putting them on one scale
#
# The paper sets $w_1 = w_2 = 1$, to give colour and edges "equal importance". But suppose that you
# compared people by adding their difference in height to their difference in age. In metres and
# days, only age would matter. In millimetres and decades, only height would. Equal weights mean
# nothing until you know the units.
#
# So how large are our two distances? A table with one row and one column for each photo can hold
# the distance between every pair. It is called a **distance matrix**. We make one for colour and one
# for edges, on the starter photos.

# %%
starter = starter_photos()
colour_index = cbir.build_index(starter, "ycbcr")
edge_index = cbir.build_index(starter, "ehd")
lesson.distance_sizes(colour_index.distance_table(), edge_index.distance_table())

# %% tags=["verify"]
fused_index = cbir.build_index(starter, "ycbcr+ehd")
colour_mean, edge_mean = fused_index.pipeline.exact_search.scales
assert 2 < edge_mean / colour_mean < 3 and 200 < colour_mean / (edge_mean / 1360) < 1000

from cbirlib.teaching import why_this_match
from cbirlib.teaching.searcher import Searcher

searcher = Searcher(fused_index)


def compute_precision(w1, w2, *, n=10, scales=None):
    return searcher.compute_precision(n, (w1, w2), scales=scales)


def search(name, w2, *, n=10, scales=None):
    return searcher.panels(starter.find(name), n, (1, w2), scales=scales)[-1]


for divisor, alone in (1360, colour_index), (0.001, edge_index):
    expected_names = alone.search(starter.find("parthenon"), 6).names
    assert search("parthenon", 1, n=6, scales=(1, divisor)).names == expected_names

# %% [markdown]
# As they come, edge distances are two or three times as large as colour distances. The pile on the
# far left needs explaining. Just under its equation 2, the paper divides the edge distance by 8 ×
# (80 + 5 × 5 + 13 × 5) = **1360**, "to normalize the value between 0 and 1". The result is indeed
# between 0 and 1, and it is hundreds of times smaller than the colour distance beside it.
#
# In this widget both weights stay at 1. Only the units of the edge distance change.
#
# **Predict:** with the paper's ÷ 1360, how will the results differ from those of colour alone, at
# the top of this lesson? Then try, in `starter`:
#
# - Go to ÷ 1360, and to × 1000. Compare each gallery with the two at the top.
# - Step from one end to the other, and watch the second bar.
# - Tick the box, and move the slider again.

# %%
index = cbir.build_index(photos, "ycbcr+ehd")
lesson.units_explorer(index)

# %% [markdown]
# At ÷ 1360 you get the colour search back, and at × 1000 the edge search. On the starter photos,
# mean precision goes from 0.49{{= compute_precision(1, 1, scales=(1, 1360)) }} up to
# 0.52{{= compute_precision(1, 1, scales=(1, 1)) }} and down to
# 0.39{{= compute_precision(1, 1, scales=(1, 0.001)) }}, though the "equal" weights never moved.
# That × 1 does well is luck: these two distances happen to come in similar sizes.
#
# With the box ticked, the slider does nothing. Each distance is then divided by its own mean over
# all pairs of different photos, $m$. A change of units multiplies the distance and its mean
# alike, and cancels:
#
# $$d = w_1 \frac{d_\text{colour}}{m_\text{colour}} + w_2 \frac{d_\text{edges}}{m_\text{edges}}$$
#
# This is **mean scaling**. After it, 1 means "as far apart as an average pair", for both distances.
# It is one kind of **score normalisation**, and is our choice and not the paper's: we follow its stated aim of equal importance, and not its
# printed divisor. It uses no labels, so nothing can leak.
#
# By hand: three photos are 2, 4 and 6 apart. The mean is 4, so the scaled distances are 0.5, 1 and
# 1.5. Had they been 2000, 4000 and 6000, you would get the same three numbers.
#
# ### Exercise 2: mean scaling
#
# Write `scale_by_mean`. `table` is a distance matrix, with zeros on its diagonal. Return the
# matrix divided by the mean of all the entries that are *not* on the diagonal. Some of those may be
# 0 too, since a collection can hold a photo twice, but never all of them.
#
# <details><summary>Hint</summary>
#
# The diagonal adds nothing to `table.sum()`. With $n$ photos the matrix has $n \times n$ entries.
# How many of them are off the diagonal?
#
# </details>


# %%
def scale_by_mean(table):
    """The table, divided by the mean distance between different photos."""
    # BEGIN SOLUTION
    n = len(table)
    return table / (table.sum() / (n * (n - 1)))
    # END SOLUTION


lesson.check(scale_by_mean)

# %% [markdown]
# The library finds the two means once, when it builds the index, and uses them for every later
# query. In a large collection it takes them from a sample.

# %%
show_source(fusion.mean_distance, fusion.weighted_sum)

# %%
lesson.ask("offset")

# %% [markdown]
# Now the weights mean what they say, and you can choose them.
#
# **Predict:** edges alone are the weaker method. Will a little of them, say $w_2 = 0.3$, make the
# colour search better or worse? Then try, in `starter`:
#
# - Set $w_2$ to 0 and raise it slowly. Watch the second bar.
# - At $w_2 = 0.3$, click "why?" on the fish among the Parthenon's results. How much of its distance
#   is from edges? What becomes of it at $w_2 = 1$?
# - Compare weights of 1 and 1 with 3 and 3.
# - Choose `fish/fish6.jpg`, and then `windmills/windmill1.jpg`. Which weights does each want?
# - Set N to 20. Does the sum still beat both of its parts?
# - Under "Divide", choose 1360, as printed. Can any $w_2$ on the slider bring the edges back?

# %%
lesson.weights_explorer(index)

# %% tags=["verify"]
assert all(0.515 <= compute_precision(1, w2 / 10) < 0.535 for w2 in range(3, 31))
assert compute_precision(1, 1, n=20) > max(compute_precision(*w, n=20) for w in [(1, 0), (0, 1)])
assert abs(compute_precision(1, 3, scales=(1, 1360)) - compute_precision(1, 0)) < 0.005
assert search("parthenon", 0.3).labels[2] == "fish"
fish = search("parthenon", 0.3).names[2]
assert fish not in search("parthenon", 1).names[:3]
why = why_this_match(fused_index, starter.find("parthenon"), fish, weights=(1, 0.3))
fish_colour, fish_edges = (share.distance for share in why.shares)

# %% [markdown]
# Even a little of the weaker method helps, and the peak is broad: on the starter photos, every
# $w_2$ from 0.3 to 3 gives about 0.52 or 0.53. Only the *ratio* of the weights matters, since
# tripling every distance keeps their order. At N = 20 all the scores are lower, and the sum still
# leads. As printed, the second bar barely stirs: you would need a $w_2$ in the hundreds.
#
# The fish among the Parthenon's results is there for its colours. Even at $w_2 = 0.3$, edges make
# 71%{{= fish_edges / (fish_colour + fish_edges) }} of its distance, and more weight on them pushes it down
# the list.
#
# Single queries disagree. `fish6` gets 10{{= search("fish6", 0).is_relevant.sum() }} of 10 by colour
# alone, and fusion drags it down to 2{{= search("fish6", 1).is_relevant.sum() }}. The windmill gets
# 0{{= search("windmill1", 0).is_relevant.sum() }} by colour alone, and fusion lifts it to
# 5{{= search("windmill1", 1).is_relevant.sum() }}. One pair of weights must serve them all, so fusion
# is a bet. On the starter photos, it wins on average.

# %%
lesson.ask("partner")

# %% [markdown]
# ## 3. The second paper's system
#
# You now have every piece of it.

# %%
lesson.second_system()

# %% [markdown]
# | Step | What to do | Lesson | Where the paper is silent or wrong, we… |
# |---|---|---|---|
# | 1 | Turn the photo to YCbCr. Count 8 × 4 × 4 bins, as shares. | 01, 03 | cut Y over 16 to 235, and Cb and Cr over 16 to 240 |
# | 2 | In each of 4 × 4 sub-images, find the share of blocks with each of 5 edge types. | 04 | take MPEG-7's filters, 1100 blocks and threshold of 11, and do not round the shares |
# | 3 | Compare colours by $-\ln \sum \sqrt{a\,b}$. | 05 | keep the sum above $10^{-12}$, as $\ln 0$ has no value |
# | 4 | Compare edges by adding the L2 distances of the 80 local, 5 global and 65 semi-global bins. | 04, 05 | take MPEG-7's 13 groups of sub-images |
# | 5 | Divide each distance by its mean. | 08 | do this in place of ÷ 1360 |
# | 6 | Add them, with $w_1 = w_2 = 1$. | 08 | |
# | 7 | Rank, and score by precision, recall and ANMRR. | 06 | put the smallest first, leave the query out, and turn equations 6 and 8 the right way up |
#
# ### Exercise 3: put it together
#
# Write `second_paper`, which does steps 3 to 6. `colour_rows` has shape (photos, 128) and
# `edge_rows` has shape (photos, 80). Return the fused distance matrix, of shape (photos, photos).
#
# You wrote the two distances in lesson 05, so here you may call `distances.bhattacharyya(a, rows)`
# and `distances.modified_euclidean(a, rows)`. Each gives the distance from `a` to every row.
#
# <details><summary>Hint 1</summary>
#
# One call gives one row of a matrix. Make one call for each photo, and put the list of results into
# `np.array`.
#
# </details>
# <details><summary>Hint 2</summary>
#
# Make both matrices, scale each as in exercise 2, and only then add. Copy your lines from there, so
# that this function stands alone.
#
# </details>


# %%
def second_paper(colour_rows, edge_rows):
    """The distance between every two photos: scaled colour plus scaled edges."""
    # BEGIN SOLUTION
    colour = np.array([distances.bhattacharyya(row, colour_rows) for row in colour_rows])
    edges = np.array([distances.modified_euclidean(row, edge_rows) for row in edge_rows])
    pairs = len(colour) * (len(colour) - 1)
    return colour / (colour.sum() / pairs) + edges / (edges.sum() / pairs)
    # END SOLUTION


lesson.check(second_paper)

# %% [markdown]
# The library calls this system `"ycbcr+ehd"`. How good is it? We score it on the starter photos,
# beside its two halves,
# and beside the version with the printed divisor. The last three columns are each method's paired
# gain over colour alone, with its interval.

# %%
colour, edges = cbir.evaluate(colour_index), cbir.evaluate(edge_index)
printed = cbir.evaluate(cbir.build_index(starter, "ycbcr+ehd", scaling="paper"))
fused = cbir.evaluate(cbir.build_index(starter, "ycbcr+ehd"))
show(cbir.compare({"colour": colour, "edges": edges, "÷ 1360": printed, "mean scaling": fused}))

# %% tags=["verify"]
assert fused.gain_over(colour).low > 0 and fused.anmrr < colour.anmrr
assert abs(printed.gain_over(colour).mean) < 0.001
corel = [evaluate_on("corel1k", "ycbcr"), evaluate_on("corel1k", "ehd")]
corel += [evaluate_on("corel1k", "ycbcr+ehd", scaling="paper"), evaluate_on("corel1k", "ycbcr+ehd")]
table = cbir.compare(*corel).to_numpy()
assert abs(table[2, 3]) < 0.001

# %% [markdown]
# With mean scaling the whole interval is above 0, and ANMRR agrees. (That is the paper's own score,
# from the end of lesson 06. Lower is better.) With the printed divisor the gain is too small to
# see. We measured the same on Corel-1K, which the paper calls the Wang database:
#
# | Corel-1K | P@20 | mAP | ANMRR | Gain in mAP (95% interval) |
# |---|---|---|---|---|
# | colour | 0.612{{= table[0, 0] }} | 0.463{{= table[0, 1] }} | 0.448{{= table[0, 2] }} |  |
# | edges | 0.521{{= table[1, 0] }} | 0.394{{= table[1, 1] }} | 0.519{{= table[1, 2] }} | −0.069{{= table[1, 3] }} (−0.083{{= table[1, 4] }} to −0.056{{= table[1, 5] }}) |
# | ÷ 1360 | 0.613{{= table[2, 0] }} | 0.464{{= table[2, 1] }} | 0.448{{= table[2, 2] }} | under 0.001 |
# | mean scaling | 0.703{{= table[3, 0] }} | 0.536{{= table[3, 1] }} | 0.385{{= table[3, 2] }} | 0.073{{= table[3, 3] }} (0.065{{= table[3, 4] }} to 0.080{{= table[3, 5] }}) |
#
# So on these two collections the paper's idea is right, and its formula as printed does not deliver it. The authors' program
# may well have scaled things in a way that the text leaves out. We cannot tell, and
# [lesson 11](11_replication.ipynb) asks what one may fairly conclude in such a case.
#
# To score your own version, run this in a new cell. It should match the last row of the output.
#
# ```python
# cbir.evaluate_distances(starter, second_paper(colour_index.features[0], edge_index.features[0]))
# ```
#
# ### Do equal weights suit other photos?
#
# **Predict:** `produce` is heaps of fruit and vegetables, and `clothing` is garments of every colour.
# Which will want more colour, and which more edges? Go back to the weights widget, and find the best
# $w_2$ for each. Then run this cell, which gives each weight's paired gain over colour alone.

# %%
weights = {"colour alone": (1, 0)} | {f"w2 = {w2}": (1, w2) for w2 in (0.1, 0.3, 1, 3, 10)}
comparison = compare_collections(photos, "ycbcr+ehd", "weights", weights | {"edges alone": (0, 1)})
comparison

# %% tags=["verify"]
gains = comparison.gains
best = {name: max(gains[name], key=gains[name].get) for name in gains}
assert best == {"starter": "w2 = 1", "produce": "w2 = 0.1", "clothing": "w2 = 10"}
assert gains["produce"]["w2 = 1"].high < 0 < gains["produce"]["w2 = 0.1"].low
assert gains["clothing"]["edges alone"].low > 0
shuffled = np.random.default_rng(0).random((400, 400))
chance = cbir.evaluate_distances(cbir.load_collection("clothing"), shuffled).score("mAP")

# %% [markdown]
# Each collection peaks somewhere else, and the paper's equal weights are the best only for `starter`.
#
# - Colour decides `produce`: a lemon and a satsuma have much the same edges. A trace of edges helps
#   a little, but equal weights do *harm*, and lose 0.020{{= -gains["produce"]["w2 = 1"].mean }} of mAP.
# - On `clothing`, edges alone beat colour by 0.020{{= gains["clothing"]["edges alone"].mean }}. But
#   look at the score above the panel. Even the best weights reach only
#   0.15{{= comparison.baseline_scores["clothing"] + gains["clothing"]["w2 = 10"].mean }}, where a
#   random order gets 0.11{{= chance }}. No weight can rescue two descriptors that both miss what
#   matters. [Lesson 13](13_learned_features.ipynb) has one that sees it.
#
# Mean scaling gives the two distances an equal say. It cannot know whether they deserve one.
#
# ## Going further
#
# This part is outside the lesson's 60 minutes.
#
# ### Why this match?
#
# A sum can be taken apart again. This is the weights widget with "why?" already open. It shows how
# much of one result's distance comes from colour and how much from edges, at the weights and the
# scaling that you have set.
#
# **Predict:** fusion spoiled the search for `fish/fish6.jpg`, in `starter`. What could have got ahead
# of the other fish, and how? Then try:
#
# - Ask why result 2 matches. It is not a fish. Note its two distances.
# - Set N to 21, and ask about result 21, which is a fish. Compare its two distances with those.
# - Lower $w_2$, and watch that fish's rank and the part of its distance that comes from edges.

# %%
lesson.why_explorer(index)

# %% tags=["verify"]
query = starter.find("fish6")
pair = fused_index.search(query, 21).positions[[1, 20]].tolist()
assert starter.labels[pair].tolist() == ["galaxies", "fish"]
parts = [[share.distance for share in why_this_match(fused_index, query, p).shares] for p in pair]
assert np.allclose(np.divide(*parts), [2, 0.5], rtol=0.05)
edge_totals = edge_index.features[0].sum(axis=1)
assert edge_totals[[query, pair[0]]].max() < 0.6 * edge_totals[pair[1]]

# %% [markdown]
# The galaxy is twice as far away in colour as that fish is. But it is only half as far in edges,
# which more than makes up for it at equal weights. The query is a soft close-up with few edges, like
# the galaxy, while the other fish is a busy picture. The edge histogram is right about that. It is
# just not what makes a fish.
#
# ### Who gains?

# %%
lesson.by_class(colour, edges, fused)

# %% tags=["verify"]
by_colour, by_edges, by_both = (r.per_class("P@10")["P@10"] for r in (colour, edges, fused))
lead = by_both - np.maximum(by_colour, by_edges)
assert set(lead.nlargest(2).index) == {"galaxies", "household"}
assert by_colour["windmills"] < by_both["windmills"] < by_edges["windmills"]
by_colour, by_edges, _, by_both = (report.per_class("P@10")["P@10"] for report in corel)
assert (by_both > np.maximum(by_colour, by_edges)).all()

# %% [markdown]
# On the starter photos, the star is clearly on top for galaxies and household things, where colour
# and edges are about equally good. For windmills, edges are far better than colour, and the sum
# lands between the two. These classes are small, so read the pattern and not each mark. On Corel-1K
# the sum is ahead of both parts in all ten classes.
#
# It is tempting to go back to the sliders and hunt for the very best weights.

# %%
lesson.ask("tuning")

# %% [markdown]
# ### Exercise 4 (stretch): fusion without units
#
# There is another way round the problem of scale: throw the distances away, and keep only the
# ranks. In **reciprocal rank fusion**, each method gives a photo $1 / (k + \text{rank})$ points,
# where its nearest photo has rank 1. The photo with the most points wins. With $k = 1$:
#
# | Photo | Colour | Rank | Edges | Rank | Points |
# |---|---|---|---|---|---|
# | 0 | 0.1 | 1 | 800 | 3 | 1/2 + 1/4 |
# | 1 | 0.9 | 3 | 100 | 1 | 1/4 + 1/2 |
# | 2 | 0.3 | 2 | 300 | 2 | 1/3 + 1/3 |
#
# The library does not have it. `rows` has shape (methods, photos) and holds distances, with no ties
# in a row. Return each photo's points.
#
# <details><summary>Hint 1</summary>
#
# `np.argsort(row)` answers "which photo is first, second, third?". You need the opposite: "in which
# place is photo 0, photo 1, photo 2?". Try both by hand on `[800, 100, 300]`.
#
# </details>
# <details><summary>Hint 2</summary>
#
# A photo's rank is the number of distances in its row that are no larger than its own. Or see what
# a second `argsort` does to the result of the first.
#
# </details>


# %%
def reciprocal_rank_fusion(rows, k):
    """Each photo's points: the sum over the methods of 1 / (k + rank)."""
    # BEGIN SOLUTION
    ranks = rows.argsort(axis=1).argsort(axis=1) + 1
    return (1 / (k + ranks)).sum(axis=0)
    # END SOLUTION


lesson.check(reciprocal_rank_fusion)

# %% tags=["verify"]
matrices = [cbir.build_index(corel[0].photos, name).distance_table() for name in ("ycbcr", "ehd")]
points = np.array([reciprocal_rank_fusion(rows, 60) for rows in np.stack(matrices, axis=1)])
rank_fusion = cbir.evaluate_distances(corel[0].photos, -points)

# %% [markdown]
# The usual $k$ is 60, which flattens the points so that no single first place decides. On Corel-1K
# we measured an mAP of 0.51{{= rank_fusion.score("mAP") }} with it: above either part, and below the
# 0.54{{= table[3, 1] }} of mean scaling. Ranks
# forget *how much* nearer one photo is than the next.
#
# ## Key points
#
# - Fusion adds distances. It can help when the methods make different mistakes, even if one is weaker.
# - Weights mean nothing until the distances share a scale. Divide each by its mean.
# - Only the ratio of the weights matters. The best ratio depends on the photos, and equal weights
#   can do harm.
# - The second paper's system is a YCbCr histogram with Bhattacharyya distance, plus an edge histogram
#   with modified Euclidean distance. Its printed divisor all but erases the edges.
#
# **Further reading.** Saad, Saleh, Konbor and Ashour, "Image Retrieval Based on Integration Between
# YCbCr Color Histogram and Texture Feature": you can now read all of its method. Cormack, Clarke
# and Büttcher, "Reciprocal Rank Fusion Outperforms Condorcet and Individual Rank Learning Methods"
# (2009).
#
# ## Better than what?
#
# That completes the core course: you can write both papers' systems, and measure them. Let us give
# the better one the puffer fish that lesson 03 mistook for a hammer.

# %%
cbir.build_index(starter, "ycbcr+ehd").search(starter.find("fish28"), n=6)

# %% tags=["verify"]
assert not search("fish28", 1, n=6).is_relevant.any()

# %% [markdown]
# Not one fish. We have shown that the sum can beat its own two halves, and that is a low bar. The
# paper claims more: that it beats the field's standard descriptors, which were designed with great
# care. [Lesson 09](09_standard_descriptors.ipynb) meets them.
