# %% [markdown]
# # 02 · Regions and area coefficients
#
# **Does the middle of a photo matter more than its edges?** Lesson 01 ended with a plate and a pan
# of almost the same mean colour. Run this cell to give each of them five means in place of one.

# %%
import numpy as np

import cbirlib as cbir
from cbirlib import regions
from cbirlib.teaching import compare_methods, show_source, starter_photo, starter_photos
from cbirlib.teaching.lessons import lesson02 as lesson

photos = cbir.load_collection()
lesson.five_colours("plate", "pan")

# %% [markdown]
# Now nobody could confuse them. Each of the five pieces is a **region**. The thumbnail of lesson 00
# had regions too, sixteen equal ones. But photographers put their subject in the middle, so Bhandi
# and Sumithra Devi, who wrote the first of our two papers, keep the middle in one large piece and
# give it the most weight. Today you build their regions, and find out whether that pays.
#
# **You will learn to**
#
# 1. cut a photo into regions, and describe each one;
# 2. work out each region's area coefficient;
# 3. search with a weight for each region, and measure which weights help.
#
# **You need** L1 distance and precision at N ([lesson 00](00_search_by_example.ipynb)), and YCbCr
# ([lesson 01](01_colour_spaces.ipynb)). **It takes** about 55 minutes.
#
# ## 1. Cutting a photo into regions
#
# A way to cut a photo is called a **partition**. We store it as a **region map**: an array as high
# and as wide as the photo, which holds each pixel's region number. Here is a tiny grey photo, with
# sky in region 0 and ground in region 1.

# %%
tiny = np.array([[200, 220, 210], [190, 40, 60]])
tiny_map = np.array([[0, 0, 0], [0, 1, 1]])
print(tiny[tiny_map == 0], tiny[tiny_map == 1])

# %% [markdown]
# `tiny_map == 0` is `True` for the pixels of region 0, and indexing with it picks them out. The
# sky's mean is (200 + 220 + 210 + 190) / 4 = 205, and the ground's is 50. A colour photo works the
# same way, but each pixel that is picked brings its three channels along.
#
# ### Exercise 1 (warm-up): the mean colour of each region
#
# `image` has shape (height, width, 3), and `region_map` has shape (height, width). The regions are
# numbered from 0, with none missing, and there may be any number of them. Return an array with one
# row for each region, which holds its three means, unrounded.
#
# <details><summary>Hint</summary>
#
# There are `region_map.max() + 1` regions. `image[region_map == r]` has one row for each pixel of
# region `r`, and one column for each channel. Which axis do you average over?
#
# </details>


# %%
def region_means(image, region_map):
    """The mean colour of each region, with shape (regions, 3)."""
    # BEGIN SOLUTION
    count = region_map.max() + 1
    return np.array([image[region_map == r].mean(axis=0) for r in range(count)])
    # END SOLUTION


lesson.check(region_means)

# %% [markdown]
# Now for the paper's map. Its text asks for four rectangular borders of the same size, and one big
# rectangle in the centre. Sketch that on paper before you go on. Who gets the corners?

# %%
lesson.two_cuts()

# %% [markdown]
# The obvious frame fails, because its top and bottom are larger than its sides. In the **pinwheel**,
# each border takes one corner, and all four have 7 pixels. On an oblong photo they differ in shape.
# But if each border's thickness is the same *share* of the height or the width, their areas still match.
#
# > **Where the paper is silent.** It leaves the shape of the regions to a figure, which our copy
# > lacks, and its text never says how thick the borders are. **The pinwheel is our choice, and so is
# > a border of 1/8 of each side.** Both fit the authors' words, but they may have cut differently.
# > When you rebuild a paper, write down each guess like this. Lesson 11 tests how much ours matter.
#
# ### Exercise 2: the pinwheel
#
# Return a region map of shape (height, width), like the one on the right above. The top and bottom
# borders are `rows` pixels thick, and the two sides are `columns` pixels thick. Both are at least 1,
# and leave room for a centre.
#
# | Region | 0 | 1 | 2 | 3 | 4 |
# |---|---|---|---|---|---|
# | Place | top | right | bottom | left | centre |
# | Its corner | top left | top right | bottom right | bottom left | none |
#
# <details><summary>Hint 1</summary>
#
# Start with `np.full((height, width), 4)`, and paint four rectangles on it with slices.
#
# </details>
# <details><summary>Hint 2</summary>
#
# The top border is the first `rows` rows, without the last `columns` columns:
# `[:rows, :-columns]`. The right border is those last columns, without the last rows. Carry on round.
#
# </details>


