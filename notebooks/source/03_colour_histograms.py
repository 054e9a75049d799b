# %% [markdown]
# # 03 · Colour histograms
#
# **What colour is a clownfish on a reef?** In lesson 02 you answered questions like that with an
# average. Run this cell to see how well that goes.

# %%
import numpy as np

import cbirlib as cbir
from cbirlib import binning, colour, histograms
from cbirlib.teaching import compare_methods, show_source, starter_photo, starter_photos
from cbirlib.teaching.lessons import lesson03 as lesson

photos = cbir.load_collection()
clownfish = starter_photo("fish9")
lesson.mean_and_histogram(clownfish)

# %% [markdown]
# The mean has lost the orange fish altogether. The bars on the right keep it, because they do not
# blend the colours. They *count* them. A list of such counts is a **histogram**, and it is the
# heart of both papers that this course rebuilds.
#
# **You will learn to**
#
# 1. count one channel into a histogram;
# 2. count three channels together, and choose how finely;
# 3. put back some of what counting forgets: where the colours are.
#
# **You need** L1 distance and precision at N ([lesson 00](00_search_by_example.ipynb)), HSV
# ([lesson 01](01_colour_spaces.ipynb)) and the five regions ([lesson 02](02_regions.ipynb)).
# **It takes** about 60 minutes.
#
# ## 1. Counting one channel
#
# Start with a photo of just eight grey pixels, from 0 (black) to 1 (white). Cut that range into
# four equal pieces, called **bins**, and see where each pixel falls.

# %%
lesson.sorting_pixels()

# %% [markdown]
# Three pixels fall in bin 0, one in bin 1, one in bin 2 and three in bin 3. We divide these counts
# by the number of pixels, so that a large photo and a small one can be compared. The histogram is
# then a list of shares that sum to 1: 3/8, 1/8, 1/8, 3/8. That is called a **normalised histogram**,
# and every histogram in this course is one.
#
# Two of the pixels needed a rule. The one at 0.5 sits exactly on an edge: it goes to the *upper*
# bin. The one at 1.0 has no bin above it: it goes to the *last* bin. With $n$ bins over a range
# from 0 to $\text{top}$, one formula says all of that:
#
# $$\text{bin}(x) = \min\left(\left\lfloor \frac{x \cdot n}{\text{top}} \right\rfloor,\; n - 1\right)$$
#
# The brackets $\lfloor\;\rfloor$ mean "round down". For $x = 0.3$, we get $0.3 \times 4 = 1.2$,
# which rounds down to bin 1. Once you have the bin numbers, NumPy will count them for you:

# %%
numbers = np.array([0, 0, 0, 1, 2, 3, 3, 3])
np.bincount(numbers)

# %% [markdown]
# That is three 0s, one 1, one 2 and three 3s.
#
# ### Exercise 1 (warm-up): one channel
#
# Write `channel_histogram`. It gets an array of any shape, with values from 0 to `top`, and
# returns `n_bins` shares. Run the cell at any time: the last line tries your function and tells
# you what it finds.
#
# <details><summary>Hint 1</summary>
#
# There are four steps: scale, round down, cap at the last bin, count. `np.floor`, `.astype(int)`
# and `np.minimum` do the middle two.
#
# </details>
# <details><summary>Hint 2</summary>
#
# `np.bincount` wants a flat array of whole numbers, so use `.ravel()`. It stops at the largest
# number that it sees, unless you pass `minlength=n_bins`.
#
# </details>


# %%
def channel_histogram(values, n_bins, top):
    """The share of `values` in each of `n_bins` equal bins from 0 to `top`."""
    # BEGIN SOLUTION
    numbers = np.floor(values * n_bins / top).astype(int)
    numbers = np.minimum(numbers, n_bins - 1)
    return np.bincount(numbers.ravel(), minlength=n_bins) / values.size
    # END SOLUTION


lesson.check(channel_histogram)

# %% [markdown]
# NumPy has a ready-made `np.histogram`, with a trap in it. Here it counts a nearly black photo and
# a nearly white one.

