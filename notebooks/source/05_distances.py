# %% [markdown]
# # 05 · Distance measures
#
# **Is a chameleon more like a fish or a bison?** These two searches use the very same colour
# histograms. Run the cell.

# %%
import numpy as np

import cbirlib as cbir
from cbirlib import distances, edges
from cbirlib.teaching import (
    compare_collections,
    show_source,
    starter_photo,
    starter_photos,
    why_this_match,
)
from cbirlib.teaching.lessons import lesson05 as lesson

photos = cbir.load_collection()
lesson.searches("chameleon", "l2", "bhattacharyya")

# %% [markdown]
# One soon drifts off to fish, and the other keeps to animals among leaves and grass. A descriptor
# says what is recorded about a photo. The **distance** says which differences matter, and that is a
# choice too.
#
# **You will learn to**
#
# 1. put a price on the gap in each bin, with L1, L2 and chi-squared;
# 2. measure what two histograms share, and ask *why* a result matched;
# 3. compare edge histograms at three scales at once.
#
# **You need** colour histograms ([lesson 03](03_colour_histograms.ipynb)) and the edge histogram
# ([lesson 04](04_edge_histogram.ipynb)). **It takes** about 60 minutes.
#
# ## 1. The price of a gap
#
# Here is a world with only three colours. Which is more like the query, A or B? Decide by eye.

# %%
lesson.three_photos()

# %% [markdown]
# A has the same two colours in other amounts. B keeps the balance, but brings in a colour that the
# query does not have at all.
#
# Call the difference in one bin a **gap**. A's gaps are 0.2, 0.2 and 0, and B's are 0.1, 0.1 and
# 0.2. **L1**, or Manhattan distance, just adds them, gets 0.4 for both, and calls it a tie.
#
# **L2**, or Euclidean distance, is the straight line that you know from Pythagoras: square the gaps,
# add, and take the root. For histograms $a$ and $b$, with $i$ running over the bins,
#
# $$L_1 = \sum_i \lvert a_i - b_i \rvert \qquad\qquad L_2 = \sqrt{\sum_i (a_i - b_i)^2}$$
#
# For A that is $\sqrt{0.04 + 0.04} = 0.283$, and for B it is $\sqrt{0.01 + 0.01 + 0.04} = 0.245$.
# Squaring makes large gaps dear and small ones cheap, so L2 prefers B.
#
# ### Exercise 1 (warm-up): L2 to every photo
#
# Write `l2`. `a` is one descriptor, and `rows` has shape (photos, bins). Return the distance from
# `a` to each row.
#
# <details><summary>Hint</summary>
#
# `rows - a` takes `a` from every row at once. `.sum(axis=1)` adds along each row.
#
# </details>


# %%
def l2(a, rows):
    """The L2 distance from `a` to each of the `rows`."""
    # BEGIN SOLUTION
    squares = (rows - a) ** 2
    return np.sqrt(squares.sum(axis=1))
    # END SOLUTION


lesson.check(l2)

# %% [markdown]
# Did your eye choose A? To L1 and L2, going from 0.5 to 0.7 costs the same as going from 0 to 0.2.
# But the first is only a little more sky, and the second is something new in the picture.
#
# **Chi-squared** (say "kye") judges each gap against how full its bin is:
#
# $$\chi^2 = \frac{1}{2} \sum_i \frac{(a_i - b_i)^2}{a_i + b_i}$$
#
# | | Blue | Green | Orange | Half the sum |
# |---|---|---|---|---|
# | A | 0.04 / 1.2 | 0.04 / 0.8 | 0 / 0 | **0.042** |
# | B | 0.01 / 0.9 | 0.01 / 0.9 | 0.04 / 0.2 | 0.111 |
#
# So chi-squared prefers A: three distances, three verdicts. Look at the 0 / 0. A bin that is empty
# in both photos shows no difference, so we count it as 0. Most bins of a real photo are empty, so
# this happens in nearly every comparison.
#
# ### Exercise 2: chi-squared
#
# Write `chi_squared` for two flat histograms of the same length. Return one number.
#
# <details><summary>Hint 1</summary>
#
# NumPy makes 0 / 0 into NaN, "not a number", and one NaN spoils a whole sum.
#
# </details>
# <details><summary>Hint 2</summary>
#
# `used = a + b > 0` marks the bins that matter. Work with `a[used]` and `b[used]` alone.
#
# </details>


