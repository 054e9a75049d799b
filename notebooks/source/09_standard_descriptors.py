# %% [markdown]
# # 09 · Standard descriptors
#
# **How much of a photo fits in eight bytes?** A byte is 8 bits and holds one letter, so that is
# the room taken by the word "sheepdog". Run this cell, and try to match each blur to its photo.

# %%
import numpy as np

import cbirlib as cbir
from cbirlib import descriptors
from cbirlib.teaching import Picture, show, show_source, starter_photo, starter_photos
from cbirlib.teaching.lessons import lesson09 as lesson

photos = cbir.load_collection()
lesson.eight_bytes()

# %% [markdown]
# A is the goldfish, B the horses, C the sheep and D the galaxy. Each blur was drawn from eight
# bytes and nothing else. The five-region histogram of lesson 03 takes 5,760.
#
# Those bytes are a **colour layout descriptor**, or CLD. Like the edge histogram, it comes from
# **MPEG-7**, a standard that fixes every step of a descriptor so that one program can read
# another's. A new method has to prove itself against such well-known rivals. You will meet eight of
# them, and the ideas inside them, and then put lesson 08's method to that test.
#
# **You will learn to**
#
# 1. keep a photo's layout in a few numbers, by writing it as waves;
# 2. describe texture, by comparing each pixel with its neighbours;
# 3. store a histogram in a tenth of the room, and weigh size against precision.
#
# **You need** YCbCr ([lesson 01](01_colour_spaces.ipynb)), histograms
# ([lesson 03](03_colour_histograms.ipynb)), mAP and intervals ([lesson 06](06_evaluation.ipynb))
# and colour fused with edges ([lesson 08](08_fusion.ipynb)). **It takes** about 60 minutes.
#
# ## 1. Layout as waves
#
# CLD first shrinks the photo to a thumbnail of 8 × 8 cells, in Y, Cb and Cr. That is still 192
# numbers, and neighbouring cells mostly repeat each other. "Light on the left, dark on the right"
# says nearly as much, far more briefly.
#
# To say that in numbers, start with one row of four cells: 8, 8, 2, 2. Any such row can be built by
# adding up the right **amounts** of four fixed waves.

# %%
lesson.adding_waves()

# %% [markdown]
# The upper charts are the waves. In the lower ones, the grey bars are our row, and the orange line
# is the total so far. Wave 0 is flat, and gives the mean. Wave 1 tilts it, and the line is already
# close. The faster waves only mend details, so we can throw them away.
#
# To find a wave's amount, multiply it by the row, cell by cell, and add up:
#
# | Wave | Its four heights | Working | Amount |
# |---|---|---|---|
# | 0 | 0.5, 0.5, 0.5, 0.5 | 4 + 4 + 1 + 1 | 10 |
# | 1 | 0.65, 0.27, −0.27, −0.65 | 5.2 + 2.16 − 0.54 − 1.3 | 5.5 |
# | 2 | 0.5, −0.5, −0.5, 0.5 | 4 − 4 − 1 + 1 | 0 |
#
# The heights come from a cosine. For a row $x$ of $n$ cells, with $i$ and $k$ both counted from 0,
# the amount of wave $k$ is
#
# $$c_k = s_k \sum_{i=0}^{n-1} x_i \cos\frac{\pi\, k\, (i + 0.5)}{n}$$
#
# The scale $s_k$ is $\sqrt{1/n}$ for wave 0, and $\sqrt{2/n}$ for all the others. This is the
# **discrete cosine transform**, or DCT. Papers call the waves its **basis functions**, and their
# amounts its **coefficients**. Slow waves are **low frequencies**, and the flat wave's amount is the
# **DC coefficient**.
#
# ### Exercise 1 (warm-up): the amount of each wave
#
# Write `wave_amounts`. It gets a flat array of $n$ values, and returns $c_0$ to $c_{n-1}$.
#
# <details><summary>Hint 1</summary>
#
# Loop over `k` in `range(n)`. With `i = np.arange(n)`, one call of `np.cos` gives the whole wave.
#
# </details>
# <details><summary>Hint 2</summary>
#
# `(row * wave).sum()` is the sum in the formula. Multiply it by the scale, which differs when
# `k == 0`.
#
# </details>


