# %% [markdown]
# # 10 · Robustness
#
# **Would your search engine know a photo that it has already seen?** Real queries are tilted,
# cropped, dark and grainy. Here are twelve spoilt copies of one starter photo. Each was given to
# lesson 08's method, which only had to find the original.

# %%
import numpy as np

import cbirlib as cbir
from cbirlib import distortions, edges
from cbirlib.studies import robustness
from cbirlib.teaching import show, show_source, starter_photo, starter_photos
from cbirlib.teaching.lessons import lesson10 as lesson

photos = starter_photos()
lesson.twelve_copies("tajMahal", "ycbcr+ehd")

# %% [markdown]
# The method misses more than half, and it does not fail where you would. It sees through a heavy
# blur, yet a little grain sends the original far down the list. A method that keeps working when
# its query is spoilt is called **robust**. Today you find out who is robust to what, and why.
#
# **You will learn to**
#
# 1. turn any photo into a test whose answer you know;
# 2. predict a descriptor's weak spots from how it is built, and measure them;
# 3. make a descriptor ignore a change, and count the cost.
#
# **You need** colour and edge histograms (lessons [03](03_colour_histograms.ipynb) and
# [04](04_edge_histogram.ipynb)), paired intervals ([lesson 06](06_evaluation.ipynb)) and the colour
# layout descriptor ([lesson 09](09_standard_descriptors.ipynb)). **It takes** about 50 minutes.
#
# ## 1. A test whose answer you know
#
# Scoring a search has so far needed class labels. This test needs none. Take a photo from the
# collection, change it by a known amount, and search with the copy. The one relevant result is the photo
# that you began with. Such a change is called a **distortion**.
#
# Start with light. A dimmer lamp *multiplies* every value by a number, called its **gain** (no
# relation of the gain in a score). Glare on the lens *adds* an **offset**. Together:
#
# $$\text{new value} = \text{gain} \times \text{value} + \text{offset}$$
#
# With a gain of 1.2 and an offset of 30, a value of 101 becomes 151.2, which we round to 151. A
# value of 200 would become 270, but nothing is whiter than 255. NumPy has its own idea about that:

# %%
pixel = np.array([10, 101, 200], dtype=np.uint8)
pixel + 100

# %% [markdown]
# 200 + 100 = 44! A `uint8` wraps around after 255, with no warning, so the brightest parts of the
# photo turn dark. You would be testing against a distortion that no camera makes.
#
# ### Exercise 1 (warm-up): change the light
#
# Write `relight`. `image` is a `uint8` array, `gain` is a float, and `offset` may be negative. Round
# each new value to the nearest whole number, hold it between 0 and 255, and return `uint8` again.
#
# <details><summary>Hint</summary>
#
# Multiplying by a float gives floats, which do not wrap. Use `np.rint` and `np.clip` while they are
# still floats, and `.astype(np.uint8)` last.
#
# </details>


# %%
def relight(image, gain, offset):
    """The photo with each value multiplied by `gain`, and then `offset` added."""
    # BEGIN SOLUTION
    values = np.rint(image * gain + offset)
    return np.clip(values, 0, 255).astype(np.uint8)
    # END SOLUTION


lesson.check(relight)

# %% [markdown]
# The library has the twelve distortions of the opening picture. Degrees, gains and JPEG qualities
# are hard to compare, so `distort` takes a **strength**, from 0 (no change) to 1 (severe). Those
# that use chance also take a seed, so that every method can be given the very same copy.

# %%
taj = starter_photo("tajMahal")
dim = distortions.distort(taj, "lighting", 0.5)
print("Strength 0.5 means:", distortions.in_words("lighting", 0.5))
print(f"The mean value falls from {taj.mean():.0f} to {dim.mean():.0f}")
show_source(distortions.distort, distortions.gaussian_noise, distortions.occlude)

# %% [markdown]
# Now the score. Say that a copy of photo 2 is at these distances from a collection of four:
#
# | Photo | 0 | 1 | 2 (the original) | 3 |
# |---|---|---|---|---|
# | Distance | 0.5 | 0.2 | **0.6** | 0.9 |
#
# Two photos are nearer than the original, so it comes third. In general,
#
# $$\text{rank} = 1 + \text{the number of photos that are nearer than the original}$$
#
# and we say that the original is **found** if its rank is 1.
#
# ### Exercise 2: where is the original?
#
# Write `rank_of_original`. `distances` has a row for each copy and a column for each photo. Copy `i`
# was made from photo `originals[i]`. Return an array with one rank for each copy. There are no ties.
#
# <details><summary>Hint</summary>
#
# You need not sort. In one row, `row[original]` is the original's own distance, and comparing the
# row with it gives an array of `True` and `False` that you can sum.
#
# </details>


