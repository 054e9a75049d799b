# %% [markdown]
# # 04 · The edge histogram
#
# **How do you tell a fish from a hammer without using colour?** The last search of lesson 03 took
# one for the other. Run this cell to see them another way.

# %%
import numpy as np

import cbirlib as cbir
from cbirlib import edges
from cbirlib.teaching import compare_methods, show, show_source, starter_photo, starter_photos
from cbirlib.teaching.lessons import lesson04 as lesson

photos = cbir.load_collection()
lesson.edges_of(fish=starter_photo("fish28"), hammer=starter_photo("hammer1"))

# %% [markdown]
# Each stroke marks an **edge**, a place where the brightness changes quickly, and shows which way
# it runs. The blue has gone. The hammer's handle is a long run of one slope. The fish is a round
# patch of spots and of strokes in every direction. Count the strokes and you have the **edge
# histogram descriptor**, or EHD. It is part of MPEG-7, a standard for describing pictures, and half
# of our second paper's method.
#
# **You will learn to**
#
# 1. name the edge in one small block, with five filters;
# 2. cut a photo into blocks, and choose their size and a threshold;
# 3. count the edges into 80 bins, and get 70 more from those.
#
# **You need** luma ([lesson 01](01_colour_spaces.ipynb)) and histograms of regions
# ([lesson 03](03_colour_histograms.ipynb)). **It takes** about 60 minutes.
#
# ## 1. The edge in one block
#
# One pixel has no direction. The smallest thing that has one is a square of four grey values. We
# call the square a **block**, and its four **quarters** $p$, $q$, $r$ and $t$:
#
# $$\begin{array}{|c|c|} \hline p & q \\ \hline r & t \\ \hline \end{array}
# \qquad\text{for example}\qquad
# \begin{array}{|c|c|} \hline 90 & 20 \\ \hline 80 & 30 \\ \hline \end{array}$$
#
# This one is light on the left and dark on the right, so an edge runs down its middle. To measure
# that, add the left quarters and subtract the right ones: 90 − 20 + 80 − 30 = 120. Such a set of
# weights, here +1, −1, +1, −1, is a **filter**, and the sum is its **response**. MPEG-7 has five filters.

# %%
lesson.five_filters()

# %% [markdown]
# The top row shows the edge that each filter looks for, and the bottom row shows its weights. An
# edge from dark to light is as good as one from light to dark, so we drop the sign. What is left is
# the edge's **strength**. Here are all five for our block.
#
# | Type | Name | Strength | For our block |
# |---|---|---|---|
# | 0 | vertical | $\lvert p - q + r - t \rvert$ | **120** |
# | 1 | horizontal | $\lvert p + q - r - t \rvert$ | 0 |
# | 2 | 45° | $\sqrt{2}\,\lvert p - t \rvert$ | 84.9 |
# | 3 | 135° | $\sqrt{2}\,\lvert q - r \rvert$ | 84.9 |
# | 4 | non-directional | $2\,\lvert p - q - r + t \rvert$ | 40 |
#
# The diagonal filters use only two quarters, and the $\sqrt{2}$ lets them compete fairly. The last
# filter catches spots, corners and grain, which run in no one direction.
#
# The block **votes** for its strongest type: vertical. But even clear sky has a strongest type,
# since its four values are seldom equal. So a block votes only if that strength is at least a
# **threshold**. MPEG-7's is 11, for greys that run from 0 to 255.
#
# ### Exercise 1 (warm-up): one block's vote
#
# Write `edge_type`. `quarters` is a 2 × 2 array of floats. Return the number of the strongest type,
# or −1 if its strength is below `threshold`. If two types tie, take the lower number.
#
# <details><summary>Hint 1</summary>
#
# `p, q, r, t = quarters.ravel()` names the four values. Put the five strengths in a list, in the
# order of the table.
#
# </details>
# <details><summary>Hint 2</summary>
#
# `np.max` gives the largest value, and `np.argmax` says where it is. On a tie, `np.argmax` already
# picks the first.
#
# </details>


# %%
def edge_type(quarters, threshold):
    """The block's edge type, from 0 to 4, or -1 if it has no edge."""
    # BEGIN SOLUTION
    p, q, r, t = quarters.ravel()
    diagonals = [np.sqrt(2) * (p - t), np.sqrt(2) * (q - r)]
    strengths = np.abs([p - q + r - t, p + q - r - t, *diagonals, 2 * (p - q - r + t)])
    return strengths.argmax() if strengths.max() >= threshold else -1
    # END SOLUTION