# %%
def wave_amounts(row):
    """How much of each cosine wave, from the slowest to the fastest, is in `row`."""
    # BEGIN SOLUTION
    n = len(row)
    amounts = np.zeros(n)
    for k in range(n):
        wave = np.cos(np.pi * k * (np.arange(n) + 0.5) / n)
        amounts[k] = np.sqrt((2 if k else 1) / n) * (row * wave).sum()
    return amounts
    # END SOLUTION


lesson.check(wave_amounts)

# %% [markdown]
# For a thumbnail, do that to every row, and then to every column of the result. You get the amounts
# of 64 waves that ripple across, downwards, or both. CLD lists them from slow to fast.

# %%
lesson.first_waves()

# %% [markdown]
# These are the first ten. Wave 1 measures left against right, and wave 2 top against bottom. CLD
# keeps the first few of each channel (`luma` of Y, and `chroma` each of Cb and Cr), and rounds each
# amount to a small whole number.

# %%
horses = starter_photo("horse")
print(descriptors.colour_layout(horses, luma=6, chroma=3))
show_source(descriptors.colour_layout, descriptors.cld.layout_waves)

# %% [markdown]
# These are the eight bytes behind blur B: six numbers for Y, three for Cb and three for Cr. Each
# channel's first number is its mean, and takes 6 bits. The other nine take 5 bits each, which makes
# 63 bits. For those nine, 16 stands for an amount of 0. So the third number, well above 16, says
# that the top of this photo is lighter than the bottom.
#
# Two layouts are compared by a weighted L2 distance in each channel. **Predict:** how many of the
# 64 waves does a search need? Then try, in `starter`:
#
# - Start at 1 wave. What is left of the photo?
# - Step up to 64. Watch the picture sharpen, and watch the *second* bar.
# - Go back to 6, and choose `galaxies/m104.jpg`, then a few fish. Which class has a layout?

# %%
lesson.waves_explorer(photos)

# %% tags=["verify"]
from cbirlib.teaching.lessons.lesson09 import widgets

starter, corel = starter_photos(), evaluate_on("corel1k", "hsv").photos
layout = {n: widgets.get_layout_searcher(starter, n).report for n in (1, 6, 64)}
corel_layout = {n: widgets.get_layout_searcher(corel, n).report for n in (1, 6, 64)}
fall = layout[6].gain_over(layout[64], "P@10")
by_class = layout[6].per_class("P@10")["P@10"]
assert by_class["galaxies"] > 2 * by_class["fish"]

# %% [markdown]
# One wave is just the mean colour. On the starter photos, mean precision rises from
# 0.47{{= layout[1].precision(10) }} to 0.50{{= layout[6].precision(10) }} at 6 waves, and is back at
# 0.47{{= layout[64].precision(10) }} with all 64: a fall whose 95% interval runs from
# 0.015{{= fall.low }} to 0.043{{= fall.high }}. On Corel-1K we measured
# 0.50{{= corel_layout[1].precision(10) }} with one wave, 0.60{{= corel_layout[6].precision(10) }} with
# six and still 0.60{{= corel_layout[64].precision(10) }} with all.
#
# **A better picture is not a better search.** The slow waves hold what a class shares, such as sky
# above ground, or a glow in the middle of the dark. The fast ones hold where this very windmill
# happens to stand. Fish swim over all kinds of ground, so layout finds them far less well than it
# finds galaxies.

# %%
lesson.ask("mirror")