# %%
def pinwheel(height, width, rows, columns):
    """The region of each pixel: 0 top, 1 right, 2 bottom, 3 left, 4 centre."""
    # BEGIN SOLUTION
    region_map = np.full((height, width), 4)
    region_map[:rows, :-columns] = 0
    region_map[:-rows, -columns:] = 1
    region_map[-rows:, columns:] = 2
    region_map[rows:, :columns] = 3
    return region_map
    # END SOLUTION


lesson.check(pinwheel)

# %% [markdown]
# The library calls these two steps `region_map` and `mean_colours`. We will average in YCbCr. As
# lesson 01 showed, an ordinary mean of hues would be nonsense.

# %%
horse = starter_photo("horse")
means = regions.mean_colours(horse, space="ycbcr")
for name, mean in zip(regions.REGION_NAMES["pinwheel"], means, strict=True):
    print(f"{name:7} Y {mean[0]:3.0f}   Cb {mean[1]:3.0f}   Cr {mean[2]:3.0f}")
show_source(regions.region_map, regions.mean_colours)

# %% [markdown]
# Can you picture the photo from these 15 numbers? The top has a Cb far above 128, so it is blue. The
# bottom's is below 128, which suits grass. You will see the photo in a moment.

# %%
lesson.ask("moving")

# %% [markdown]
# ## 2. Area coefficients
#
# Look at the 8 × 8 pinwheel again. The top's mean speaks for 7 pixels, and the centre's for 36. Should
# they have an equal say? The paper thinks not, and multiplies each region's numbers by its share of
# the photo. That share is the region's **area coefficient**: 7/64 for each border, and 36/64 = 9/16 for the centre.
#
# You need no pixels to find them. Call the photo 1 wide and 1 high, and the border's thickness $b$.
# With $b$ = 1/8, a border is 1/8 thick and 7/8 long, and the centre is 6/8 by 6/8. In general,
#
# $$a_\text{border} = b\,(1 - b) \qquad a_\text{centre} = (1 - 2b)^2$$
#
# ### Exercise 3: the coefficients
#
# Return the five area coefficients, in the order of the regions, for a `border` between 0 and 0.5.
#
# <details><summary>Hint</summary>
#
# Four of the five are equal, and the centre comes last. If yours do not sum to 1, a corner has been
# lost or counted twice.
#
# </details>


# %%
def coefficients(border):
    """The share of the area in each of the pinwheel's five regions."""
    # BEGIN SOLUTION
    side = border * (1 - border)
    return np.array([side, side, side, side, (1 - 2 * border) ** 2])
    # END SOLUTION


lesson.check(coefficients)

# %% [markdown]
# Why not just count each region's pixels? Compare the two ways on the photo of the horses.

# %%
counts = np.bincount(regions.region_map(horse.shape).ravel())
print("counted ", (counts / counts.sum()).round(4))
print("geometry", regions.area_coefficients().round(4))
show_source(regions.area_coefficients)

# %% [markdown]
# This photo is 166{{= horse.shape[0] }} pixels high, and an eighth of that is 20.75, which has to be rounded to 21. Counted
# coefficients would depend on a photo's size, so two plain grey photos could get different descriptors.
#
# > **The paper is silent here too.** It gives neither its coefficients nor a formula for them. **We take
# > them from the geometry**, so that they sum to 1 and are the same for every photo.
#
# The pinwheel is not the only partition. Before it, Stricker and Dimai used an ellipse with four
# corners, and many engines use a grid. **Predict** how thick the border must be for the centre to lose
# its lead over each border. Then try, on `animals/horse.jpg` in `starter`:
#
# - Step the border from 1/32 to 7/16. When is the centre mostly horse, and what has become of
#   the left border by then?
# - Try the ellipse and the grid. (The grid has no border to set.)
# - Choose `tools/hammer2.jpg`. Can any partition give the hammer a region of its own?

