# %% [markdown]
# # 15 · Keypoints and matching
#
# **Is the same carton in these two photos?** It is smaller in one, turned a little, and in front
# of another shelf. Every descriptor so far has summed up a *whole* photo, and most of these pixels
# are not carton. Run this cell to see another way.

# %%
import numpy as np

import cbirlib as cbir
from cbirlib import keypoints
from cbirlib.descriptors.sift import extract_root_sift
from cbirlib.keypoints import fit_affine, transform_points
from cbirlib.teaching import show_source
from cbirlib.teaching.lessons import lesson15 as lesson

photos = cbir.load_collection()
yoghurt = lesson.load_photo("arla-natural-yoghurt-08")
yoghurt_again = lesson.load_photo("arla-natural-yoghurt-07")
lesson.show_matches(yoghurt, yoghurt_again, outliers=False)

# %% [markdown]
# Each line joins two small patches that look alike: a bit of the cow, a letter, a corner of the
# picture. Nothing told the computer what a carton is, and yet every line lies on it. Descriptors of
# small patches are called **local features**, and finding the very same object, not just one of its
# kind, is **instance search**.
#
# **You will learn to**
#
# 1. pick patches that can be found again;
# 2. match them between two photos, and drop the doubtful matches;
# 3. keep only the matches that agree with each other.
#
# **You need** edge directions ([lesson 04](04_edge_histogram.ipynb)) and L2 distance
# ([lesson 05](05_distances.ipynb)).
# **It takes** about 60 minutes.
#
# ## 1. Patches that can be found again
#
# Think of a jigsaw. A piece of plain sky could go anywhere, and a piece of the horizon anywhere
# along it. A piece with a corner on it fits in one place. To tell the three apart, we measure at
# each pixel how fast the brightness changes to the right, $g_x$, and downwards, $g_y$. That pair is
# the pixel's **gradient**.

# %%
lesson.plot_patch_gradients()

# %% [markdown]
# Each dot is one pixel's gradient. On the flat patch they all sit near 0. On the edge they spread
# along one line. Only at the corner do they spread in *two* directions. Three means over the patch
# describe that spread:
#
# $$A = \text{mean}(g_x^2) \qquad B = \text{mean}(g_y^2) \qquad C = \text{mean}(g_x g_y)$$
#
# Harris and Stephens turn them into one number, the **corner response**:
#
# $$R = AB - C^2 - 0.05\,(A + B)^2$$
#
# Here it is for four tiny patches, of four pixels each.
#
# | Patch | $g_x$ | $g_y$ | $A$ | $B$ | $C$ | $R$ |
# |---|---|---|---|---|---|---|
# | flat | 0, 0, 0, 0 | 0, 0, 0, 0 | 0 | 0 | 0 | 0 |
# | upright edge | 2, 2, 2, 2 | 0, 0, 0, 0 | 4 | 0 | 0 | 0 − 0 − 0.8 = −0.8 |
# | diagonal edge | 1, 1, 1, 1 | 1, 1, 1, 1 | 1 | 1 | 1 | 1 − 1 − 0.2 = −0.2 |
# | corner | 2, 2, 0, 0 | 0, 0, 2, 2 | 2 | 2 | 0 | 4 − 0 − 0.8 = 3.2 |
#
# $AB$ is large when both kinds of change are there. $C^2$ cancels it when they always come
# together, as on the diagonal edge. So only the corner is positive.
#
# ### Exercise 1 (warm-up): the corner response
#
# Write `corner_response`. `gx` and `gy` are two arrays of the same shape, with the gradients of one
# patch. Return one number.
#
# <details><summary>Hint</summary>
#
# Multiply first and average after: `a = np.mean(gx * gx)`. Then copy the formula for $R$.
#
# </details>


# %%
def corner_response(gx, gy):
    """Harris and Stephens' response R for one patch."""
    # BEGIN SOLUTION
    a, b, c = np.mean(gx * gx), np.mean(gy * gy), np.mean(gx * gy)
    return a * b - c**2 - 0.05 * (a + b) ** 2
    # END SOLUTION


lesson.check(corner_response)

# %% [markdown]
# The library works it out for the patch around every pixel.

# %%
show_source(keypoints.compute_corner_response)

# %%
lesson.plot_corner_response(yoghurt)

# %% [markdown]
# The long sides of the carton are blue, and its blank paper is white. The peaks gather on the
# lettering, the cow and the picture. A point that is chosen like this is a **keypoint**.

# %%
lesson.ask("edge")

# %% [markdown]
# Our patches had one size, and a carton twice as far away needs patches half as big. Lowe's
# **SIFT**, the scale-invariant feature transform, looks for spots that are darker or lighter than
# their surroundings, *at every size*. Like Harris's test, it then drops those that lie along an
# edge. It also gives each keypoint the direction of its strongest gradients.

