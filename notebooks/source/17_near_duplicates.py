# %% [markdown]
# # 17 · Near duplicates
#
# **Which of these are copies of the first photo?** Run the cell, and decide before you read on.

# %%
import numpy as np

import cbirlib as cbir
from cbirlib import hashing
from cbirlib.teaching import show_source, starter_photo
from cbirlib.teaching.lessons import lesson17 as lesson

photos = cbir.load_collection()
lesson.show_copies_and_views()

# %% [markdown]
# A and C are copies. A was saved at a low JPEG quality, and C was cropped, mirrored, tinted and
# captioned. B looks far more like the original than C does, yet it is another photo: the shelf has
# moved behind the carton.
#
# We call two files **near duplicates** if they come from one exposure, one press of the shutter.
# Finding them tidies an album, traces a picture across the web, and keeps a test set honest: a
# query whose copy is in the collection is too easy.
#
# **You will learn to**
#
# 1. reduce a photo to 64 bits that survive some edits;
# 2. compare those bits, join the matches into groups, and score the groups;
# 3. tell a copy from another photo of the same thing.
#
# **You need** precision and recall ([lesson 06](06_evaluation.ipynb)), the DCT
# ([lesson 09](09_standard_descriptors.ipynb)), and keypoints and RANSAC
# ([lesson 15](15_keypoints_and_matching.ipynb)).
# **It takes** about 55 minutes.
#
# ## 1. A photo in 64 bits
#
# A checksum finds files that are equal byte for byte, and changes completely when one pixel does.
# We want the opposite: a short code that hardly changes as long as the photo *looks* the same. That
# is a **perceptual hash**. The best known, **pHash**, takes three steps.

# %%
horse = starter_photo("horse")
lesson.draw_hash_steps(horse)

# %% [markdown]
# The thumbnail forgets the photo's size and colour. The DCT writes the thumbnail as a sum of waves,
# and keeping only the 8 × 8 slowest forgets the fine detail, which is what JPEG damages. Red
# coefficients are positive and blue ones negative. Last, each coefficient becomes one bit: is it
# above the median (yellow) or not?
#
# Try it by hand on a thumbnail $G$ of 2 × 2 pixels. There are just two waves, the rows of $B$: a
# flat one, which adds, and a step, which subtracts.
#
# $$G = \begin{pmatrix} 9 & 1 \\ 7 & 3 \end{pmatrix} \qquad
# B = \begin{pmatrix} 1 & 1 \\ 1 & -1 \end{pmatrix}$$
#
# | Coefficient | Working | Above the median, 8? |
# |---|---|---|
# | everything | 9 + 1 + 7 + 3 = 20 | 1 |
# | left minus right | (9 + 7) − (1 + 3) = 12 | 1 |
# | top minus bottom | (9 + 1) − (7 + 3) = 0 | 0 |
# | one diagonal minus the other | (9 + 3) − (1 + 7) = 4 | 0 |
#
# The hash is 1100. Two matrix products give all the coefficients at once, for any size. The first
# applies the waves down the columns, and the second along the rows:
#
# $$C = B\,G\,B^\top \qquad \text{bit}_{ij} = \left[\, C_{ij} > \operatorname{median}(C) \,\right]$$
#
# ### Exercise 1: a DCT hash
#
# Write `dct_hash`. `grey` is a square thumbnail, and `basis` has one wave in each row. Its shape is
# (waves, side), so there are waves × waves bits. Return a flat array of booleans, with the
# coefficients taken row by row.
#
# <details><summary>Hint</summary>
#
# `@` multiplies matrices, and `.T` transposes one. Then you need `np.median` and `.ravel()`.
#
# </details>


# %%
def dct_hash(grey, basis):
    """For each DCT coefficient of `grey`, whether it is above their median."""
    # BEGIN SOLUTION
    coefficients = basis @ grey @ basis.T
    return (coefficients > np.median(coefficients)).ravel()
    # END SOLUTION


lesson.check(dct_hash)

# %% [markdown]
# The library's version makes the thumbnail too. Its 64 bits fit in 8 bytes, which are usually
# written in hexadecimal.