# %%
dark, bright = np.array([0.02, 0.03, 0.10]), np.array([0.90, 0.91, 0.98])
print("dark  ", np.histogram(dark, bins=4)[0])
print("bright", np.histogram(bright, bins=4)[0])

# %% [markdown]
# They come out the same! Left to itself, `np.histogram` stretches the bins over the range of each
# input, so "bin 0" means black in one photo and white in the next. A search compares histograms bin
# by bin, so **the edges must be the same for every photo**. That is what `top` is for, and
# `np.histogram` needs `range=(0, top)` to do the same.

# %%
lesson.ask("size")

# %% [markdown]
# ## 2. Counting three channels together
#
# A colour has three channels. Could we just make three histograms? Think of a flag that is half
# bright red and half dark blue, and another that is half dark red and half bright blue. They have
# the same hues and the same values, so their three histograms would match. What differs is which
# hue goes *with* which value.
#
# So we cut all three channels at once, and give each combination a bin of its own. With 4 bins of
# hue, 3 of saturation and 2 of value, there are 4 × 3 × 2 = 24. Counting these makes a
# **joint histogram**.

# %%
lesson.bin_grid()

# %% [markdown]
# Each patch is one bin, painted in the colour at its middle. The numbers run like the digits of a
# mileage counter: value turns fastest, then saturation, then hue.
#
# Take a pixel of sky with hue 200°, saturation 0.5 and value 0.9.
#
# | Channel | Working | Bin |
# |---|---|---|
# | hue | 200 × 4 / 360 = 2.2 | $h = 2$ |
# | saturation | 0.5 × 3 = 1.5 | $s = 1$ |
# | value | 0.9 × 2 = 1.8 | $v = 1$ |
#
# To reach it, skip 2 whole hue blocks of 6 bins, then 1 row of 2 bins, then 1 more bin:
# 12 + 2 + 1 = 15. Find patch 15 above. Is it a fair stand-in for sky? In general, with $n_s$
# saturation bins and $n_v$ value bins,
#
# $$\text{bin number} = (h \cdot n_s + s) \cdot n_v + v$$
#
# Every pixel now has one number, and you already know how to count those.
#
# ### Exercise 2: a colour histogram
#
# Write `joint_histogram`. `hsv` has shape (height, width, 3), with hue from 0 to 360 and the other
# two from 0 to 1. `bins` is a tuple such as `(4, 3, 2)`. Return a flat array of shares.
#
# <details><summary>Hint 1</summary>
#
# Unpack with `n_h, n_s, n_v = bins`. Then use the formula of section 1 three times, on
# `hsv[..., 0]`, `hsv[..., 1]` and `hsv[..., 2]`. Only hue has a `top` of 360.
#
# </details>
# <details><summary>Hint 2</summary>
#
# Cap each channel's bin *before* you combine the three. Then count with
# `minlength=n_h * n_s * n_v`.
#
# </details>


# %%
def joint_histogram(hsv, bins):
    """The share of the pixels in each of bins[0] * bins[1] * bins[2] colour bins."""
    # BEGIN SOLUTION
    n_h, n_s, n_v = bins
    h = np.minimum((hsv[..., 0] * n_h / 360).astype(int), n_h - 1)
    s = np.minimum((hsv[..., 1] * n_s).astype(int), n_s - 1)
    v = np.minimum((hsv[..., 2] * n_v).astype(int), n_v - 1)
    numbers = (h * n_s + s) * n_v + v
    return np.bincount(numbers.ravel(), minlength=n_h * n_s * n_v) / numbers.size
    # END SOLUTION


lesson.check(joint_histogram)

# %% [markdown]
# The library's version starts from RGB. It uses 8 × 12 × 3 bins, as Bhandi and Sumithra Devi do in
# the first of our two papers.

# %%
histogram = histograms.hsv_histogram(clownfish)
print(f"{histogram.size} bins, {np.count_nonzero(histogram)} in use, sum {histogram.sum():.1f}")
show_source(histograms.colour_histogram, binning.colour_bins)