# %%
lesson.show_keypoints(yoghurt)

# %% [markdown]
# SIFT examined each picture on its own, and these are twelve of the keypoints that it found in both.
# A circle shows a keypoint's size, and its spoke the direction. Find the circle above the Arla logo
# in each: it has shrunk and turned with the carton.
#
# ## 2. Matching patches
#
# Knowing its size and direction, SIFT can cut each patch out, turn it so that the spoke points
# right, and scale it to one size.
# It then does much what you did in lesson 04: it lays a 4 × 4 grid on the patch, and counts
# the gradients of each cell into 8 directions. That makes a descriptor of 128 values.

# %%
lesson.plot_descriptor()

# %% [markdown]
# One spot in two photos gives nearly the same patch, and nearly the same 16 stars: each star is one
# cell's histogram, with a ray for each direction. The library takes
# the square root of each value, so that no one strong edge rules the L2 distance. That variant is
# called **RootSIFT**.

# %%
left, right = extract_root_sift(yoghurt), extract_root_sift(yoghurt_again)
print("keypoints (x, y, size, direction):", left.keypoints.shape)
print("descriptors:", left.descriptors.shape)

# %% [markdown]
# A photo is no longer one vector, but a *set* of them. To compare two sets, give each descriptor
# on the left its **nearest neighbour** on the right. There is a catch: *every* descriptor has a
# nearest neighbour, even one from a shelf that is not in the other photo at all.
#
# Lowe's answer is to look at the runner-up. Here are the distances from three descriptors to four.
#
# | | to 0 | to 1 | to 2 | to 3 | Nearest ÷ second nearest | Match |
# |---|---|---|---|---|---|---|
# | from 0 | 9 | **2** | 8 | 10 | 2 ÷ 8 = 0.25 | 1 |
# | from 1 | **5** | 9 | 5.5 | 8 | 5 ÷ 5.5 = 0.91 | none |
# | from 2 | 7 | 9 | 10 | **4** | 4 ÷ 7 = 0.57 | 3 |
#
# A true partner stands out from the crowd. A chance one is barely nearer than the next. The **ratio
# test** keeps a match only if $d_1 / d_2$ is below some limit, usually 0.8.
#
# ### Exercise 2: the ratio test
#
# Write `ratio_test`. `distances` is a table like the one above. For each row, give the column of
# its nearest neighbour, or −1 if the ratio is not below `max_ratio`. The table gives `[1, -1, 3]`.
#
# <details><summary>Hint 1</summary>
#
# After `ordered = np.sort(distances, axis=1)`, column 0 holds each row's smallest distance and
# column 1 its second smallest.
#
# </details>
# <details><summary>Hint 2</summary>
#
# `distances.argmin(axis=1)` gives the nearest columns. `np.where(condition, nearest, -1)` keeps
# those that pass.
#
# </details>


# %%
def ratio_test(distances, max_ratio):
    """Each row's nearest column, or -1 where that is not clearly nearer than the second."""
    # BEGIN SOLUTION
    ordered = np.sort(distances, axis=1)
    is_distinctive = ordered[:, 0] < max_ratio * ordered[:, 1]
    return np.where(is_distinctive, distances.argmin(axis=1), -1)
    # END SOLUTION


lesson.check(ratio_test)

# %%
show_source(keypoints.match_descriptors, keypoints.compute_squared_distances)

# %% [markdown]
# **Predict:** at a ratio of 1, which keeps everything, what share of the lines will be right? Then
# try:
#
# - Lower the ratio step by step. Which lines go first? When do the good ones start to go?
# - Find the highest ratio at which you can see no wrong line.
# - Set the ratio to 0.8, and the right photo to `bravo-apple-juice-04.jpg` of `cartons`. Can *any*
#   of those lines be right?

# %%
lesson.explore_ratio(photos)

# %% [markdown]
# The tangle goes first, and the bundle between the two cartons stays. We can count this, because
# for this pair we know where each point of the carton should land.

# %%
lesson.plot_ratio_histogram()

# %% tags=["verify"]
ratios, is_right = lesson.label_nearest_neighbours()
juice = lesson.load_photo("bravo-apple-juice-04")

# %% [markdown]
# Only 11%{{= is_right.mean() }} of the nearest neighbours are right. The dotted line at 0.8 drops
# 92%{{= (ratios[~is_right] >= 0.8).mean() }} of the others and keeps
# 82%{{= (ratios[is_right] < 0.8).mean() }} of the right ones. But the two heaps overlap, so no
# limit is perfect: even the apple juice keeps 17{{= lesson.count_inliers(yoghurt, juice)[0] }}
# matches.

# %%
lesson.ask("twins")