# %% [markdown]
# ## 2. Texture as tiny patterns
#
# CLD throws all the fine detail away. Our second idea keeps nothing else. We have adjusted these
# four patches to have exactly the same histogram.

# %%
lesson.same_greys()

# %% [markdown]
# You can still tell them apart, by their **texture**: how the brightness changes from each pixel to
# the next. A **local binary pattern**, or LBP, records that with eight questions. Is each neighbour
# of this pixel at least as bright as the pixel itself?

# %%
lesson.one_pattern()

# %% [markdown]
# The centre is 50. The three neighbours above it pass, and so does the equal one on its right. Going
# clockwise from the top left, the neighbours are worth 1, 2, 4 and so on up to 128. Add up those
# that pass, and you have the pixel's **code**: 1 + 2 + 4 + 8 = 15. With $g_b$ for the brightness of
# neighbour $b$, and brackets $[\;]$ that are 1 when true and 0 when false,
#
# $$\text{code} = \sum_{b=0}^{7} 2^b \, [\, g_b \ge g_\text{centre} \,]$$
#
# Each of the 256 patterns has a code of its own. The descriptor is the histogram of those codes.
#
# ### Exercise 2: every pixel's code
#
# Write `pattern_codes`. `grey` is a `uint8` array of shape (height, width). Pixels on the border
# lack some neighbours, so leave them out and return an array of shape (height − 2, width − 2).
#
# <details><summary>Hint 1</summary>
#
# Loop over the eight neighbours, not over the pixels. `grey[1:-1, 1:-1]` holds all the centres.
# `grey[:-2, :-2]` has the same shape, and holds all their top-left neighbours.
#
# </details>
# <details><summary>Hint 2</summary>
#
# For a step of `down` and `across`, the neighbours are
# `grey[1 + down : height - 1 + down, 1 + across : width - 1 + across]`. Start from an array of
# zeros, and let `enumerate(steps)` give you each `b`.
#
# </details>


# %%
def pattern_codes(grey):
    """The LBP code of each pixel that has eight neighbours."""
    # Steps down and across, clockwise from the top left.
    steps = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)]
    # BEGIN SOLUTION
    height, width = grey.shape
    centres = grey[1:-1, 1:-1]
    codes = np.zeros(centres.shape, dtype=int)
    for b, (down, across) in enumerate(steps):
        neighbours = grey[1 + down : height - 1 + down, 1 + across : width - 1 + across]
        codes += 2**b * (neighbours >= centres)
    return codes
    # END SOLUTION


lesson.check(pattern_codes)

# %% [markdown]
# Nine pixels can hold a hedgehog's spine, but not a column. So the library counts the codes three
# times: at full, half and quarter size. Two such histograms are compared by chi-squared.

# %%
print(descriptors.lbp_histogram(horses).shape)
show_source(descriptors.lbp_histogram, descriptors.lbp.lbp_codes)

# %% [markdown]
# Below, white dots mark the pixels that have one code. **Predict** where on the temple each pattern
# will be found, and which histogram, HSV or LBP, will change more when you dim the light. Then try,
# with `monuments/parthenon.jpg` in `starter`:
#
# - Go through the four patterns. Which one takes the sky?
# - Turn the light down to 50%, and compare the two bars.
# - Go on to 5%, with "no neighbour darker". Why does the white spread?

# %%
lesson.pattern_explorer(photos)

# %% tags=["verify"]
from cbirlib import distances, histograms

temple = starter_photo("parthenon")
hsv_moved, lbp_moved = (
    distances.l1(describe(temple), describe(widgets.dim_image(temple, 50))) / 2
    for describe in (histograms.hsv_histogram, descriptors.lbp_histogram)
)