# %%
def chi_squared(a, b):
    """The chi-squared distance between two histograms."""
    # BEGIN SOLUTION
    used = a + b > 0
    terms = (a[used] - b[used]) ** 2 / (a[used] + b[used])
    return terms.sum() / 2
    # END SOLUTION


lesson.check(chi_squared)

# %% [markdown]
# Bhandi and Sumithra Devi use chi-squared, and so does the library for all their methods. Unfold
# its code below, and compare it with yours. `b` may be one histogram or have one in each row, so it
# sums over `axis=-1`, the last axis. It avoids 0 / 0 in another way, by dividing an empty bin's 0 by
# 1. You can skip the `@compile_with` line: it makes a call run a compiled loop, which is tested
# against this formula and is much faster on thousands of photos.

# %%
query, a_and_b = [0.5, 0.5, 0], [[0.7, 0.3, 0], [0.4, 0.4, 0.2]]
for distance in distances.l1, distances.l2, distances.chi_squared:
    print(f"{distance.__name__:12}", distance(query, a_and_b).round(3))
show_source(distances.l2, distances.chi_squared)

# %% [markdown]
# These are the numbers that we worked by hand. Now take one gap, and change only *where* it falls.
#
# **Predict** which distance will notice each change. Then try:
#
# - Spread the gap over 4 bins, and then over 16.
# - Go back to 1 bin, and raise the query's share of it from 0 to 0.5.

# %%
lesson.gap_explorer()

# %% [markdown]
# L1 notices neither. L2 falls to a half with 4 bins and to a quarter with 16, so it can hardly see a
# difference that is spread thinly. Chi-squared does not care how a gap is spread, but charges less
# than a third as much once the query has plenty of that colour.

# %% tags=["verify"]
assert np.isclose(distances.l2([0] * 16, [0.4 / 16] * 16), 0.4 / 4)
assert distances.chi_squared([0.5], [0.9]) < distances.chi_squared([0], [0.4]) / 3

# %%
lesson.ask("units")

# %% [markdown]
# ## 2. What two histograms share
#
# Instead of adding up differences, we can measure what two histograms have in common.

# %%
lesson.overlaps()

# %% [markdown]
# The solid part of each bin is the smaller of its two shares. Add those up, and you have an
# **overlap**: 1 for identical histograms, and 0 for two with no colour in common. There are other
# ways to measure it. Papers call any of them a **similarity**, where larger is closer, and each must
# be turned round to make a distance, where *smaller* is closer.
#
# | Name | Overlap | With A | With B | Distance |
# |---|---|---|---|---|
# | **intersection** | $\sum \min(a_i, b_i)$ | 0.8 | 0.8 | 1 − overlap |
# | **cosine** | $\sum a_i b_i \,/\, (\lVert a \rVert \, \lVert b \rVert)$ | 0.928 | **0.943** | 1 − overlap |
# | **Bhattacharyya** | $\sum \sqrt{a_i b_i}$ | **0.979** | 0.894 | −ln overlap |
#
# A tie, a vote for B and a vote for A, just as before. Cosine treats each histogram as an arrow, of
# length $\lVert a \rVert = \sqrt{\sum a_i^2}$. It ignores their lengths, and measures only the
# angle between the two. Like L2, it listens mostly to the tall bars.
#
# Bhattacharyya's square root does the opposite. It turns shares of 0.64 and 0.01 into 0.8 and 0.1,
# so rare colours get a say. Its overlap is called the **Bhattacharyya coefficient**. The ln is the
# natural logarithm: −ln is 0 for an overlap of 1, and grows as the overlap shrinks.
# For B, the overlap is
# $\sqrt{0.5 \times 0.4} + \sqrt{0.5 \times 0.4} + 0 = 0.894$, and the distance is
# $-\ln 0.894 = 0.112$. Saad and his co-authors use it for colour.
#
# ### Exercise 3: Bhattacharyya
#
# Write `bhattacharyya` for two flat histograms. They may hold counts, so first **normalise** each:
# divide it by its sum. Neither is all zeros.
# The log of 0 is infinite, and rounding can lift an overlap just above 1,
# so clip the overlap to between `1e-12` and 1 before you take its natural logarithm.
#
# <details><summary>Hint</summary>
#
# Normalise, overlap, clip, log: one line each. `np.clip(value, low, high)` holds a value in a range, and
# `np.log` is the natural logarithm.
#
# </details>