# %% [markdown]
# Nearly 150,000{{~ clownfish.size }} numbers have become 288{{= histogram.size }}. What did that cost? You can look: repaint every
# pixel in the colour of its bin. Replacing many values by a few in this way is called
# **quantisation**.
#
# **Predict** first: which channel does most to set the fish apart from the anemone? Then try,
# in `starter`:
#
# - Set the hue bins to 1, and back to 8. Do the same for saturation, and for value.
# - Find the fewest bins with which the fish is still orange and the anemone is not.
# - Choose `galaxies/m104.jpg`. It is nearly all black. Does it get just one tall bar?

# %%
lesson.bins_explorer(photos)

# %% tags=["verify"]
darkest = histograms.hsv_histogram(starter_photo("m104")).reshape(8, 12, 3)[..., 0]

# %% [markdown]
# Even at the paper's 8 hue bins, the fish's head turns green. Each bin is 45° wide, and the one
# that takes its yellow also takes the green of young leaves. Still, hue does the most. With one bin
# of saturation or of value, the fish keeps a colour of its own. With one hue bin it is cyan, like
# all the rest. You can make it out by its shape, but a histogram has no shapes to go on.
#
# The galaxy shows a weakness of HSV. The darkest third of value holds 93%{{= darkest.sum() }} of its pixels, yet they
# are spread over 50{{= np.count_nonzero(darkest) }} bins. Near black, a tint too faint to see is enough to change hue and
# saturation.
#
# A picture that pleases the eye is not our aim, though. The real test of the bins is a search. This
# one ranks the photos by the L1 distance between their histograms.
#
# **Predict:** will precision keep rising as the bins get finer? Then try:
#
# - In `starter`, with `tools/sideCutter1.jpg` as the query, step through the bins and watch the
#   *first* bar. Which bins would you choose? Press **why?** under a result to see which colours differ.
# - Step through them again, and watch the *second* bar, which averages over every query.
# - Go left to 1×1×1. Why is every distance 0?
# - Change the collection to `produce`, and then to `clothing`. Where is the second bar longest now?

# %%
lesson.search_explorer(photos)

# %% tags=["verify"]
reports = {
    bins: evaluate_on("starter", "hsv", bins=bins, distance="l1")
    for bins in lesson.widgets.BIN_CHOICES
}
cutter = {b: r.scores("P@10")[starter_photos().find("sideCutter1")] for b, r in reports.items()}
means = {bins: report.precision(10) for bins, report in reports.items()}
assert sorted(cutter.values())[-2] < cutter[2, 2, 2]
assert sorted(means, key=means.get)[:2] == [(1, 1, 1), (2, 2, 2)]
assert max(means, key=means.get) == (8, 4, 3)
coarse = evaluate_on("produce", "hsv", bins=(2, 2, 2), distance="l1")
assert coarse.scores("P@10")[coarse.photos.find("regular-tomato-01")] == 1

# %% [markdown]
# The side cutters score 0.9{{= cutter[2, 2, 2] }} with 2×2×2 bins, and only 0.4{{= cutter[8, 4, 3] }} with 8×4×3. Go by them, and you would
# choose 2×2×2. Over all the starter photos it is the other way round: 0.41{{= means[2, 2, 2] }} against 0.52{{= means[8, 4, 3] }}. In
# `produce`, the tomatoes that the widget starts on even get a perfect score with 2×2×2, while the mean is 0.42{{= coarse.precision(10) }}.
# **Never judge a method by one query.**
#
# With a single bin, all photos have the same histogram. Every distance is a **tie**, and the library
# puts tied photos in a fixed, shuffled order, so the search is no better than chance.
#
# The next cell puts the three collections side by side. It takes 8×4×3 as the **baseline**, the
# method to beat, and finds how much precision each other choice gains over it.

# %%
methods = {
    f"{h}×{s}×{v}": cbir.make_method("hsv", bins=(h, s, v), distance="l1")
    for h, s, v in [(8, 4, 3), (4, 4, 2), (16, 16, 8), (32, 32, 16)]
}
by_bins = compare_methods(methods, measure="P@10")
by_bins

# %% tags=["verify"]
finest = {name: gains["32×32×16"] for name, gains in by_bins.gains.items()}
assert finest["starter"].high < 0 < finest["produce"].low
assert all(by_bins.gains[name]["4×4×2"].high < 0 for name in ("starter", "produce"))
assert all(gain.low < 0 < gain.high for gain in by_bins.gains["clothing"].values())