# %% [markdown]
# "Brighter to the right" traces the columns, and "brighter above" the steps at their feet. The sky
# has code 255, because in a flat patch every neighbour is equal.
#
# At half the light, 82%{{= hsv_moved }} of the HSV histogram has moved to other bins, but only
# 9%{{= lbp_moved }} of the LBP
# histogram. A code asks *which* pixel is brighter, never by how much, and dimming keeps that order.
# What moves at all comes from rounding: at 5% only 14{{= len(np.unique(widgets.dim_image(temple, 5))) }} greys are left, so different neighbours
# become equal ones.

# %%
lesson.ask("light")

# %% [markdown]
# ## 3. Fewer bits for each number
#
# An index stores each share as a float of 32 bits, which gives seven digits. No search needs to know
# that a photo is 2.718282% orange. With 3 bits we can count from 0 to 7, so we could choose eight
# **levels** and store only which is nearest. That is **quantisation**, as in lesson 03, but of the
# shares and not of the pixels. Where should the levels go?

# %%
lesson.two_rulers()

# %% [markdown]
# Each dot is one bin of a photo's HSV histogram. Each blue line is a ruler with eight levels. It
# has to be long, because the bison's meadow puts nearly a third of its photo in one bin. But nearly
# all the dots huddle near 0, where even levels have little to offer. Crowded levels are where the
# dots are. The two rulers are called a **uniform** and a **non-uniform quantiser**.
#
# Here is the rounding by hand, with 2 bits and the four levels 0, 0.03, 0.15 and 0.4.
#
# | Share | Gap to each level | Code |
# |---|---|---|
# | 0.002 | **0.002**, 0.028, 0.148, 0.398 | 0 |
# | 0.02 | 0.02, **0.01**, 0.13, 0.38 | 1 |
# | 0.11 | 0.11, 0.08, **0.04**, 0.29 | 2 |
#
# The code is the position $j$ of the level $L_j$ with the smallest gap:
#
# $$\text{code}(x) = \arg\min_j \, \lvert x - L_j \rvert$$
#
# ### Exercise 3: the nearest level
#
# Write `nearest_codes`. `shares` and `levels` are flat arrays, and the levels rise. Return one code
# for each share. A share exactly half way between two levels takes the lower one.
#
# <details><summary>Hint 1</summary>
#
# `shares[:, None] - levels` is a table like the one above, with a row for each share.
#
# </details>
# <details><summary>Hint 2</summary>
#
# `argmin` gives the position of the smallest value along an axis. On a tie, it gives the first.
#
# </details>


# %%
def nearest_codes(shares, levels):
    """The position in `levels` of the nearest level to each share."""
    # BEGIN SOLUTION
    return np.abs(shares[:, None] - levels).argmin(axis=1)
    # END SOLUTION


lesson.check(nearest_codes)

# %% [markdown]
# A descriptor called CEDD ends with this step, which packs its 144 shares into 54 bytes. Here are
# six of them, before and after.

# %%
print(descriptors.cedd_histogram(horses, quantised=False)[15:21].round(3))
print(descriptors.cedd_histogram(horses)[15:21].astype(int))
show_source(descriptors.shared.nearest_levels)

# %% [markdown]
# What does such rounding cost? Let us try it on the HSV histogram. On the right below, a colour
# turns white if its share has been rounded to 0. **Predict** how few bits will keep precision
# within 0.02 of the unrounded score. Then try, in `starter`:
#
# - At 3 bits, switch from even levels to crowded ones.
# - For each kind of level, find the fewest bits that are good enough.
# - Can either kind survive on 1 bit?

# %%
lesson.bits_explorer(photos)


# %% tags=["verify"]
def compute_precision(collection, bits, spacing):
    return widgets.get_quantised_searcher(collection, bits, spacing).compute_precision(10)


crowded = compute_precision(starter, 3, "crowded near 0")
assert compute_precision(starter, 5, "even") < crowded < compute_precision(starter, 6, "even")