# %%
def bhattacharyya(a, b):
    """The Bhattacharyya distance between two histograms."""
    # BEGIN SOLUTION
    a, b = a / a.sum(), b / b.sum()
    overlap = np.sqrt(a * b).sum()
    return -np.log(np.clip(overlap, 1e-12, 1))
    # END SOLUTION


lesson.check(bhattacharyya)

# %%
for distance in distances.intersection, distances.cosine, distances.bhattacharyya:
    print(f"{distance.__name__:14}", distance(query, a_and_b).round(3))
show_source(distances.intersection, distances.cosine, distances.bhattacharyya)

# %% [markdown]
# Every one of these distances is built bin by bin, so we can take it apart again and ask **why this
# match?** The bison stands in flat, even grass, and L2 left it out of the first search above. A bar
# for each colour shows its part of the distance. The bar points left for bins where the query has
# more, and right for those where the result has more.

# %%
lesson.explain_colour_match("chameleon", "bison", "l2", "bhattacharyya")

# %% tags=["verify"]
starter = starter_photos()
chameleon = starter.find("chameleon")
names = "l1", "l2", "chi_squared", "intersection", "cosine", "bhattacharyya"
indexes = {name: cbir.build_index(starter, "hsv", distance=name) for name in names}
bison = {name: why_this_match(indexes[name], chameleon, "bison").shares[0] for name in names}
tallest = bison["l2"].result.argmax()
tallest_fraction = {name: share.bins[tallest] / share.distance for name, share in bison.items()}
rankings = {name: index.search(chameleon, 192).names for name, index in indexes.items()}
bison_rank = {name: ranking.index("animals/bison.jpg") + 1 for name, ranking in rankings.items()}
assert rankings["l2"][2] == "fish/fish5.jpg" and bison_rank["cosine"] == 2
fish_share = why_this_match(indexes["l2"], chameleon, "fish5").shares[0]


def get_precision(collection, distance):
    return evaluate_on(collection, "hsv", distance=distance).precision(10)


for collection in "starter", "produce", "clothing", "corel1k":
    precisions = {name: get_precision(collection, name) for name in names}
    assert min(precisions, key=precisions.get) == "l2"
    assert np.isclose(precisions["l1"], precisions["intersection"], atol=1e-3)

# %% [markdown]
# A single green bin holds 31%{{= bison["l2"].result[tallest] }} of the bison's photo. Squared, that
# one gap makes 60%{{= tallest_fraction["l2"] }} of the L2 distance, and the bison drops to
# rank 72{{= bison_rank["l2"] }}. Under Bhattacharyya the same bin makes
# 13%{{= tallest_fraction["bhattacharyya"] }}, and the bison has rank 2{{= bison_rank["bhattacharyya"] }}.

# %%
lesson.ask("green")

# %% [markdown]
# Every result in a gallery has a "why?" button that does this. A click on the photo itself makes it
# the query.
#
# **Predict:** is L2 unlucky with this query, or poor on the whole? Then try, in `starter`:
#
# - Under `l2`, ask why the fish at rank 3 matches. Is it really close in colour?
# - Try all six distances. Watch for the bison, and read the mean precision. Two never disagree.
# - Change the collection to `produce`, and then to `clothing`. Is the same distance the worst?