# %% [markdown]
# Each dot is a gain, and the line through it is its **interval**: how far the gain could move if we
# had happened to pick other queries. Read it as in lesson 02. Wholly right of the dotted 0 is better,
# and wholly left is worse. A line that crosses 0 is grey, and means "we cannot tell".
#
# - On `starter`, coarse bins confuse different colours, but the finest bins lose too, by 0.04{{= -finest["starter"].mean }}.
# - On `produce`, the finest bins *gain* 0.11{{= finest["produce"].mean }}. A lemon and a banana are nearly the same yellow.
#   Many of these photos also show the same shelf in the same light, so even exact shades repeat.
# - On `clothing`, every line is grey, and the baseline scores only 0.15{{= by_bins.baseline_scores["clothing"] }}, where chance
#   would get 0.10{{= 39 / 399 }}. A shirt can be any colour, and no choice of bins can mend that.
#
# **The best bins depend on the photos.** So why do fine bins ever hurt?

# %%
lesson.ask("many bins")

# %% [markdown]
# ## 3. What counting forgets
#
# Shuffle every pixel of this photo and the fish is gone. What happens to its histogram? Make a
# guess, then run the cell.

# %%
pixels = clownfish.reshape(-1, 3)
shuffled = np.random.default_rng(0).permutation(pixels).reshape(clownfish.shape)
lesson.same_histogram(original=clownfish, shuffled=shuffled)

# %% [markdown]
# Nothing happens. A histogram of the whole photo, called a **global** histogram, says how much
# there is of each colour, and not where. That is a strength, since the fish may swim anywhere in
# the frame and still be found. It is also a weakness: blue sky over green grass is the same as a
# green frog in a blue pond.
#
# Bhandi and Sumithra Devi's remedy uses the five regions of lesson 02. Make a histogram of each
# region, multiply it by the region's area coefficient, and lay the five end to end.

# %%
horse = starter_photo("horse")
lesson.region_histograms(horse, bins=(8, 2, 2))

# %% [markdown]
# The sky's blue now lands in the top region's part of the list, and the grass's green in the
# bottom's. We drew only 32 bins a region, so that you can see them. The paper has 288, which makes
# 5 × 288 = 1440 values.
#
# Here is the same recipe with two regions and three bins, small enough to check by hand.
#
# | Region | Its pixels' bin numbers | Shares | Weight | Weighted |
# |---|---|---|---|---|
# | 0 | 0, 0, 0, 1 | 0.75, 0.25, 0 | 0.2 | 0.15, 0.05, 0 |
# | 1 | 2, 1 | 0, 0.5, 0.5 | 0.8 | 0, 0.4, 0.4 |
#
# The descriptor is 0.15, 0.05, 0, 0, 0.4, 0.4. With $H_r$ for the histogram of region $r$ and $a_r$
# for its weight, the paper's descriptor is
#
# $$\left[\, a_0 H_0,\; a_1 H_1,\; a_2 H_2,\; a_3 H_3,\; a_4 H_4 \,\right]$$
#
# ### Exercise 3: a histogram for each region
#
# Write `weighted_regions`. `numbers` holds each pixel's bin number, and `regions`, of the same
# shape, holds each pixel's region, from 0. `weights` has one value for each region. Return one flat
# array of `len(weights) * n_bins` values.
#
# <details><summary>Hint</summary>
#
# Loop over `enumerate(weights)`. `numbers[regions == r]` is a flat array of the bin numbers in
# region `r`. Collect the weighted histograms in a list, and finish with `np.concatenate`.
#
# </details>


# %%
def weighted_regions(numbers, regions, weights, n_bins):
    """Each region's histogram times its weight, end to end."""
    # BEGIN SOLUTION
    parts = []
    for region, weight in enumerate(weights):
        inside = numbers[regions == region]
        parts.append(weight * np.bincount(inside, minlength=n_bins) / inside.size)
    return np.concatenate(parts)
    # END SOLUTION


lesson.check(weighted_regions)