lesson.check(edge_type)

# %% [markdown]
# The library gets the same five strengths as our table. Change the four numbers and run the cell
# again. Can you make the 45° filter win? And the non-directional one, with just one light quarter?

# %%
print(edges.edge_strengths([[90, 20], [80, 30]]).ravel().round(1))
show_source(edges.edge_strengths)

# %%
lesson.ask("light")

# %% [markdown]
# ## 2. From a photo to blocks
#
# A photo has three channels and thousands of pixels, so it takes two steps to reach $p$, $q$, $r$
# and $t$. First keep only the luma, 0.299 R + 0.587 G + 0.114 B. Then tile the photo with square
# blocks, and take the *mean* of the pixels in each quarter of each block.

# %%
temple = starter_photo("parthenon")
lesson.one_block(temple, row=21, column=35)

# %% [markdown]
# This block lies on the side of a column, and its four means keep just that: one side is lighter.
#
# How large should a block be? If it had a fixed size, a large copy of a photo would give different
# edges from a small copy. So MPEG-7 aims for a fixed *number* of blocks, 1100. For a photo of
# height $H$ and width $W$, the side of a block is
#
# $$\text{side} = 2 \left\lfloor \tfrac{1}{2} \sqrt{H \cdot W / 1100} \right\rfloor
# \quad\text{(but at least 2)}$$
#
# That rounds down to an even number, so that a block has four equal quarters. The temple is
# 190{{= temple.shape[0] }} × 256{{= temple.shape[1] }}. The square root is 6.6{{= np.sqrt(190 * 256 / 1100) }}, so the side is 6{{= edges.block_side(temple.shape) }}. There is room for 31 rows of 42 blocks, and the 4
# pixels left over at the bottom and at the right are dropped. That makes 1302{{= edges.block_edges(temple).size }} blocks: rounding the
# side down gives more than were asked for.
#
# ### Exercise 2: quarter means
#
# Write `quarter_means`. `grey` is a 2-D array of floats, and `side` is even. Start at the top left,
# and drop any block that does not fit. Return an array of shape (rows, columns, 2, 2), in which
# `[i, j]` holds the 2 × 2 quarter means of the block in row `i` and column `j`. Loops are fine.
#
# <details><summary>Hint 1</summary>
#
# There are `grey.shape[0] // side` rows of blocks. Make the result with `np.zeros`, and fill it.
# Block `i, j` starts at pixel row `i * side` and pixel column `j * side`.
#
# </details>
# <details><summary>Hint 2</summary>
#
# With `half = side // 2`, the quarter `a, b` of a block (each is 0 or 1) starts `a * half` further
# down and `b * half` further right. Slice `half` rows and `half` columns from there.
#
# </details>