# %%
lesson.colour_explorer(photos)

# %% [markdown]
# The fish has little in common with the chameleon: by intersection, their overlap is
# 0.13{{= np.minimum(fish_share.query, fish_share.result).sum() }}. But its colours are spread over
# many bins, so all its gaps are small, and L2 lets it through.
#
# Cosine also puts the bison second. One tall bar makes a long arrow, and many low bars make a short
# one. L2 counts that difference, and cosine does not.
#
# L2 goes wrong for many queries. Here is the mean precision, with what we measured on Corel-1K:
#
# | | `starter` | `produce` | `clothing` | Corel-1K |
# |---|---|---|---|---|
# | L2 | 0.44{{= get_precision("starter", "l2") }} | 0.69{{= get_precision("produce", "l2") }} | 0.14{{= get_precision("clothing", "l2") }} | 0.61{{= get_precision("corel1k", "l2") }} |
# | chi-squared | 0.51{{= get_precision("starter", "chi_squared") }} | 0.75{{= get_precision("produce", "chi_squared") }} | 0.15{{= get_precision("clothing", "chi_squared") }} | 0.73{{= get_precision("corel1k", "chi_squared") }} |
# | Bhattacharyya | 0.52{{= get_precision("starter", "bhattacharyya") }} | 0.75{{= get_precision("produce", "bhattacharyya") }} | 0.15{{= get_precision("clothing", "bhattacharyya") }} | 0.74{{= get_precision("corel1k", "bhattacharyya") }} |
#
# The distance that everybody knows is the worst of the six for colour histograms, on all four. On
# `clothing` every distance is little better than the 0.1 of a random order, since a shirt can be any colour. No
# distance can bring out what the descriptor did not record.

# %%
lesson.ask("same order")

# %% [markdown]
# ## 3. Three scales at once
#
# The edge histogram has 80 local, 5 global and 65 semi-global bins. Take the photo from lesson 04
# whose only edges are vertical ones in sub-image 0, with a share of 0.8. Compare it with two others.
# In one, the edges have *moved* to sub-image 1. In the other, they are *gone*.

# %%
lesson.three_scales()

# %% tags=["verify"]
patch = 0.8 * np.eye(80)[0]
moved, gone = distances.modified_euclidean(patch, [np.roll(patch, 5), 0 * patch])

# %% [markdown]
# The local bins punish the move twice: once where the edges left, and once where they arrived. The
# global bins see no move at all. Saad and his co-authors take the L2 distance of each set of bins,
# and add the three. They call it the **modified Euclidean** distance.
#
# $$d = L_2(\text{local}) + L_2(\text{global}) + L_2(\text{semi-global})$$
#
# | | Local | Global | Semi-global | $d$ |
# |---|---|---|---|---|
# | moved | $\sqrt{2 \times 0.8^2} = 1.13$ | 0 | $\sqrt{2 \times 0.2^2} = 0.28$ | 1.41{{= moved }} |
# | gone | 0.8 | 0.05 | $\sqrt{3 \times 0.2^2} = 0.35$ | 1.20{{= gone }} |
#
# By the local bins alone, moving costs 41% more than vanishing. By all three, it costs 18%{{= moved / gone - 1 }} more.
# That is a softening, and no cure.
#
# ### Exercise 4: the modified Euclidean distance
#
# Write `modified_euclidean`. `a` and `b` each hold all 150 bins, in the order local, global,
# semi-global. Return one number.
#
# <details><summary>Hint</summary>
#
# Square all 150 gaps at once. The three sets are then the slices `[:80]`, `[80:85]` and `[85:]`.
#
# </details>


# %%
def modified_euclidean(a, b):
    """The sum of the L2 distances of the local, global and semi-global bins."""
    # BEGIN SOLUTION
    squares = (a - b) ** 2
    sets = squares[:80], squares[80:85], squares[85:]
    return sum(np.sqrt(part.sum()) for part in sets)
    # END SOLUTION