# %%
def rank_of_original(distances, originals):
    """For each row, the place of its original among the results, counting from 1."""
    # BEGIN SOLUTION
    own = distances[np.arange(len(originals)), originals]
    return 1 + (distances < own[:, None]).sum(axis=1)
    # END SOLUTION


lesson.check(rank_of_original)

# %%
lesson.ask("rank")

# %% [markdown]
# ## 2. Who breaks, and why
#
# You have built these descriptors, so you can work out their weak spots before you measure.
#
# | Method | What it does |
# |---|---|
# | `hsv` | counts the pixels of each colour, wherever they are |
# | `ehd` | counts the directions of the edges in each of 4 × 4 sub-images |
# | `cld` | keeps the slow waves of the photo shrunk to 8 × 8 mean colours |
#
# **Predict** which of the three will suffer least from a turn, which from dim light, and which from
# noise. Write your guesses down. Then try:
#
# - In `starter`, turn the Taj Mahal under `hsv`, and then under `ehd`. At what strength does each lose it?
# - Choose `lighting` at 0.5, and go through the three methods. Then do so for `noise`.
# - Choose `ehd` and `salt and pepper`. How few specks does it take? What comes back instead?
# - Choose `produce`, `hsv` and `crop`. Is the original easier or harder to find among lookalikes?

# %%
lesson.copy_explorer(cbir.load_collection())

# %% tags=["verify"]
from cbirlib.teaching.lessons.lesson10.figures import find_rank

by_method = {name: cbir.build_index(photos, name) for name in ("hsv", "ehd", "cld", "ycbcr+ehd")}


def rank(method, kind, strength):
    return find_rank(
        by_method[method], distortions.distort(taj, kind, strength), photos.find("tajMahal")
    )


assert sum(rank("ycbcr+ehd", kind, 0.75) > 1 for kind in distortions.DISTORTIONS) > 6
assert rank("ycbcr+ehd", "blur", 0.75) == 1 and rank("ycbcr+ehd", "noise", 0.75) > 20
assert {rank("hsv", "rotation", strength) for strength in np.linspace(0, 1, 21)} == {1}
assert rank("ehd", "rotation", 0.5) > 100 and rank("ehd", "salt and pepper", 0.1) > 1
assert rank("ehd", "lighting", 0.5) == 1 < min(rank(m, "lighting", 0.5) for m in ("hsv", "cld"))
specked = distortions.distort(taj, "salt and pepper", 0.5)
assert "hedgehog" in by_method["ehd"].search(specked).names[0]
speck_fraction = distortions.DISTORTIONS["salt and pepper"].compute_amount

# %% [markdown]
# A turn moves pixels without changing them, so `hsv` keeps the Taj Mahal at every angle. To `ehd`,
# upright towers have become diagonals, in other sub-images. In dim light only `ehd` keeps it:
# the colours slide into other bins and the waves shrink, while an edge is still an edge. But noise and
# specks fill the smooth sky with edges. One speck in 50{{= 1 / speck_fraction(0.1) }} pixels is enough for `ehd` to lose the
# original, and at one in 10{{= 1 / speck_fraction(0.5) }} its best match is a hedgehog.

# %%
lesson.ask("specks")

# %% [markdown]
# One photo is an anecdote. `run_trials` draws starter photos at random, makes every copy once, and gives
# it to each method. The result has a row for each search.

# %%
indexes = [cbir.build_index(photos, name) for name in ("hsv", "ehd", "cld", "ycbcr+ehd")]
trials = robustness.run_trials(indexes, strengths=(0, 0.25, 0.5, 1), queries=40)
lesson.show_trials(trials)

# %% tags=["verify"]
found = robustness.summary(trials, "found")
precision = robustness.summary(trials, "precision")["ycbcr+ehd"]
assert (found.min() < 0.2).all() and found.loc[["rotation", "shear", "flip"], "hsv"].min() > 0.95
assert found.loc[("noise", 0.5), "hsv"] < 0.3 and found.loc[("noise", 1), "cld"] > 0.95
assert found.loc[("occlusion", 0.5), "cld"] < 0.3 and found.loc["glare", 1].idxmax() == "ehd"
assert abs(found.loc[("rotation", 0.5), "ycbcr+ehd"] - 0.5) < 0.06
assert precision["rotation", 0] - precision["rotation", 0.5] < 0.04
assert precision["lighting", 1] < precision["lighting", 0] / 2
corel_index = cbir.build_index(evaluate_on("corel1k", "ycbcr+ehd").photos, "ycbcr+ehd")
turned = robustness.run_trials(
    [corel_index], kinds=["rotation"], strengths=[0.5], queries=1000, n=20
)