# %% [markdown]
# ## 3. Matches that agree
#
# So far each match has been judged alone. But right matches all tell one story: "the carton has
# moved, shrunk and turned by *this* much". Wrong ones each tell a different story. For a flat face,
# seen from not too close, the story is an **affine transform**:
#
# $$x' = a x + b y + c \qquad\qquad y' = d x + e y + f$$
#
# It has six unknowns and a match gives two equations, so three matches fix it.

# %%
matrix = fit_affine([[0, 0], [10, 0], [0, 10]], [[5, 7], [25, 7], [5, 27]])
transform_points([[10, 10], [3, 1]], matrix).round(1)

# %% [markdown]
# Those three matches say "double, then shift by (5, 7)", and so (10, 10) lands on (25, 27).
#
# Why not fit the transform to all the matches at once? See what wrong points do to a simpler model,
# a straight line.

# %%
lesson.plot_line_fits()

# %% [markdown]
# On the left, six wrong points drag the best fit away from twelve right ones. The other two panels
# show the cure, **RANSAC** (random sample consensus):
#
# 1. Draw at random as few points as will fix the model: two for a line, three matches for us.
# 2. Fit the model to that sample alone.
# 3. Count the points that lie within a **threshold** of it. They are its **inliers**, and the rest
#    are **outliers**.
# 4. Repeat, and keep the sample with the most inliers.
#
# A sample with a wrong point in it finds few friends. One clean sample is all that it takes.
#
# ### Exercise 3: RANSAC
#
# Write `ransac`. `source` and `target` have shape (n, 2), and hold the two ends of each match. The
# random draws are made for you: each row of `samples` holds the indices of three matches. A match is
# an inlier if its transformed source is within `threshold` of its target, by L2 distance.
# Return the best sample's inliers, as n values of True or False. Use
# `matrix = fit_affine(source, target)` and `transform_points(points, matrix)`.
#
# <details><summary>Hint 1</summary>
#
# Start with `best = np.zeros(len(source), dtype=bool)`. In a loop over `samples`, the transform is
# `fit_affine(source[sample], target[sample])`.
#
# </details>
# <details><summary>Hint 2</summary>
#
# Transform *all* of `source`, subtract `target`, and take `np.linalg.norm(..., axis=1)`. Compare
# with `threshold`, and replace `best` if this mask has the larger `.sum()`.
#
# </details>


# %%
def ransac(source, target, samples, threshold):
    """The inlier mask of the sample whose affine transform has the most inliers."""
    # BEGIN SOLUTION
    best = np.zeros(len(source), dtype=bool)
    for sample in samples:
        matrix = fit_affine(source[sample], target[sample])
        errors = np.linalg.norm(transform_points(source, matrix) - target, axis=1)
        if np.sum(errors < threshold) > best.sum():
            best = errors < threshold
    return best
    # END SOLUTION


lesson.check(ransac)

# %%
show_source(keypoints.find_inliers)

# %% [markdown]
# **Predict:** will RANSAC still find the carton with no ratio test at all? Then try:
#
# - Take the iterations down to 1, and up again. How few are enough?
# - Set the ratio to 1, and do the same. How many does it take now?
# - Go back to 0.8, and hide the outliers. Try thresholds of 1 and of 60.
# - Choose `bravo-apple-juice-04.jpg` on the right again. How many inliers are left?

# %%
lesson.explore_ransac(photos)

# %% tags=["verify"]
assert lesson.count_inliers(yoghurt, yoghurt_again, iterations=20)[1] > 75
assert lesson.count_inliers(yoghurt, yoghurt_again, 1.0, iterations=20)[1] < 40
assert lesson.count_inliers(yoghurt, yoghurt_again, 1.0, iterations=1000)[1] > 75

# %% [markdown]
# After the ratio test, 20 iterations are plenty. Without it, clean samples are rare and it takes
# the full 1,000: the two steps work as a team. A tight threshold loses right matches, because keypoints
# are not placed perfectly and the carton is not quite flat. A loose one lets wrong matches in. At
# the starting values, the yoghurt has
# 94{{= lesson.count_inliers(yoghurt, yoghurt_again, iterations=100)[1] }} inliers and the juice has
# 4{{= lesson.count_inliers(yoghurt, juice, iterations=100)[1] }}. Counting inliers to decide whether
# two photos share an object is called **geometric verification**.

# %%
lesson.ask("three")

# %% [markdown]
# One pair proves little. So take three photos each of six cartons, and compare every photo with
# every other. This takes some seconds.

# %%
lesson.plot_pair_counts()

# %% tags=["verify"]
pairs = lesson.count_all_pairs()
same, different = pairs[pairs.is_same], pairs[~pairs.is_same]
assert (same.inliers < 10).sum() == 3 and (different.inliers > 20).sum() == 2