lesson.check(modified_euclidean)

# %% [markdown]
# The library's version takes the 80 local bins. `extended_bins` works out the other 70, and
# `split_scales` makes your three slices. The paper also divides by 1360.
# That changes no ranking here, so we leave it for lesson 08, where it matters.

# %%
fish = edges.edge_histogram(starter_photo("fish28"))
hammer = edges.edge_histogram(starter_photo("hammer1"))
print(f"fish to hammer: {distances.modified_euclidean(fish, hammer):.2f}")
show_source(distances.modified_euclidean)

# %%
lesson.ask("three roots")

# %% [markdown]
# **Predict** where the distance from the puffer fish to the hammer comes from: which sub-images, and
# which edge types? `why_this_match` answers that for any index, query and result.

# %%
edge_index = cbir.build_index(starter_photos(), "ehd")
why_this_match(edge_index, edge_index.photos.find("fish28"), "hammer1")

# %% [markdown]
# It comes from the middle, where the fish has more spots and the hammer has more edges at 135°.
#
# **Predict:** are the 70 extra bins worth having? Then try:
#
# - In `starter`, read why the first result matches.
# - Switch to plain `l2`, which uses only the local bins. Does the mean precision fall?
# - Make the same switch in `produce`, and in `clothing`.

# %%
lesson.edge_explorer(photos)

# %% [markdown]
# The fish's first result, a kingfisher, is another busy shape in the middle of a smooth ground.
#
# The next cell makes that switch in each collection. A dot is the change in mean precision, or
# **gain**. Its line is a 95% interval: how far the gain could move with another set of queries.
# Where the line crosses 0 it is grey, and the queries cannot tell the two distances apart. You will
# compute such intervals yourself in lesson 06.

# %%
comparison = compare_collections(
    photos, "ehd", "distance", ["l2", "modified_euclidean"], measure="P@10"
)
comparison

# %% tags=["verify"]
gain = {name: gains["modified_euclidean"] for name, gains in comparison.gains.items()}
assert gain["produce"].low > 0 > gain["clothing"].high
assert gain["starter"].low < 0 < gain["starter"].high
assert edge_index.search(starter.find("fish28"), 1).names == ["animals/kingfisher.jpg"]
corel_gain = evaluate_on("corel1k", "ehd").gain_over(
    evaluate_on("corel1k", "ehd", distance="l2"), "P@10"
)

# %% [markdown]
# Three collections give three answers. The modified distance gains 0.028{{= gain["produce"].mean }}
# on `produce`, loses 0.014{{= -gain["clothing"].mean }} on `clothing`, and makes no clear difference
# on `starter`. On Corel-1K we measured a gain of 0.020{{= corel_gain.mean }}, from
# 0.013{{= corel_gain.low }} to 0.026{{= corel_gain.high }}. The paper reports about 5%. Look at some
# photos of each collection in the widget. Why might the extra bins help one and harm another?
#
# <details><summary>A likely reason</summary>
#
# The extra bins forgive edges for moving. A heap of fruit is the same wherever each fruit lies, so
# there it pays to forgive. A garment is laid out in the middle of its photo, and *where* its edges
# are is its outline. The best distance depends on the photos, so a paper's result holds for the
# kind of photo that it was measured on. Lesson 11 tests this one on the paper's own terms.
#
# </details>
#
# ## Going further
#
# This part is outside the lesson's 60 minutes.
#
# ### MPEG-7's own distance
#
# The last choice in the edge widget is the standard's. It is L1 on all 150 bins, with each global gap
# counted five times. For the edges that were gone, that makes 0.8 + 5 × 0.05 + 3 × 0.2 =
# 1.65{{= distances.mpeg7_edge(patch, 0 * patch) }}.
#
# ### How a distance is taken apart
#
# L1 and chi-squared are sums, so each bin's part is just its own term. L2 is not: gaps of 3 and 4
# make 5. We share that out in proportion to the squares, 9 to 16, which gives 1.8 and 3.2.
# Bhattacharyya is shared by the squared gaps between the *roots* of the shares, and a global edge
# bin hands its part back to the sub-images that caused its gap.