# %% [markdown]
# Each point is the share of 40 originals that were found, so it can be off by as much as 15{{= 100 * 1.96 * (0.25 / 40) ** 0.5 }} points:
# read only the large gaps. On the starter photos, every method has a panel in which it collapses.
#
# - `hsv` hardly notices turns, shear or flips. But it fails under plain **noise**, which pushes every
#   pixel a little, and throws the hue of grey and dark ones about, as in lesson 01.
# - `cld` averages hundreds of pixels at a time, so noise cancels out. An **occlusion**, a patch that
#   hides part of the photo, rewrites its layout.
# - `ehd` is the best under glare, because an offset cancels when you subtract neighbouring pixels.
# - `ycbcr+ehd` adds two distances, and so inherits the weak spots of *both* its parts.
#
# Someone who hunts for stolen copies of a photo needs the original. Someone who wants more
# monuments does not. For them, the trials also hold the precision at 10, with the original left out.
#
# **Predict:** when a method loses the original, does it lose the class too? Then try:
#
# - Under `rotation`, follow `ycbcr+ehd` in both panels.
# - Find a distortion under which its precision falls by half.

# %%
lesson.curves_explorer(trials)

# %% [markdown]
# At 45°, `ycbcr+ehd` loses about half of the originals, yet its precision barely moves. It still
# finds the right kind of photo, just not that one. Under `lighting`, both measures collapse. So
# "robust" means little until someone says **to what, how strong, and by which measure**.
#
# The turn costs so little partly because of the starter photos: a turned galaxy is still a galaxy.
# On Corel-1K, with its upright buses and horses, the same turn takes precision at 20 from
# 0.70{{= evaluate_on("corel1k", "ycbcr+ehd").precision(20) }} to 0.54{{= turned["precision"].mean() }}.
#
# ## 3. Ignoring a change has a price
#
# A descriptor is **invariant** to a change if that change leaves it exactly as it was. Can we make
# `hsv` invariant to dim light? Halve the pixel (200, 100, 50):
#
# | R, G, B | Hue | Saturation | Value |
# |---|---|---|---|
# | 200, 100, 50 | 20° | 150 / 200 = 0.75 | 0.78 |
# | 100, 50, 25 | 20° | 75 / 100 = 0.75 | 0.39 |
#
# Hue and saturation are ratios, so the light's gain cancels. Only value changes. The first road to
# invariance is to **leave out** what changes: give value a single bin.

# %%
lesson.dimming(taj)

# %% [markdown]
# With three value bins, the bars jump to their darker neighbours. With one, they stay put, apart
# from a little rounding. Does the search improve? And is there a catch? Guess, then run.

# %%
usual = cbir.build_index(photos, "hsv")
no_value = cbir.build_index(photos, "hsv", bins=(8, 12, 1))
pair = {"3 value bins": usual, "1 value bin": no_value}
dimmed = robustness.run_trials(pair, kinds=["lighting"], strengths=[0.5], queries=100)
show("Share of originals found:", robustness.summary(dimmed, "found"))

# %% [markdown]
# On the starter photos, dim light has gone from a disaster to no trouble at all. Now try the
# ordinary queries, with no distortion.

# %%
change = cbir.evaluate(no_value).gain_over(cbir.evaluate(usual), "P@10")
print("Change in precision at 10:", change)

# %% [markdown]
# There is the catch: about 7{{= -100 * change.mean }} points of precision. On Corel-1K it is
# 7{{= -100 * evaluate_on("corel1k", "hsv", bins=(8, 12, 1)).gain_over(evaluate_on("corel1k", "hsv"), "P@10").mean }} points too. With
# one value bin, black space and a white wall are the same colour. **Whatever a descriptor ignores,
# it can no longer use to tell photos apart.** So choose the invariance that your queries need, and
# no more.

# %%
lesson.ask("constant")

# %% [markdown]
# The second road is to **normalise**: undo the change before you describe the photo. We do not know
# the gain, but we can guess that an average scene is mid-grey, and scale each channel until it is.
# This is called the **grey-world** assumption. It even copes with a coloured lamp.

# %%
lesson.evened_light(taj)

# %% [markdown]
# Three lights give one photo. For a channel with values 20 and 60, the mean is 40, so we multiply
# by 128 / 40 and get 64 and 192. In half the light it holds 10 and 30, with a mean of 20: again 64
# and 192.
#
# $$\text{new value} = \text{value} \times \frac{128}{\text{the mean of its channel}}$$
#
# ### Exercise 3: even out the light
#
# Write `even_light`. `image` is `uint8`, with shape (height, width, 3), and no channel is all 0.
# Return floats of the same shape. Do not round or clip them.
#
# <details><summary>Hint</summary>
#
# `image.mean(axis=(0, 1))` gives three means, and NumPy lines them up with the last axis when you
# divide. Remember what a `uint8` does past 255.
#
# </details>


# %%
def even_light(image):
    """The photo with each channel scaled so that its mean is 128."""
    # BEGIN SOLUTION
    means = image.mean(axis=(0, 1))
    return image / means * 128
    # END SOLUTION