# %% [markdown]
# With 3 bits, even levels wipe out nearly every colour, and precision on the starter photos falls
# from 0.50{{= evaluate_on("starter", "hsv", distance="l1").precision(10) }} to
# 0.41{{= compute_precision(starter, 3, "even") }}. Crowded levels hold it at 0.49{{= crowded }}, in less
# than a tenth of the room. Even levels need 6 bits to do as well. Corel-1K agrees: we measured
# 0.72{{= evaluate_on("corel1k", "hsv", distance="l1").precision(10) }} unrounded,
# 0.50{{= compute_precision(corel, 3, "even") }} with even levels and
# 0.69{{= compute_precision(corel, 3, "crowded near 0") }} with crowded ones.
# At 1 bit the two rulers are the same, just 0 and 0.4, and both fail.

# %%
lesson.ask("levels")

# %% [markdown]
# ## The contest
#
# You now know most of the parts from which the standard descriptors are built. The first two
# below are from MPEG-7, and the rest are standard by habit. There is no need to learn this table.
#
# | Method | Name | What it keeps |
# |---|---|---|
# | `cld` | colour layout | the slow waves of a thumbnail: 21 of Y, and 6 each of Cb and Cr, in 21 bytes |
# | `scd` | scalable colour | an HSV histogram, on crowded levels |
# | `cedd` | colour and edge directivity | a joint histogram of 24 colour names and 6 kinds of edge, at 3 bits a bin |
# | `fcth` | fuzzy colour and texture | the same colour names with 8 kinds of texture, at 3 bits a bin |
# | `jcd` | joint composite | CEDD and FCTH merged |
# | `correlogram` | auto colour correlogram | whether each colour comes in patches or in specks |
# | `tamura` | Tamura's features | coarseness, contrast and the directions of edges |
# | `lbp` | local binary patterns | a histogram of tiny patterns |
#
# **Predict** which two are blind to colour. Then try, in `starter`:
#
# - Go through all eight. For each, find what the results that are *not* relevant share with the query.
# - Choose `galaxies/m104.jpg`, and compare `cld` with `scd`. Then do so for `tools/hammer8.jpg`.
# - Compare the mean precision of `scd` and `lbp` in `produce`, and then in `clothing`.

# %%
lesson.tour_explorer(photos)


# %% tags=["verify"]
def count_relevant(name, method):
    return 10 * evaluate_on("starter", method).scores("P@10")[starter.find(name)]


for name, better, worse in ("produce", "scd", "lbp"), ("clothing", "lbp", "scd"):
    assert evaluate_on(name, better).gain_over(evaluate_on(name, worse), "P@10").low > 0

# %% [markdown]
# Tamura and LBP see only greys, so they bring back photos of any colour. The galaxy gets
# 9{{= count_relevant("m104", "cld") }} relevant results with `cld` and 2{{= count_relevant("m104", "scd") }}
# with `scd`, to which it is just a lot of black. For the hammer on its white ground, `scd` gets all
# 10{{= count_relevant("hammer8", "scd") }} and `cld` 8{{= count_relevant("hammer8", "cld") }}. Each
# descriptor has its own idea of "similar". As in lesson 08, colour wins on `produce`
# (0.62{{= evaluate_on("produce", "scd").precision(10) }} against
# 0.36{{= evaluate_on("produce", "lbp").precision(10) }}) and loses on `clothing`
# (0.14{{= evaluate_on("clothing", "scd").precision(10) }} against
# 0.19{{= evaluate_on("clothing", "lbp").precision(10) }}).
#
# Now let every starter photo be the query, and let our own two methods take part. **Predict:** will the
# largest descriptor win?

# %%
standards = ["cld", "scd", "cedd", "fcth", "jcd", "correlogram", "tamura", "lbp"]
names = [*standards, "ycbcr+ehd", "area-all"]
reports = {name: cbir.evaluate(cbir.build_index(starter_photos(), name)) for name in names}
lesson.size_against_score(reports)