# %%
from cbirlib.contributions import bin_contributions

bin_contributions([0, 0], [3, 4], distances.l2)

# %% [markdown]
# ### A distance of your own
#
# Any function of two descriptors will do. This one looks only at the worst bin. Try one of yours.


# %%
def largest_gap(a, b):
    return np.abs(a - b).max()


index = cbir.build_index(starter_photos(), "hsv", distance=largest_gap)
print(f"Precision at 10: {cbir.evaluate(index).precision(10):.2f}")

# %% tags=["verify"]
assert abs(cbir.evaluate(index).precision(10) - get_precision("starter", "l2")) < 0.01

# %% [markdown]
# On the starter photos, that one gap does as well as L2 does with all 288: one more sign of how
# much L2 leans on the tallest bars.
#
# ### Exercise 5 (stretch): moving earth
#
# All our distances compare bin 7 with bin 7 and never look at bin 8. To them, black is as far from
# dark grey as it is from white.

# %%
black, dark_grey, white = [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1]
distances.chi_squared(black, [dark_grey, white])

# %% [markdown]
# Picture each histogram as heaps of earth along a road. The **earth mover's distance** is the least
# work that turns one into the other, where work is the amount moved times the number of bins that it
# moves. Black is 1 from dark grey, and 3 from white. From (0.5, 0, 0.5) to (0, 1, 0), two halves
# each move one bin, which also makes 1.
#
# The library does not have it. Write it for two flat histograms that each sum to 1. The bins lie in
# a line, not a circle.
#
# <details><summary>Hint 1</summary>
#
# Walk from left to right with a wheelbarrow. At each bin, load what `a` has too much of, or unload
# what it lacks. Each step to the next bin costs whatever is in the barrow.
#
# </details>
# <details><summary>Hint 2</summary>
#
# `np.cumsum` keeps a running total. A negative load is earth that has to come the other way, and it
# is just as heavy.
#
# </details>


# %%
def earth_movers(a, b):
    """The least work that turns histogram `a` into `b`."""
    # BEGIN SOLUTION
    loads = np.cumsum(a - b)
    return np.abs(loads).sum()
    # END SOLUTION


lesson.check(earth_movers)

# %% [markdown]
# ## Key points
#
# - A distance is an opinion about which differences matter. Only the order that it gives counts.
# - L2 and cosine listen to tall bars. Chi-squared and Bhattacharyya give rare colours a say, and
#   usually suit colour histograms better.
# - Empty bins need a rule: 0 / 0 is 0, and an overlap is clipped above 0.
# - The modified Euclidean distance adds three L2 distances: local, global and semi-global. Whether
#   that helps depends on the photos.
# - When a result surprises you, take its distance apart, with "why?" or `why_this_match`.
#
# **Further reading.** Swain and Ballard, "Color Indexing" (1991), introduced the intersection.
# Rubner, Tomasi and Guibas, "The Earth Mover's Distance as a Metric for Image Retrieval" (2000),
# compare it with most of the distances here.
#
# ## So which is best?
#
# The chameleon made L2 look foolish. Here are the same two distances, with another query.

# %%
lesson.searches("fish17", "l2", "bhattacharyya")

# %% tags=["verify"]
l2_scores, bhattacharyya_scores = (
    evaluate_on("starter", "hsv", distance=name).scores("P@10") for name in ("l2", "bhattacharyya")
)

# %% [markdown]
# Now L2 wins, and Bhattacharyya looks for a fish among the stars. This is no freak: L2 has the
# better first ten for 37{{= (l2_scores > bhattacharyya_scores).sum() }} of the
# 193{{= len(starter) }} starter photos. You can find a query to prove whatever you like,
# and the best means differ only in the second decimal place. Is that a difference, or luck?
# [Lesson 06](06_evaluation.ipynb) shows how to tell.