# %% [markdown]
# Each dot is a pair of photos. A typical pair of different cartons has
# 19{{= different.matches.median() }} matches but only 4{{= different.inliers.median() }} inliers,
# while a typical pair of the same carton keeps about 50{{~ same.inliers.median() }}. Geometry has
# pushed chance down to almost nothing. It is not perfect, though. Three true pairs are lost among the
# false ones, and two false pairs have many inliers. Those two were photographed in front of the
# same shelf. Geometry says that *something* is shared, and cannot know which part you care about.
#
# ## Where local features fail
#
# **Look-alikes.** These are two different products.

# %%
green, red = map(lesson.load_photo, ["arla-medium-fat-milk-07", "arla-standard-milk-09"])
lesson.show_matches(green, red)

# %% [markdown]
# They have 50{{= lesson.count_inliers(green, red)[1] }} inliers, and not one is a mistake: the
# design is the same. What differs is the colour, and SIFT works on the grey photo.

# %%
lesson.ask("colour")

# %% [markdown]
# **Smooth objects.** Here are two heaps of lemons.

# %%
lemons = [lesson.load_photo(name, "produce") for name in ["lemon-01", "lemon-02"]]
lesson.show_matches(*lemons)

# %% [markdown]
# A colour histogram sees the likeness at once, and here we get
# five{{= lesson.count_inliers(*lemons)[1] }} inliers, all by chance. Smooth skin has no pattern to
# recognise. Local features find *this object*, if it has texture. They do not find *this kind*.
#
# **Repeated patterns.** This time one carton faces a row of them.

# %%
single, row = map(lesson.load_photo, ["god-morgon-orange-juice-09", "god-morgon-orange-juice-12"])
lesson.show_matches(single, row)

# %% [markdown]
# The matches scatter over the copies, and one transform can explain only one copy. Of
# 65{{= lesson.count_inliers(single, row)[0] }} matches, 17{{= lesson.count_inliers(single, row)[1] }}
# are inliers. Windows, bricks and tiles do the same to photos of buildings.
#
# ## Going further
#
# This part is outside the lesson's 60 minutes.
#
# ### Exercise 4 (stretch): how many iterations?
#
# Say that a fraction $w$ of the matches are right, and a sample has $s$ of them. It is clean with
# probability $w^s$. So $k$ samples *all* fail with probability $(1 - w^s)^k$. With $w = 0.5$ and
# $s = 3$ that is $0.875^k$, which first drops below 0.01 at $k = 35$.
#
# The library always runs as many iterations as it is told. Write `count_iterations`, which returns
# the smallest $k$ that draws a clean sample with a probability of at least `confidence`.
#
# <details><summary>Hint</summary>
#
# Set $(1 - w^s)^k$ equal to `1 - confidence`, take the logarithm of both sides, and solve for $k$.
# Which way should you round?
#
# </details>


# %%
def count_iterations(inlier_fraction, sample_size, confidence):
    """The number of RANSAC iterations that finds a clean sample with this confidence."""
    # BEGIN SOLUTION
    failure_probability = 1 - inlier_fraction**sample_size
    return int(np.ceil(np.log(1 - confidence) / np.log(failure_probability)))
    # END SOLUTION


lesson.check(count_iterations)

# %% [markdown]
# At $w = 0.1$ and 99% confidence, samples of three need
# 4,603{{= count_iterations(0.1, 3, 0.99) }} iterations, and samples of one need
# 44{{= count_iterations(0.1, 1, 0.99) }}. Could one match be enough? A SIFT keypoint has a size and a
# direction as well as a place, so one match already says how far the object has moved, shrunk and
# turned. The library's search starts from such single matches, which makes it fast enough to verify
# dozens of photos for every query.
#
# ## Key points
#
# - A keypoint is a patch that can be found again. Its gradients point in more than one direction.
# - SIFT describes each patch at its own size and direction, so turning and scaling change little.
# - Every descriptor has a nearest neighbour. The ratio test keeps those that stand out.
# - RANSAC finds the transform that most matches agree on. Many inliers mean a shared object.
# - Local features need texture, ignore colour, and are confused by repetition.
#
# **Further reading.** Lowe, "Distinctive Image Features from Scale-Invariant Keypoints" (2004), has
# SIFT and the ratio test. RANSAC is from Fischler and Bolles, "Random Sample Consensus" (1981), and
# the corner response from Harris and Stephens, "A Combined Corner and Edge Detector" (1988).
#
# ## What matching costs
#
# How many distances does one query need?

# %%
distances_per_pair = len(left.descriptors) * len(right.descriptors)
for photo_count in 1, 372, 1_000_000:
    print(f"{photo_count:>9,} photos: {photo_count * distances_per_pair:>17,} distances")

# %% [markdown]
# At a few milliseconds a pair, a million photos would take about an hour for each query. A web
# search engine reads none of its pages when you ask it something, and
# [lesson 16](16_visual_words.ipynb) borrows its trick.