# %% [markdown]
# The sizes grow from top to bottom, and the scores do not follow. The orange squares are the
# methods of our two papers. On the starter photos, CLD's 21 bytes do as well as the 5,760 of
# `area-all`. (The sizes flatter the small ones: we store the others as floats, and you
# have just seen how to shrink those.)
#
# To tell close rivals apart we need the paired comparison of lesson 06. Here are the three that
# mix colour with texture, each against lesson 08's method.

# %%
rivals = [reports[name] for name in ("ycbcr+ehd", "cedd", "fcth", "jcd")]
show(cbir.compare(*rivals, measures=("mAP",)))

# %% tags=["verify"]
from cbirlib.retrieval.building import build_indexes

for a, b in [("cld", "area-all"), *((name, "ycbcr+ehd") for name in ("cedd", "fcth", "jcd"))]:
    assert reports[a].gain_over(reports[b]).low < 0 < reports[a].gain_over(reports[b]).high
assert reports["cld"].gain_over(reports["scd"]).low > 0
on_corel = dict(zip(names, map(cbir.evaluate, build_indexes(corel, names)), strict=True))
assert all(on_corel["ycbcr+ehd"].gain_over(on_corel[name]).low > 0 for name in standards)

# %% [markdown]
# On the starter photos every one of those intervals holds 0: the contest is a draw. On Corel-1K it
# is not. This is the mAP that we measured there:
#
# | `ycbcr+ehd` | `area-all` | `scd` | `jcd` | `fcth` | `cedd` | `correlogram` | `lbp` | `cld` | `tamura` |
# |---|---|---|---|---|---|---|---|---|---|
# | 0.54{{= on_corel["ycbcr+ehd"].score("mAP") }} | 0.53{{= on_corel["area-all"].score("mAP") }} | 0.51{{= on_corel["scd"].score("mAP") }} | 0.51{{= on_corel["jcd"].score("mAP") }} | 0.50{{= on_corel["fcth"].score("mAP") }} | 0.49{{= on_corel["cedd"].score("mAP") }} | 0.48{{= on_corel["correlogram"].score("mAP") }} | 0.46{{= on_corel["lbp"].score("mAP") }} | 0.44{{= on_corel["cld"].score("mAP") }} | 0.33{{= on_corel["tamura"].score("mAP") }} |
#
# Lesson 08's method beats all eight standards, each with an interval clear of 0. And `scd`, well
# behind `cld` here, is well ahead of it there. Why might the collections disagree?
#
# <details><summary>Two likely reasons</summary>
#
# A fifth of the starter photos are galaxies and nebulae, whose fixed layout suits CLD. Corel-1K has
# classes, such as food and buses, that keep their colours more than their layouts. It also has five
# times the queries, so its intervals are narrower, and a small gain can show.
#
# </details>

# %%
lesson.ask("choose")

# %% [markdown]
# ## Going further
#
# This part is outside the lesson's 60 minutes.
#
# ### Fuzzy colours
#
# Is a hue of 42° orange or yellow? CEDD and FCTH answer "some of each". Their colour bins are
# **fuzzy**: a colour belongs to each of 24 names to some degree, much as in the soft histogram of
# lesson 03. **Predict** where the name stops being shared, then try:
#
# - Slide the hue from 30 to 55.
# - Lower the value to 0, and then, with the value back at 100%, the saturation.

# %%
lesson.fuzzy_explorer()

# %% [markdown]
# Orange gives way to yellow from about 35° to 50°, with no jump. Near black and near white, the names
# of the hues fade out altogether. That is wise: as lesson 01 showed, hue is mostly noise there.
#
# CEDD, FCTH and JCD come with their own distance, named after Tanimoto. Scale both descriptors to
# sum to 1. With $a \cdot b$ for the sum of their products, bin by bin, it is
#
# $$100 \left(1 - \frac{a \cdot b}{a \cdot a + b \cdot b - a \cdot b}\right)$$
#
# That is 0 for the same histogram, and 100 for two with no bin in common.
#
# ### Patches or specks
#
# The **correlogram** asks one question about each colour: if I stand on it and look a few pixels
# away, what is the chance that I see it again? These two pictures are both half black and half
# pale grey. We print that chance for black, at 1, 3, 5 and 7 pixels.