# %%
def quarter_means(grey, side):
    """The mean of each quarter of each block, with shape (rows, columns, 2, 2)."""
    # BEGIN SOLUTION
    half = side // 2
    means = np.zeros((grey.shape[0] // side, grey.shape[1] // side, 2, 2))
    for i, j, a, b in np.ndindex(means.shape):
        y, x = i * side + a * half, j * side + b * half
        means[i, j, a, b] = grey[y : y + half, x : x + half].mean()
    return means
    # END SOLUTION


lesson.check(quarter_means)

# %% [markdown]
# The library's `block_edges` does both of your exercises for a whole photo.

# %%
types = edges.block_edges(temple)
print("side", edges.block_side(temple.shape), "blocks", types.shape)
print(types[19:23, 10:24])
show_source(edges.block_edges, edges.block_side)

# %% [markdown]
# These few rows cross the columns of the temple, so they are full of 0s, for vertical. The widget
# draws every block's vote.
#
# **Predict:** what will the clear sky vote for when the threshold is 0? Then try, on
# `monuments/parthenon.jpg` in `starter`:
#
# - Take the threshold down to 0, and then up to 100. Which edges are the last to go?
# - Put it back to 11, and set a target of 100 blocks. Can you still see the columns? Now try 5000.
#   Why do you get so many more than that?
# - Choose `animals/jaguar.jpg`, and then `household/pencil.jpg`. How much of each has no edge?

# %%
lesson.edges_explorer(photos)


# %% tags=["verify"]
def compute_no_edge_fraction(name, **options):
    return (edges.block_edges(starter_photo(name), **options) == edges.NO_EDGE).mean()


assert compute_no_edge_fraction("parthenon", threshold=0) == 0
assert compute_no_edge_fraction("jaguar") < 0.1 and compute_no_edge_fraction("pencil") > 0.8
is_flat = edges.block_edges(temple, threshold=1e-6) == edges.NO_EDGE
assert set(edges.block_edges(temple, threshold=0)[is_flat]) == {0}

# %% [markdown]
# At 0 every block must vote, and the sky fills with strokes. They follow differences of a grey
# level or two, which you cannot even see, and each counts as much as the side of a column. Where
# the sky is perfectly flat, all five strengths tie at 0, and the vote goes to vertical. At 100 only
# the harshest shadows are left, and about 80%{{~ compute_no_edge_fraction("parthenon", threshold=100) }} of the blocks say nothing.
#
# The block size chooses *which* edges you see. A block that is wider than a column averages the
# column with its shadow. Tiny blocks pick up the grain of the stone. For a target of 5000 the square
# root is 3.1{{= np.sqrt(190 * 256 / 5000) }}, which rounds all the way down to a side of 2, and so you get 12,160{{= edges.block_edges(temple, blocks=5000).size }} blocks.
#
# The jaguar and the pencil show
# why it is worth knowing how many blocks stay silent: it tells a busy photo from a plain one.
# Such fine, repeated detail is called **texture**, and papers class the EHD as a texture descriptor.

# %%
lesson.ask("colour edge")

# %% [markdown]
# ## 3. Counting the votes
#
# In lesson 03, regions put back some of what counting forgets. The EHD does the same with a 4 × 4
# grid of regions, called **sub-images**. Each has five bins, one for each type: 16 × 5 = 80
# **local** bins.

# %%
lesson.sub_images(temple)

# %% [markdown]
# The sky's sub-images are nearly empty, and those with columns have a tall first bar.
#
# Say that a sub-image has four blocks, of types 0, 0, 4 and −1. Its bins are 2/4, 0, 0, 0 and 1/4.
# The block with no edge casts no vote, but it *does* count in the divisor.
#
# A block can straddle two sub-images. It belongs to the one that holds its top-left pixel. If that
# pixel is in row $y$ and column $x$, the sub-image is number $s$, and its bin for type $e$ is
# number $5s + e$:
#
# $$s = 4 \left\lfloor \frac{4y}{H} \right\rfloor + \left\lfloor \frac{4x}{W} \right\rfloor
# \qquad\text{and}\qquad
# \text{bin}[5s + e] = \frac{\text{blocks of type } e \text{ in } s}{\text{all blocks in } s}$$
#
# ### Exercise 3: the 80 local bins
#
# Write `local_bins`. `types` has shape (rows, columns) and holds each block's type, or −1. `side`
# is a block's side, and `shape` is the photo's `(H, W)`, both in pixels. Return a flat array of 80
# shares. Every sub-image will have at least one block.
#
# <details><summary>Hint 1</summary>
#
# Keep two tallies: `votes` of shape (16, 5), and `blocks` of shape (16, 1). Visit each block
# `i, j`. Its top-left pixel is at `y = i * side` and `x = j * side`, and `//` rounds down.
#
# </details>
# <details><summary>Hint 2</summary>
#
# Every block adds 1 to `blocks`, but only one with an edge adds to `votes`. Take care: NumPy reads
# an index of −1 as "the last", without complaint.
#
# </details>


# %%
def local_bins(types, side, shape):
    """The share of each edge type in each of 16 sub-images: 80 values."""
    # BEGIN SOLUTION
    votes, blocks = np.zeros((16, 5)), np.zeros((16, 1))
    for (i, j), kind in np.ndenumerate(types):
        s = 4 * (4 * i * side // shape[0]) + 4 * j * side // shape[1]
        blocks[s] += 1
        if kind >= 0:
            votes[s, kind] += 1
    return (votes / blocks).ravel()
    # END SOLUTION


lesson.check(local_bins)

# %% [markdown]
# In the library, the whole journey from a photo to its 80 bins is `edge_histogram`.

# %%
local = edges.edge_histogram(temple)
print("sub-image 0, sky:    ", local[0:5].round(2))
print("sub-image 9, columns:", local[45:50].round(2))
show_source(edges.edge_histogram)

# %%
lesson.ask("sum")

# %% [markdown]
# Local bins are strict about place. Move a tower one sub-image to the right, and it no longer
# matches itself at all. So MPEG-7 also takes *means* of sub-images, type by type. The mean of all
# sixteen gives 5 **global** bins. The means of thirteen groups of four give 13 × 5 = 65
# **semi-global** bins.

# %%
lesson.groups()

# %% [markdown]
# Suppose that a photo's only edges are vertical ones in sub-image 0, with a share of 0.8. Its
# global vertical bin is 0.8 / 16 = 0.05. The vertical bins of column 0, row 0 and the top left are
# each 0.8 / 4 = 0.2. Move those edges to sub-image 1, and of these four bins only column 0 changes.
#
# The library's `extended_bins` returns all 150: local, then global, then semi-global. Here are the
# global bins of the two photos that we began with: vertical, horizontal, 45°, 135° and non-directional.

# %%
for name in "fish28", "hammer1":
    bins = edges.extended_bins(edges.edge_histogram(starter_photo(name)))
    print(f"{name:8}", bins[80:85].round(2))
show_source(edges.extended_bins)

# %% tags=["verify"]
starter = starter_photos()
fish, hammer = (
    edges.extended_bins(edges.edge_histogram(starter_photo(name)))[80:85]
    for name in ("fish28", "hammer1")
)
assert hammer.argmax() == fish.argmin() == 3
local_index = cbir.build_index(starter, "ehd", distance="l1")
fish_results = local_index.search(starter.find("fish28"), 192).names
assert "tools/hammer8.jpg" in local_index.search(starter.find("m104"), 3).names
assert set(local_index.search(starter.find("windmill4")).labels) == {"windmills", "monuments"}

# %% [markdown]
# The hammer's largest bin is 135°, the slope of its handle. That is the fish's smallest. By colour,
# the hammer was the fish's nearest photo. By the L1 distance between local bins, its rank is 68{{= fish_results.index("tools/hammer1.jpg") + 1 }}.
#
# Now search by edges alone. **Predict** how much precision is lost when only the 5 global bins are
# used. Then try, in `starter`:
#
# - Look at the wrong results for `windmills/windmill4.jpg`. What do they share with it? Press
#   **why?** under one, to see which sub-images differ most.
# - Choose each set of bins in turn, and watch the second bar.
# - Go back to the 80 local bins. Is MPEG-7's threshold of 11 a good one for these photos?
# - Choose `galaxies/m104.jpg` as the query. Why does it find a hammer on a *white* ground?

# %%
lesson.search_explorer(photos)


# %% tags=["verify"]
def evaluate_scale(photos, scale="80 local", threshold=11):
    return lesson.widgets.get_edge_searcher(photos, threshold, scale).report


by_threshold = {t: evaluate_scale(starter, threshold=t).precision(10) for t in (0, 5, 11, 80)}
gain = evaluate_scale(starter, "all 150").gain_over(evaluate_scale(starter), "P@10")
corel = evaluate_on("corel1k", "ehd", distance="l1")
corel_gain = evaluate_scale(corel.photos, "all 150").gain_over(corel, "P@10")

# %% [markdown]
# The wrong results are buildings too, with a smooth sky above and busy ground below: the EHD sees
# the *layout* of detail more than the outline of a thing. The galaxy and that hammer are both a thin
# level streak on a plain ground, and an edge does not care which side is dark.
#
# Over all the starter photos, precision is 0.40{{= by_threshold[11] }} at a threshold of 11, and 0.40{{= by_threshold[5] }} at 5. It falls to
# 0.34{{= by_threshold[0] }} at 0, where noise votes, and to 0.23{{= by_threshold[80] }} at 80, where little does. The 5 global bins alone reach
# 0.32{{= evaluate_scale(starter, "5 global").precision(10) }}, which is not bad for five numbers.
#
# All 150 bins do no better on `starter` than the 80: the gain is −0.01{{= gain.mean }}, with an interval from −0.020{{= gain.low }}
# to +0.005{{= gain.high }}. On Corel-1K we measured a gain of 0.020{{= corel_gain.mean }}, from 0.015{{= corel_gain.low }} to 0.026{{= corel_gain.high }}. Why might they differ?
#
# <details><summary>One likely reason</summary>
#
# The extra bins forgive a subject for moving about. That helps with horses in a field or people on
# a beach. Many starter photos have one thing in the very middle, so there is less to forgive. With
# 193 queries, the interval is also too wide to show a very small gain.
#
# </details>

# %%
lesson.ask("new bins")

# %% [markdown]
# ### Colour or edges?
#
# You now have two descriptors that see quite different things. **Predict** which is better at telling
# fruits apart, and which at telling a skirt from a shirt. Then run the cell. It shows the gain of
# edges over lesson 03's colour histogram, at MPEG-7's threshold and at a higher one.

# %%
methods = {
    "colour": cbir.make_method("hsv", distance="l1"),
    "edges, threshold 11": cbir.make_method("ehd", distance="l1"),
    "edges, threshold 40": cbir.make_method("ehd", distance="l1", threshold=40),
}
comparison = compare_methods(methods, photos=photos, measure="P@10")
comparison

# %% tags=["verify"]
colour = comparison.baseline_scores
gains = {name: list(each.values()) for name, each in comparison.gains.items()}
assert all(gain.high < 0 for gain in gains["starter"] + gains["produce"])
assert all(gain.low > 0 for gain in gains["clothing"])
assert gains["starter"][1].mean < gains["starter"][0].mean
standard, strict = (colour["clothing"] + gain.mean for gain in gains["clothing"])
hats = evaluate_on("clothing", "hsv", distance="l1"), evaluate_on("clothing", "ehd", distance="l1")
hat_scores = [report.scores("P@10")[report.photos.find("hat-04")] for report in hats]

# %% [markdown]
# On `starter` and `produce` the intervals lie wholly left of 0, so edges are worse. On `clothing`
# they lie wholly to the right. **Which descriptor is better depends on the photos.**
#
# - Colour decides `produce`, with 0.75{{= colour["produce"] }} against 0.19{{= colour["produce"] + gains["produce"][0].mean }} at threshold 11. One heap of round fruit has
#   much the same edges as another.
# - On `clothing`, edges win by 0.20{{= standard }} to 0.15{{= colour["clothing"] }}, since a hat may be any colour but keeps its outline. To
#   see that at its best, go back to the search, and choose `hat/hat-04.jpg` in `clothing`. With the
#   80 local bins and a threshold of 11, ten{{= 10 * hat_scores[1] }} of its ten results are hats, where colour finds one{{= 10 * hat_scores[0] }}.
# - A threshold of 40 hurts on `starter`, but lifts `clothing` to 0.25{{= strict }}, perhaps by ignoring
#   carpets and creases. We picked 40 after seeing the scores, so trust it only once it has worked on
#   other photos of clothes.
#
# Winning is not the same as working, though. On `clothing`, even the best of these searches gets three
# results in four wrong. [Lesson 08](08_fusion.ipynb) uses colour and edges together, and
# [lesson 13](13_learned_features.ipynb) brings a descriptor that can tell a shirt from a skirt.

# %% [markdown]
# ## Going further
#
# This part is outside the lesson's 60 minutes.
#
# ### Exercise 4: all 150 bins
#
# Write `all_bins`. It gets the 80 local bins, and returns a flat array of 150: the 80, then five
# for each of the 14 groups drawn in section 3. Their order is global, the 4 columns, the 4 rows, the 4
# corners and the centre.
#
# <details><summary>Hint 1</summary>
#
# After `grid = local.reshape(4, 4, 5)`, each group is a slice: `grid[:, 0:1]` is column 0, and
# `grid[:2, 2:]` is the top right.
#
# </details>
# <details><summary>Hint 2</summary>
#
# `.mean(axis=(0, 1))` turns such a slice into five bins. Make a list of the 14 slices, and finish
# with `np.concatenate`.
#
# </details>


# %%
def all_bins(local):
    """The 80 local, 5 global and 65 semi-global bins, end to end."""
    # BEGIN SOLUTION
    grid = local.reshape(4, 4, 5)
    groups = [grid]
    groups += [grid[:, x : x + 1] for x in range(4)]
    groups += [grid[y : y + 1] for y in range(4)]
    groups += [grid[y : y + 2, x : x + 2] for y, x in [(0, 0), (0, 2), (2, 0), (2, 2), (1, 1)]]
    return np.concatenate([local, *(group.mean(axis=(0, 1)) for group in groups)])
    # END SOLUTION


lesson.check(all_bins)

# %% [markdown]
# ### Put it together
#
# Your functions make a whole descriptor. When the first three pass, copy this into a new cell. It
# prints the largest difference from the library's.
#
# ```python
# def my_edge_histogram(image):
#     grey = image @ [0.299, 0.587, 0.114]
#     side = max(2, 2 * int(np.sqrt(grey.size / 1100) / 2))
#     types = [[edge_type(block, 11) for block in row] for row in quarter_means(grey, side)]
#     return local_bins(np.array(types), side, grey.shape)
#
#
# print(abs(my_edge_histogram(temple) - edges.edge_histogram(temple)).max())
# ```
#
# On some photos a few blocks differ, where rounding settles a tie. The library has one more rule,
# from MPEG-7's software: a photo with a side under 70 pixels is first enlarged until that side is 70.
#
# ### Thirty bytes a photo
#
# MPEG-7 was made for small files. It rounds each local bin to the nearest of eight levels, which
# differ from type to type, and stores only the level's number: quantisation again. That takes 3 bits, so the 80 bins
# fit in 30 bytes. How much does the rounding cost?

# %%
print("levels for vertical edges:", edges.LEVELS[0].round(2))
exact = cbir.evaluate(cbir.build_index(starter_photos(), "ehd", distance="l1"))
rounded = cbir.evaluate(cbir.build_index(starter_photos(), "ehd", distance="l1", quantised=True))
print("Gain from rounding:", rounded.gain_over(exact, "P@10"))

# %% tags=["verify"]
assert rounded.gain_over(exact, "P@10").low < 0 < rounded.gain_over(exact, "P@10").high

# %% [markdown]
# On the starter photos the interval includes 0: no cost that we can measure. The library leaves the
# bins unrounded unless you ask.
#
# ### Exercise 5 (stretch): a mirror
#
# A fish that swims to the left has a different EHD from the same fish swimming to the right. You
# can get one from the other without the photo. Write `mirrored`: it gets the 80 local bins, and
# returns those of the photo with left and right swapped. Assume that the blocks fit exactly. The
# library has no such function.
#
# <details><summary>Hint</summary>
#
# Two things change. Reshape to (4, 4, 5), and ask of each axis what a mirror does to it. The picture
# of the five filters will help with the last one.
#
# </details>


# %%
def mirrored(local):
    """The 80 local bins of the photo's mirror image."""
    # BEGIN SOLUTION
    flipped = local.reshape(4, 4, 5)[:, ::-1]
    return flipped[:, :, [0, 1, 3, 2, 4]].ravel()
    # END SOLUTION


lesson.check(mirrored)

# %% [markdown]
# ## Key points
#
# - A block's four quarter means go through five filters. It votes for the strongest, if that
#   reaches the threshold.
# - The number of blocks is fixed, not their size. That number chooses which edges are seen.
# - The 80 local bins are shares of *all* the blocks in a sub-image, so they also record smoothness.
# - The 5 global and 65 semi-global bins are means of local ones. They partly forgive a change of
#   place.
# - Colour beats edges on some photos, and edges beat colour on others. Measure on your own.
#
# **Further reading.** Won, Park and Park, "Efficient Use of MPEG-7 Edge Histogram Descriptor"
# (2002), explain the global and semi-global bins. Saad and his co-authors use all 150 in "Image
# Retrieval Based on Integration Between YCbCr Color Histogram and Texture Feature".
#
# ## The part that we never questioned
#
# Here are two searches for the same school of fish. They use the *same* 80 numbers for every photo.

# %%
school = starter_photos().find("fish7")
first = cbir.build_index(starter_photos(), "ehd", distance="l1")
second = cbir.build_index(starter_photos(), "ehd", distance="l2")
show(first.search(school, n=5), second.search(school, n=5))

# %% tags=["verify"]
assert not first.search(school, n=5).is_relevant.any()

# %% [markdown]
# The first finds no fish, and the second finds four{{= second.search(school, n=5).is_relevant.sum() }}. All that changed is how 80 differences are
# turned into one distance. We have used L1 since lesson 00, and never asked why.
# [Lesson 05](05_distances.ipynb) asks.