# %%
lesson.partition_explorer(photos)

# %% [markdown]
# A thin border is pure background, but it leaves the centre a blend of horses, sky and grass. A thick
# one gives a purer centre, and blends the borders. The centre's coefficient falls fast: at a border
# of 1/4 it is only just ahead, and at 1/3 it has half the area of each border.
#
# No setting fits the slanting hammer. These regions are fixed before the photo is seen, so they are
# only a bet on where the subject will be.

# %%
lesson.ask("pixel")

# %% [markdown]
# ## 3. Searching with weights
#
# To compare two photos, compare top with top, centre with centre, and so on. Multiply each region's
# L1 distance by a **weight**, and add. Here are two photos with just two regions.
#
# | Region | Photo A | Photo B | L1 distance | Weight | Weighted |
# |---|---|---|---|---|---|
# | border | 150, 160, 110 | 140, 165, 115 | 10 + 5 + 5 = 20 | 1 | 20 |
# | centre | 100, 100, 120 | 160, 110, 130 | 60 + 10 + 10 = 80 | 3 | 240 |
#
# The distance is 20 + 240 = 260. With $A_r$ and $B_r$ for the two mean colours of region $r$,
#
# $$d(A, B) = \sum_r w_r \, L_1(A_r, B_r)$$
#
# The area coefficients are one choice of weights. Stricker and Dimai let the user choose any, from 0
# to 5, for each search.
#
# ### Exercise 4: a weighted distance
#
# `a` and `b` are arrays of floats with shape (regions, 3), and `weights` has one value for each
# region. Return one number.
#
# <details><summary>Hint</summary>
#
# First get one L1 distance for each region, by summing along `axis=1`. That array has the same
# shape as `weights`.
#
# </details>


# %%
def weighted_distance(a, b, weights):
    """The sum, over the regions, of weight times L1 distance."""
    # BEGIN SOLUTION
    by_region = np.abs(a - b).sum(axis=1)
    return (weights * by_region).sum()
    # END SOLUTION


lesson.check(weighted_distance)

# %%
lesson.ask("double")

# %% [markdown]
# The five distances do not depend on the weights. So the search below works them out once, and each
# slider only mixes them again. It also divides by the sum of the weights, which keeps the numbers
# small and changes no rank.
#
# In `starter`, the query is `animals/duck.jpg`, a white duck on black water. **Predict** what its borders alone will find. Then try:
#
# - Press **Borders only**, and then **Centre only**. Press **why?** under a result, to see how much
#   each region adds to its distance.
# - Choose `animals/horse.jpg`, and press **Top only**. Then use only the bottom.
# - Watch the *second* bar. Which is better, the centre alone or the borders alone? Can you find
#   weights that beat **Equal**?
# - Change the collection to `produce`, and try the centre and the borders again.

# %%
lesson.weight_explorer(photos)

# %% tags=["verify"]
from cbirlib.teaching import load_built_in

presets = lesson.widgets.PRESETS


def search(name, weights):
    searcher = lesson.widgets.get_region_searcher(starter_photos())
    return searcher.panels(starter_photos().find(name), 10, weights)[1]


def score(collection, preset):
    searcher = lesson.widgets.get_region_searcher(load_built_in(collection))
    return searcher.compute_precision(10, presets[preset])


assert np.isin(search("duck", presets["Borders only"]).labels, ["galaxies", "nebulae"]).sum() > 7
assert (search("duck", presets["Centre only"]).labels == "fish").sum() > 7
assert (search("horse", presets["Top only"]).labels == "monuments").sum() > 7
assert search("horse", (0, 0, 1, 0, 0)).names[0] == "animals/cow.jpg"
assert score("starter", "Equal") > score("starter", "Borders only")