# %% [markdown]
# In the library this is `area_histogram`. Each region's 288 values add up to its area coefficient,
# so the whole descriptor still sums to 1.

# %%
descriptor = histograms.area_histogram(horse)
print(descriptor.shape, descriptor.reshape(5, 288).sum(axis=1).round(3))
show_source(histograms.area_histogram, histograms.region_histograms)

# %% [markdown]
# Does it notice a shuffle? Below, a photo is compared with a rearranged copy of itself. A distance
# of 0 means "identical", and 2 means "not one colour in common".
#
# **Predict** which of the three changes the five regions will miss. Then try, on
# `animals/horse.jpg` in `starter`:
#
# - Shuffle all the pixels, a little more at a time.
# - Shuffle only the centre, at 100%.
# - Slide the photo downwards by 10%. What drops off the bottom comes back at the top.

# %%
lesson.swap_explorer(photos)

# %% [markdown]
# The global distance never leaves 0. The five-region distance grows *only* when pixels cross from
# one region to another: you can turn the horses to dust inside the centre and it stays at 0. It
# also reacts to a small slide, which a person would hardly call a different photo. Knowing where
# things are has a price.

# %%
lesson.ask("upside down")

# %% [markdown]
# Is the price worth paying? The library calls the global histogram `"hsv"`, and the five regions
# `"area-all"`. We try the paper's area coefficients, and two other sets of weights from lesson 02.
#
# **Predict:** will any of them beat the global histogram on all three collections?

# %%
methods = {
    "global": cbir.make_method("hsv", distance="l1"),
    "by area": cbir.make_method("area-all", distance="l1"),
    "equal weights": cbir.make_method("area-all", distance="l1", weights=(1, 1, 1, 1, 1)),
    "centre only": cbir.make_method("area-all", distance="l1", weights=(0, 0, 0, 0, 1)),
}
by_regions = compare_methods(methods, photos=photos, measure="P@10")
by_regions

# %% tags=["verify"]
gains = by_regions.gains
assert all(each["by area"].low < 0 < each["by area"].high for each in gains.values())
assert gains["produce"]["equal weights"].high < 0 < gains["clothing"]["equal weights"].low
assert gains["starter"]["centre only"].high < 0
assert gains["produce"]["centre only"].low < 0 < gains["produce"]["centre only"].high
corel_gain = evaluate_on("corel1k", "area-all", distance="l1").gain_over(
    evaluate_on("corel1k", "hsv", distance="l1"), "P@10"
)

# %% [markdown]
# None does. Equal weights gain a little on `clothing`, 0.01{{= gains["clothing"]["equal weights"].mean }}, and lose 0.08{{= -gains["produce"]["equal weights"].mean }} on `produce`. The
# centre alone loses 0.05{{= -gains["starter"]["centre only"].mean }} on `starter`, and nothing that we can measure on `produce`. The paper's
# weights by area are the safe choice, but on none of the three can we tell that they
# raise the precision at 10. On
# Corel-1K, the 1,000 photos that both papers use, we measured a gain of 0.022{{= corel_gain.mean }} for them, with an
# interval from 0.016{{= corel_gain.low }} to 0.029{{= corel_gain.high }}: small, but there.
#
# Why might the collections differ? Think before you unfold. Then add weights of your own to the cell,
# in the order top, right, bottom, left, centre, and run it again.
#
# <details><summary>Some likely reasons</summary>
#
# Regions help when a class keeps its layout, as a bus or a flower in the middle of a Corel-1K photo
# does. A heap of lemons looks much the same everywhere, so there is no layout to find, and its borders
# show crates and other fruit. Equal weights give those borders four fifths of the say. In `starter`
# the background often gives the class away, so the centre alone is not enough. Corel-1K also has the
# most queries, and more queries make an interval narrower, so a small gain can show.
#
# </details>
#
# ## Going further
#
# This part is outside the lesson's 60 minutes.
#
# ### Exercise 4 (stretch): soft bins
#
# Hues of 89° and 91° look the same. With four hue bins, they share nothing.

# %%
lesson.edge_problem()