# %%
halves = np.tile([0.0] * 50 + [0.9] * 50, (100, 1))
specks = np.random.default_rng(0).permutation(halves.ravel()).reshape(100, 100)
print("halves", descriptors.auto_correlogram(halves)[:4].round(2))
print("specks", descriptors.auto_correlogram(specks)[:4].round(2))
show([Picture(halves, "halves", 200), Picture(specks, "specks", 200)])

# %% [markdown]
# Inside a large patch, a match is nearly certain. Among specks it is the toss of a coin. A
# histogram could not tell these two pictures apart, and yet the correlogram never says *where* the
# black is.
#
# ### Exercise 4 (stretch): patterns that survive a turn
#
# Turn a photo a quarter turn, and each pixel's ring of neighbours moves round by two places. Our
# code 15, or `00001111` in binary, becomes `00111100`, which is 60. The texture is the same, but it
# is counted in another bin.
#
# There is a neat cure. Rotate the eight bits of a code one place at a time, so that the bit that
# falls off one end comes back in at the other. Of the eight numbers that you get, the code itself
# included, keep the smallest. Then 15, 60 and 195 (`11000011`) all become 15. These are the
# **rotation-invariant** patterns.
#
# The library does not do this. Write it for an integer array of codes, of any shape.
#
# <details><summary>Hint 1</summary>
#
# Doubling a code moves its bits one place to the left. `% 256` drops the bit that fell off, and
# `code // 128` tells you what that bit was.
#
# </details>
# <details><summary>Hint 2</summary>
#
# Keep two arrays: the codes as turned so far, and the smallest seen so far. Turn the first seven
# times, and update the second with `np.minimum`.
#
# </details>


# %%
def turn_proof_codes(codes):
    """The smallest number that rotating each code's eight bits can give."""
    # BEGIN SOLUTION
    smallest = turned = codes
    for _ in range(7):
        turned = turned * 2 % 256 + turned // 128
        smallest = np.minimum(smallest, turned)
    return smallest
    # END SOLUTION


lesson.check(turn_proof_codes)

# %% [markdown]
# ## Key points
#
# - A few slow waves hold a photo's layout. The fast ones improve the picture, and not the search.
# - LBP counts which neighbours are brighter, so it sees texture and hardly minds the light.
# - Three bits a bin can be nearly enough, if the levels are where the values are.
# - Size does not predict precision, and the order of the methods depends on the photos.
#
# **Further reading.** Manjunath, Ohm, Vasudevan and Yamada, "Color and Texture Descriptors" (2001),
# presents MPEG-7's. Ojala, Pietikäinen and Mäenpää, "Multiresolution Gray-Scale and Rotation
# Invariant Texture Classification with Local Binary Patterns" (2002), takes exercise 4 much
# further. Chatzichristofis and Boutalis, "CEDD: Color and Edge Directivity Descriptor" (2008), has
# the fuzzy colours.
#
# ## The easiest search of all
#
# Lesson 08's method has held its own against the standards. So give it a query that cannot go
# wrong: a photo that is in the collection, only lying on its side.

# %%
index = cbir.build_index(starter_photos(), "ycbcr+ehd")
turned = np.rot90(starter_photo("parthenon"))
index.search(turned, n=5)

# %% [markdown]
# The temple is not among them. It has rank
# 25{{= index.search(turned, 192).names.index("monuments/parthenon.jpg") + 1 }}, behind two dozen photos of other things. Every score
# so far came from upright, whole, well-lit queries. [Lesson 10](10_robustness.ipynb) turns, crops
# and darkens them, and measures which descriptors break.