# %%
bits = hashing.compute_phash(horse)
print(f"{bits.sum()} of {bits.size} bits are set:", np.packbits(bits).tobytes().hex())
show_source(hashing.compute_phashes, hashing.compute_low_frequencies, hashing.make_dct_basis)

# %%
lesson.ask("half as bright")

# %% [markdown]
# To compare two hashes, count the bits in which they differ. That is the **Hamming distance**: from
# 1100 to 1010 it is 2. Two unrelated photos disagree on about half of their bits, as two runs of
# coin tosses would. So 0 means "alike", and about 32 means "nothing in common".
#
# **Predict** which edits the hash will survive. Then try, with `animals/horse.jpg` in `starter`:
#
# - Shrink, recompress and darken the photo by 100%.
# - Crop it. How little does it take to change 10 bits?
# - Mirror it, at any amount above 0. Look at *where* the orange bits are.

# %%
lesson.edit_explorer(photos)

# %% tags=["verify"]
from cbirlib.teaching.lessons.lesson17.copies import ADJUSTABLE_EDITS, measure_recall_by_kind


def count_changed_bits(edit, amount):
    return (hashing.compute_phash(ADJUSTABLE_EDITS[edit](horse, amount)) != bits).sum()


worst_harmless = max(count_changed_bits(edit, 1) for edit in ("shrink", "recompress", "darken"))
is_changed = hashing.compute_phash(horse[:, ::-1]) != bits
assert is_changed.reshape(8, 8)[:, 1::2].sum() > 0.8 * is_changed.sum()

# %% [markdown]
# Edits that leave everything in its place change at most two{{= worst_harmless }} bits, however
# ugly the result. Edits that *move* things are another matter. A crop of 20% on the slider takes
# just a tenth off the top and the left, and changes 14{{= count_changed_bits("crop", 0.2) }} bits.
# A mirror changes 30{{= count_changed_bits("mirror", 1) }}, as if it were another photo. They lie
# in every second column, for a reason that exercise 4 will use.
#
# ### Exercise 2: every Hamming distance
#
# Write `hamming_matrix`. `hashes` is a boolean array with one row for each photo. Return a square
# matrix of integers, whose entry `[i, j]` is the distance from photo `i` to photo `j`.
#
# <details><summary>Hint</summary>
#
# `hashes[:, None]` has shape (photos, 1, bits). Compare it with `hashes`, and broadcasting gives
# (photos, photos, bits). Which axis do you sum over?
#
# </details>


# %%
def hamming_matrix(hashes):
    """The number of bits in which each pair of hashes differs."""
    # BEGIN SOLUTION
    return (hashes[:, None] != hashes).sum(axis=2)
    # END SOLUTION


lesson.check(hamming_matrix)

# %% [markdown]
# ## 2. From pairs to groups
#
# This time there is no query. We want *all* the copies in a collection, in groups. So choose a
# **threshold**, and link every two photos whose distance is at most that many bits.

# %%
lesson.draw_chain()

# %% [markdown]
# Photos 0 and 5 are too far apart to be linked, but both are linked to 2. A copy of a copy is a
# copy, so all three belong together. A set of photos joined by chains of links is a **connected
# component** of the graph. There are three here.
#
# To find them, give each photo its own number as a label. Then let every photo take the lowest
# label among itself and its neighbours, all at once, until nothing changes.
#
# | Photo | 0 | 1 | 2 | 3 | 4 | 5 |
# |---|---|---|---|---|---|---|
# | at the start | 0 | 1 | 2 | 3 | 4 | 5 |
# | after one step | 0 | 1 | **0** | 3 | **1** | **2** |
# | after two steps | 0 | 1 | 0 | 3 | 1 | **0** |
#
# ### Exercise 3: connected groups
#
# Write `connected_groups`. `linked[i, j]` is True if photos `i` and `j` are linked, and every photo
# is linked to itself. Return, for each photo, the lowest photo number in its group.
#
# <details><summary>Hint 1</summary>
#
# Start from `np.arange(len(linked))`. Photo `i`'s next label is `labels[linked[i]].min()`.
#
# </details>
# <details><summary>Hint 2</summary>
#
# A chain can be long. Repeat the step in a `while True` loop, and return when `np.array_equal` says
# that the new labels are the old ones.
#
# </details>