# %% [markdown]
# A **soft** histogram mends this. Each pixel splits its vote between the two bins whose *middles*
# are on either side of it, and the nearer middle gets more. A hue of 67.5° is a quarter of the way
# from 45° to 135°, so it gives 0.75 to bin 0 and 0.25 to bin 1. Both 89° and 91° give about half to
# each. Hue is a circle, so 0° is halfway between the last bin and the first.
#
# The library has no soft histogram. Write one for a flat array of hues, with shares that sum to 1.
#
# <details><summary>Hint 1</summary>
#
# `position = hues * n_bins / 360 - 0.5` is 0 at the middle of bin 0, 1 at the middle of bin 1, and
# so on. `np.floor(position)` is the bin to the left. What is left over goes to the bin to the right.
#
# </details>
# <details><summary>Hint 2</summary>
#
# `np.bincount(bins, weights=parts, minlength=n_bins)` adds up parts instead of counting. Call it
# once for the left bins and once for the right. `% n_bins` turns bin −1 into the last bin.
#
# </details>


# %%
def soft_hue_histogram(hues, n_bins):
    """A histogram of hues in degrees, in which each hue votes for its two nearest bins."""
    # BEGIN SOLUTION
    position = hues * n_bins / 360 - 0.5
    left = np.floor(position).astype(int)
    part = position - left
    votes = np.bincount(left % n_bins, weights=1 - part, minlength=n_bins)
    votes += np.bincount((left + 1) % n_bins, weights=part, minlength=n_bins)
    return votes / hues.size
    # END SOLUTION


lesson.check(soft_hue_histogram)

# %% [markdown]
# ### The second paper's histogram
#
# Saad and his co-authors count in YCbCr, with 8 × 4 × 4 = 128 bins. Only the ranges are new: Y runs
# from 16 to 235, and Cb and Cr from 16 to 240, so you subtract 16 first and use a `top` of 219 or
# 224. Look at where a grey pixel lands.

# %%
grey = np.full((1, 1, 3), 100, dtype=np.uint8)
print("Y, Cb, Cr:", colour.rgb_to_ycbcr(grey)[0, 0].round(1))
print("bin number:", histograms.ycbcr_histogram(grey).argmax())

# %% [markdown]
# Y is in bin 3, and Cb and Cr are in bin 2: (3 × 4 + 2) × 4 + 2 = 58. But 128 is exactly on the edge
# between bins 1 and 2, and *every* grey is there. A rounding error in the last digit would move a
# whole grey wall to another bin. Neither paper says what to do on an edge, so the library works in
# whole numbers and always takes the upper bin. Your floating-point version may differ from it on a
# few pixels of a real photo, and that is no fault.
#
# ## Key points
#
# - A normalised histogram is the share of the pixels in each bin. Its edges must be the same for every photo.
# - Three channels make one bin number: $(h \cdot n_s + s) \cdot n_v + v$.
# - Too few bins confuse colours and too many split them. Measure, over many queries.
# - The best bins and regions depend on the photos. If a gain's interval includes 0, you cannot tell.
# - A global histogram ignores position. One histogram for each region brings a little of it back.
#
# **Further reading.** Swain and Ballard, "Color Indexing" (1991), began the search by histogram.
# Bhandi and Sumithra Devi, "Content Based Image Retrieval using Colour Histogram Area
# Co-efficients", is a short paper, and you can now read most of it.
#
# ## What a histogram cannot see
#
# One last search. Which starter photo is most like this puffer fish?

# %%
index = cbir.build_index(starter_photos(), "area-all", distance="l1")
index.search(index.photos.find("fish28"), n=3)

# %% tags=["verify"]
puffer = index.photos.find("fish28")
finer = cbir.build_index(starter_photos(), "area-all", distance="l1", bins=(16, 16, 8))
assert index.search(puffer, n=1).names == ["tools/hammer1.jpg"] != finer.search(puffer, n=1).names

# %% [markdown]
# A hammer. Both are small dark things on a blue ground. Finer bins can part the two blues, but that
# tells one background from another, and not a fish from a hammer. You see at a glance that one is
# round and the other is a straight line. [Lesson 04](04_edge_histogram.ipynb) counts something new:
# edges.