lesson.check(even_light)

# %% [markdown]
# This road has a toll too. The evened sky above has lost some of its blue, because the method cannot tell a blue
# scene from a blue lamp. Think what it does to a fish in the sea.
#
# ## Going further
#
# This part is outside the lesson's 50 minutes.
#
# ### Exercise 4 (stretch): a mirror for the edge histogram
#
# The third road is to **try each version**: search with the query and with its mirror image, and
# keep the smaller distance to each photo. It throws nothing away, but it costs a second search.
#
# You need not even look at the pixels again. Write `mirrored_edges`, which takes a photo's edge
# histogram and returns that of the photo with left and right swapped. The 80 values are 4 rows of 4
# sub-images, from the top left, with 5 edge types in each, in this order:

# %%
edges.EDGE_TYPES

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Reshape to (4, 4, 5). Which axis does a mirror reverse? And what does each of the five kinds of
# edge look like in a mirror?
#
# </details>
# <details><summary>Hint 2</summary>
#
# `[:, ::-1]` reverses the second axis, and `[..., order]` rearranges the last by a list of five
# positions. Finish with `.ravel()`.
#
# </details>


# %%
def mirrored_edges(histogram):
    """The 80 values that the mirror image of the photo would have."""
    # BEGIN SOLUTION
    swapped = histogram.reshape(4, 4, 5)[:, ::-1]
    return swapped[..., [0, 1, 3, 2, 4]].ravel()
    # END SOLUTION


lesson.check(mirrored_edges)

# %% [markdown]
# ### Test the test
#
# A turned photo no longer fills its frame, and most image libraries paint the corners black.

# %%
lesson.corners(taj)

# %% tags=["verify"]
from cbirlib.histograms import hsv_histogram

black, mirror = (
    cbir.distances.l1(hsv_histogram(taj), hsv_histogram(distortions.rotate(taj, 45, fill=fill)))
    for fill in ("black", "mirror")
)
assert black > 2 * mirror

# %% [markdown]
# The black more than doubles the L1 distance that the colour histogram moves. A study that used
# it would report that colour histograms mind rotation, when what they mind is black paint. Our
# trials fill the corners with a mirror image. That is not neutral either, since it adds edges, so a
# report should say which was used.
#
# ### Only a few relevant photos
#
# The second paper also uses UCID, a set of 1,338 photos in which each query has a short list of
# relevant photos. Such lists are called **ground truth**. We cannot ship UCID, but we can practise on
# a stand-in. This task has 60 starter photos as queries, each with one to four "retakes": copies with
# three mild distortions at once.

# %%
from tempfile import TemporaryDirectory

from cbirlib.studies.few_relevant import few_relevant_task

with TemporaryDirectory() as folder:
    task = few_relevant_task(folder)
    reports = [cbir.evaluate(cbir.build_index(task, m)) for m in ("ycbcr", "ehd", "ycbcr+ehd")]
show(cbir.compare(*reports, measures=("P@10", "R@10", "mAP")))

# %% tags=["verify"]
assert len(reports[2].queries) == 60 and reports[2].n_relevant.mean() < 3
assert reports[2].gain_over(reports[0]).high < 0

# %% [markdown]
# Precision at 10 looks dreadful for everyone, but with fewer than three relevant photos on average,
# even a perfect method stays under 0.3. Read recall and mAP instead. Notice that adding edges now
# does harm, where in lesson 08 it helped. Every retake is turned or sheared, and cropped: we built
# the task, and the task picked the winner.
#
# ## Key points
#
# - A distorted copy is a query with a known answer. Score it by rank, not by distance.
# - A descriptor's weak spots follow from how it is built, and a fusion inherits those of its parts.
# - "Robust" needs a distortion, a strength and a measure.
# - You can leave a change out, normalise it away, or try each version. None of them is free.
#
# **Further reading.** Gevers and Smeulders, "Color-Based Object Recognition" (1999), works out which
# colour features are invariant to which changes of light. Schaefer and Stich, "UCID: An Uncompressed
# Colour Image Database" (2004), describes that collection.
#
# ## But the paper says…
#
# Saad and his co-authors conclude that their method is accurate "even in the presence of geometric
# deformations or large occlusion and noise". Here is how often it found the original in our trials,
# at half strength, beside the plain histogram that it is meant to beat.

# %%
found = robustness.summary(trials, "found").xs(0.5, level="strength")
show(found.loc[["rotation", "occlusion", "noise", "salt and pepper"], ["ycbcr+ehd", "hsv"]])

# %% [markdown]
# That does not look like the paper's sentence. Are the authors wrong? Or did we use other photos,
# too few queries, and a measure that they never meant? A table is not yet a verdict.
# [Lesson 11](11_replication.ipynb) shows how to judge a published claim, and how to be fair about it.