# %%
def connected_groups(linked):
    """For each photo, the lowest photo number that a chain of links reaches."""
    # BEGIN SOLUTION
    labels = np.arange(len(linked))
    while True:
        lowest = np.array([labels[row].min() for row in linked])
        if np.array_equal(lowest, labels):
            return labels
        labels = lowest
    # END SOLUTION


lesson.check(connected_groups)

# %% [markdown]
# To score groups we must know the truth, so we plant it. The next cell takes 33 starter photos and
# seven of cartons, and makes three edited copies each of 30 of them. Scores are counted **over
# pairs**. Precision is the share of the pairs in our groups that really are copies, and recall is
# the share of the true pairs that we put in one group.

# %%
planted = lesson.load_planted()
hashes = [hashing.compute_phash(planted.image(i)) for i in range(len(planted))]
distances = hashing.compute_hamming_distances(hashes, hashes)
groups = hashing.label_groups(distances <= 4)
precision, recall = hashing.score_pairs(groups, planted.labels)
print(f"{len(planted)} photos, threshold 4: precision {precision:.2f}, recall {recall:.2f}")

# %% [markdown]
# No group is wrong, but most true pairs are missing. Surely a higher threshold will mend that?
#
# **Predict** the best recall that you can get with precision above 0.95. Then try:
#
# - Raise the threshold until precision first falls. What is in the largest group?
# - Find the kinds of edit that are still missed at 16.
# - Step from 18 to 22, and watch the size of the largest group.

# %%
lesson.threshold_explorer()


# %% tags=["verify"]
def score_at(threshold):
    return hashing.score_pairs(hashing.label_groups(distances <= threshold), planted.labels)


def count_largest(threshold):
    return np.bincount(hashing.label_groups(distances <= threshold)).max()


best_recall = max(score_at(t)[1] for t in range(31) if score_at(t)[0] > 0.95)
by_kind = measure_recall_by_kind(hashing.label_groups(distances <= 16))
assert by_kind["mirrored"] == by_kind["cropped"] == 0

# %% [markdown]
# With precision above 0.95, recall stops at 0.39{{= best_recall }}. At 16 bits, not one mirrored or
# cropped copy has been found, and precision is already down to 0.73{{= score_at(16)[0] }}. Then the
# groups collapse: the largest has 10{{= count_largest(18) }} photos at 18 bits, and
# 123{{= count_largest(22) }} at 22. Chains that joined copies now join strangers.
#
# **No threshold is right**, because many copies are further from their originals than different
# photos are from each other. A larger collection is worse: ten times the photos make a hundred
# times the pairs that could be close by chance.

# %%
lesson.ask("one false link")

# %% [markdown]
# ## 3. Propose, then verify
#
# Keypoints survive the crops and turns that defeat a hash. But photo B, at the top of this lesson,
# shares plenty of keypoints with the original. What does a copy have that B lacks?
#
# An edit moves *all* the pixels in the same way: one shift, one turn and one change of scale, which
# together are a **similarity transform**. A second exposure almost never does. Near things move
# further than far ones, which is **parallax**, and turning the camera changes the perspective. So:
#
# 1. Match keypoints, and fit a similarity transform by RANSAC.
# 2. Use it to lay one photo over the other.
# 3. Cut the overlap into blocks, and ask of each whether its edges run the same way in both photos.
#    Recolouring changes how strong an edge is, but seldom its direction.
#
# This is **photometric verification**. **Predict** where the blocks will conflict for each pair in
# the menu, and then look.

# %%
lesson.verification_explorer()

# %% [markdown]
# A copy agrees everywhere but under its caption. In two exposures, the transform can fit the carton
# or the shelf, and not both. The perspective figure is a second test: how far the blocks would move
# if we let the transform bend, as turning a camera or zooming its lens bends a picture. For a copy
# there is next to nothing left to explain.