# %% [markdown]
# By its black borders, the duck belongs in outer space. By its centre, where white and black blend to
# a muddy grey, it is a fish. The horses' sky finds monuments, and their grass finds a cow. The weights
# decide what "similar" means.
#
# Over all the starter photos, the centre alone scores 0.43{{= score("starter", "Centre only") }} and the borders alone 0.49{{= score("starter", "Borders only") }}. Hardly what
# you would expect if the middle were what matters most! The borders do have four means to the centre's
# one. Yet the thin top strip alone scores 0.42{{= score("starter", "Top only") }}, almost as much as the centre. In `produce` it is the
# other way round: 0.56{{= score("produce", "Centre only") }} for the centre, and 0.37{{= score("produce", "Borders only") }} for the borders.

# %%
lesson.ask("background")

# %% [markdown]
# Now measure the paper's choice. A weight can also go into the descriptor, since
# $|w\,a - w\,b| = w\,|a - b|$ for a weight that is not negative. That is how the paper does it, and it
# lets us use plain L1.


# %%
def make_weighted_method(weights):
    def describe(image):
        means = regions.mean_colours(image, space="ycbcr")
        return (np.array(weights)[:, None] * means).ravel()  # each row times its own weight

    return cbir.make_method(describe, distance="l1")


methods = {
    "equal weights": make_weighted_method([1, 1, 1, 1, 1]),
    "by area": make_weighted_method(regions.area_coefficients()),
    "centre only": make_weighted_method([0, 0, 0, 0, 1]),
}
comparison = compare_methods(methods, photos=photos, measure="P@10")  # precision at 10
comparison

# %% tags=["verify"]
by_area, centre = ({n: each[k] for n, each in comparison.gains.items()} for k in list(methods)[1:])
assert by_area["produce"].low > 0 and centre["produce"].low > 0
for name in "starter", "clothing":
    assert by_area[name].mean < 0 < by_area[name].high and centre[name].high < 0
corel_moments = evaluate_on("corel1k", "moments")
means = np.stack(lesson.widgets.get_region_searcher(corel_moments.photos).index.features)
by_region = np.array([np.abs(each[:, None] - each).sum(axis=2) for each in means])
corel_equal, corel_by_area = (
    cbir.evaluate_distances(corel_moments.photos, np.tensordot(weights, by_region, 1))
    for weights in (np.ones(5), regions.area_coefficients())
)
corel_gain = corel_by_area.gain_over(corel_equal, "P@10")

# %% [markdown]
# Each panel is one collection, and its title gives the precision at 10 (P@10) with equal weights.
# That is our **baseline**, the method to beat. Each dot is a **gain**: another method's precision,
# minus the baseline's.
#
# A gain is a mean over queries, and other queries would have given a slightly different one. The line
# through the dot is its **interval**, and shows how far it could move by such luck. Lesson 06 shows how
# to make one. For now, you only need to read it:
#
# | The interval is | The method is |
# |---|---|
# | wholly right of 0 | better than the baseline |
# | wholly left of 0 | worse |
# | across 0, and drawn in grey | too close to call |
#
# On `produce`, the paper's coefficients gain 0.09{{= by_area["produce"].mean }}, and the centre alone gains 0.11{{= centre["produce"].mean }}. On `starter` the
# centre alone *loses* 0.09{{= -centre["starter"].mean }}. The coefficients seem to hurt there and on `clothing` too, but both
# intervals just reach 0. On Corel-1K, the 1,000 photos that both papers use, we measured a gain of
# 0.010{{= corel_gain.mean }} for them, with an interval from 0.001{{= corel_gain.low }} to 0.018{{= corel_gain.high }}. Why might the collections differ? Think
# before you unfold.
#
# <details><summary>A likely reason</summary>
#
# Equal weights favour the borders, which get four fifths of the say for under half of the pixels. That
# suits the starter photos, where a black or white background often gives the class away. In `produce`
# the fruit fills the middle, and the borders show crates and the next fruit along. Weights are a guess
# about the photos, so measure them on the kind that you mean to search.
#
# </details>

# %% [markdown]
# This is not yet a test of the paper, which describes each region by much more than its mean. You
# will build that in the next lesson.
#
# ## Going further
#
# This part is outside the lesson's 55 minutes.
#
# ### Colour moments
#
# These three patches have the same mean. Two more numbers tell them apart.