# %%
lesson.ask("many inliers")

# %% [markdown]
# Verifying a pair takes milliseconds, and 10,000 photos make 50 million pairs. So the library's
# `find_duplicates` first **proposes** a few **candidates** for each photo: those with a similar DCT
# thumbnail in any of eight orientations, and those that share keypoints, mirrored or not. It
# verifies only these, and returns the connected components. The proposals may be generous, since
# the verification says no.

# %%
duplicates = cbir.find_duplicates(planted)
precision, recall = lesson.score_duplicates(duplicates)
print(f"{duplicates.summarise()} Precision {precision:.2f}, recall {recall:.2f}")

# %% [markdown]
# Recall has gone from 0.39{{= best_recall }} to 0.98{{= recall }}, with no false pair and no
# threshold for you to set. There are constants inside, though, and some of these very photos helped
# to choose them. The manual's results page scores collections that did not. Here are the groups
# among the first twelve files:

# %%
cbir.find_duplicates(planted.subset(range(12)))

# %% tags=["verify"]
assert precision == 1

# %% [markdown]
# Each row is one exposure, and each file is named after its edit. For your own photos, run
# `cbir.find_duplicates("my-photos")` in a new cell. It only reports: no file is moved or deleted.
#
# ## Going further
#
# This part is outside the lesson's 55 minutes.
#
# ### Exercise 4 (stretch): a hash that ignores mirrors
#
# Here are the DCT coefficients of a small random thumbnail, and of its mirror image.

# %%
grey = np.random.default_rng(0).integers(0, 10, (6, 6))
print(hashing.compute_low_frequencies(grey, 4).round())
print(hashing.compute_low_frequencies(grey[:, ::-1], 4).round())

# %% [markdown]
# Every second wave is bright on one side where it is dark on the other, so a mirror changes its
# coefficient in just one way. Write `mirror_proof_hash`, which is like `dct_hash` but first throws
# away exactly what a mirror can change about a coefficient. Treat all the coefficients alike. The
# library has no such hash. What might it cost?
#
# <details><summary>Hint</summary>
#
# Only signs differ. Compare each coefficient's absolute value with the median of those values.
#
# </details>
# <details><summary>The cost</summary>
#
# It cannot tell a photo from its negative, or bright-on-the-left from bright-on-the-right. Every
# **invariance** discards information, and lets more unrelated photos look alike. The other remedy
# is to hash both the photo and its mirror image, and take the smaller distance.
#
# </details>


# %%
def mirror_proof_hash(grey, basis):
    """A DCT hash that is the same for `grey` and for its mirror image."""
    # BEGIN SOLUTION
    sizes = np.abs(basis @ grey @ basis.T)
    return (sizes > np.median(sizes)).ravel()
    # END SOLUTION


lesson.check(mirror_proof_hash)

# %% [markdown]
# ## Key points
#
# - pHash keeps one bit for each of the 64 slowest waves of a grey thumbnail. It survives resizing,
#   recompression and changes of brightness, but not edits that move things.
# - Links under a threshold make a graph, and its connected components are the groups. One false
#   link can make many false pairs.
# - Propose cheaply, and verify carefully. Two photos are copies if one similarity transform
#   explains their whole overlap.
#
# **Further reading.** Zauner, "Implementation and Benchmarking of Perceptual Image Hash Functions"
# (2010), describes pHash. Douze and others, "The 2021 Image Similarity Dataset and Challenge", take
# copy detection to a million photos.
#
# ## Too many pairs
#
# Your `hamming_matrix` compares everything with everything. How far does that go?

# %%
for count in (1_000, 1_000_000):
    print(f"{count:>9,} photos: {count * (count - 1) // 2:>15,} pairs")

# %% [markdown]
# Half a million million pairs is too many even for 64 bits, and each photo has hundreds of
# keypoints as well. `find_duplicates` never looks at most pairs.
# [Lesson 18](18_search_at_scale.ipynb) shows how to find near neighbours without looking.