# %%
lesson.same_mean()

# %% [markdown]
# The **standard deviation** says how far the pixels stray from their mean $\mu$. The **skew** says to which
# side: it is positive if a few pixels are far above the mean, and negative if a few are far below. With
# the mean, these are the first three **moments**.
#
# $$\text{deviation} = \sqrt{\text{mean of } (x - \mu)^2} \qquad \text{skew} = \sqrt[3]{\text{mean of } (x - \mu)^3}$$
#
# The roots bring both back to the units of the pixels, so that L1 can add all three. Stricker and
# Dimai described each of their regions in this way. The library's `"moments"` follows them, with
# 5 regions × 3 moments × 3 channels of Lab. Their regions overlapped a little, and ours do not.

# %%
index = cbir.build_index(starter_photos(), "moments")
print(index, f"\nPrecision at 10: {cbir.evaluate(index).precision(10):.3f}")
show_source(regions.colour_moments)

# %% tags=["verify"]
assert 0 < cbir.evaluate(index).precision(10) - score("starter", "Equal") < 0.05

# %% [markdown]
# On the starter photos that is a little above the 0.52{{= score("starter", "Equal") }} of our five means. On Corel-1K it is far
# above, at 0.68{{= corel_moments.precision(10) }} against 0.56{{= corel_equal.precision(10) }}.
# The colour space and the partition have changed too, so the moments may not deserve all the credit.
# Still, that is far more than the area coefficients gained there.
#
# ### Exercise 5 (stretch): rings
#
# Turn a photo upside down, and the pinwheel's top becomes its bottom. A partition into rings, like a
# set of picture frames one inside another, would not notice. The library has none, so write it.
#
# A pixel's *depth* is its number of steps from the nearest edge, so the outermost pixels have depth 0.
# Ring 0 holds the first `thickness` depths, ring 1 the next `thickness`, and so on. The last ring,
# number `count - 1`, takes all that is left. `rings(5, 6, 1, 3)` is
#
# ```text
# 0 0 0 0 0 0
# 0 1 1 1 1 0
# 0 1 2 2 1 0
# 0 1 1 1 1 0
# 0 0 0 0 0 0
# ```
#
# <details><summary>Hint 1</summary>
#
# `y, x = np.indices((height, width))` gives each pixel's row and column. It is `y` steps from the top.
# How many from the bottom?
#
# </details>
# <details><summary>Hint 2</summary>
#
# `np.minimum` compares two arrays, pixel by pixel. Use it to find the nearest edge, and once more, after
# `//`, to cap the ring's number.
#
# </details>


# %%
def rings(height, width, thickness, count):
    """A region map of `count` rings, numbered from the outside in."""
    # BEGIN SOLUTION
    y, x = np.indices((height, width))
    depth = np.minimum(np.minimum(y, height - 1 - y), np.minimum(x, width - 1 - x))
    return np.minimum(depth // thickness, count - 1)
    # END SOLUTION


lesson.check(rings)

# %% [markdown]
# ## Key points
#
# - A region map gives each pixel a region. Describing each region tells a search roughly where things are.
# - An area coefficient is a region's share of the photo. It gives every pixel an equal say.
# - The pinwheel, the border of 1/8 and coefficients from the geometry are our choices, not the paper's.
# - Only the ratios of the weights matter, and the best ones depend on the photos.
# - A gain whose interval includes 0 is too close to call.
# - An engine may be matching the background, and not the subject.
#
# **Further reading.** Bhandi and Sumithra Devi, "Content Based Image Retrieval using Colour Histogram
# Area Co-efficients", sections I and II. Stricker and Dimai, "Color Indexing with Weak Spatial
# Constraints" (1996).
#
# ## What a mean cannot keep
#
# One last photo: a bright orange clownfish, nearly all of it inside the centre region.

# %%
lesson.five_colours("fish9")

# %% [markdown]
# Where is the orange? The mean has blended the fish and its blue-green anemone into a dull green, with
# no trace of the fish. Smaller regions would save the orange, but only until the fish swam into the next
# one. [Lesson 03](03_colour_histograms.ipynb) stops averaging colours, and counts them.
