# %% [markdown]
# # 00 · Search by example
#
# **Can a computer find photos that look like this one, without being told what is in them?** Click
# in the box of code below, which is called a **cell**, and press **Shift + Enter** to run it. The
# `[*]` beside it means "working". The first run can take half a minute.

# %%
import numpy as np

import cbirlib as cbir
from cbirlib.teaching import starter_photo, starter_photos
from cbirlib.teaching.lessons import lesson00 as lesson

photos = cbir.load_collection()
lesson.search_explorer(photos)

# %% [markdown]
# The first photo is the **query**, and the others are its N best matches in a **collection** of
# photos. Each photo has a **class**, such as "fish" or "tools". A result of the query's class is
# called **relevant**, and gets a ✓. The first bar shows the share of ✓s. The search itself sees only
# pixels, never a name or a class. That is **content-based image retrieval**.
#
# Three things work the same way in the searches of every lesson:
#
# - **Click a result**, and it becomes the query.
# - Press **why?** under a result, to see where its distance from the query comes from. The
#   explanation follows your settings, and will make more sense with each lesson.
# - The **Collection** menu chooses the photos. Four sets come with the course: `starter` (a bit of
#   everything), `produce` (fruit and vegetables), `clothing` and `cartons`. If your course was started
#   on other photos, they are there too. When a step names a photo, choose its collection first.
#
# **Predict:** will the same method be best for every query? Then try, in `starter`:
#
# - Choose the clownfish, `fish/fish9.jpg`, and go through the methods. Each takes a few seconds the
#   first time. Then do the same for `animals/cat.jpg`.
# - With the method "colours", press **why?** under a result. Which colours set it apart from the query?
# - Drag N up to 40. Where do the ✓s thin out? Put it back to 10.
# - Stay with "colours", and change the collection to `produce`, then to `clothing`. Watch the second bar.
# - Upload a photo of your own. It has no class, so you must judge the results yourself.
#
# <details><summary>Click here once you have tried: what did we see?</summary>
#
# Tiny thumbnails find no fish at all for the clownfish, and "many clues" finds ten out of ten. For
# the cat, it is the thumbnails that win. No method is best for every query, so the second bar
# averages over all of them. The ✓s tend to crowd at the front, which is the point of ranking.
#
# The photos matter as much as the method. Colour tells a lemon from a tomato, but not a shirt from a
# skirt.
#
# </details>

# %% tags=["verify"]
reports = [evaluate_on("starter", method) for method in lesson.widgets.METHODS.values()]
scores = np.array([report.scores("P@10") for report in reports])
clownfish, cat = (scores[:, starter_photos().find(name)] for name in ("fish9", "cat"))
assert (clownfish[0], clownfish[-1]) == (0, 1) and cat[0] > cat[1:].max()
assert evaluate_on("produce", "hsv").precision(10) > 4 * evaluate_on("clothing", "hsv").precision(
    10
)

# %% [markdown]
# **You will learn to**
#
# 1. describe a photo by a few numbers;
# 2. rank photos by the distance between those numbers;
# 3. measure how good the results are.
#
# **You need** basic NumPy: slices, `sum` and `mean`. **It takes** about 15 minutes.
#
# > **New to Jupyter?** Run each cell in turn, from the top, with Shift + Enter. Change any code you
# > like, and run it again. If you get a `NameError`, you have probably skipped a cell. If things get
# > tangled, choose **Kernel ▸ Restart Kernel and Run All Cells** from the menu: what you typed is kept.
# > If a double click turns this text into code, Shift + Enter turns it back.
#
# ## 1. Describe
#
# To NumPy, a photo is an array of shape (height, width, 3). Each pixel has three **channels**, its
# red, green and blue, from 0 to 255. Photos come in all sizes, so we first boil each one down to a
# list of fixed length, called its **descriptor** or **feature vector**. Ours is a thumbnail of just 4 × 4 patches.

# %%
lesson.shrunken("bison", "pig", "parthenon")

# %% [markdown]
# Each patch is the mean colour of the pixels that it covers, which makes 4 × 4 × 3 = 48 numbers.
# The animals are gone, but you can still tell which two photos belong together.
#
# ### Exercise 1 (warm-up): a thumbnail of one patch
#
# Return the mean red, the mean green and the mean blue of `image`: three numbers from 0 to 255.
# Put your code in place of the `raise` line, and run the cell. Its last line tries your function,
# and says what is wrong if anything is.
#
# Stuck? Click the hint. Still stuck? The `solutions` folder, in the file list on the left, has
# every lesson with its answers. You may also skip an exercise, since nothing later depends on it.
#
# <details><summary>Hint</summary>
#
# `mean` averages away the axes that you name, and it can take several: `axis=(…, …)`. The rows are
# axis 0, the columns are axis 1, and the channels are axis 2.
#
# </details>


# %%
def mean_colour(image):
    """The mean red, green and blue of an image of shape (height, width, 3)."""
    # BEGIN SOLUTION
    return image.mean(axis=(0, 1))
    # END SOLUTION


lesson.check(mean_colour)

# %% [markdown]
# ## 2. Compare and rank
#
# Is orange more like red or like blue? Write each colour with its channels divided by 255. Then
# subtract, drop the minus signs, and add.
#
# | | Red | Green | Blue | Distance from orange |
# |---|---|---|---|---|
# | orange | 1.0 | 0.5 | 0.0 | 0 |
# | red | 0.9 | 0.1 | 0.1 | 0.1 + 0.4 + 0.1 = **0.6** |
# | blue | 0.1 | 0.3 | 0.9 | 0.9 + 0.2 + 0.9 = **2.0** |
#
# This is the **L1 distance**. The smaller it is, the more alike the two lists are.
#
# $$L_1(a, b) = \sum_i \left| a_i - b_i \right|$$
#
# ### Exercise 2: the L1 distance
#
# `a` and `b` are flat arrays of floats, of the same length. Return one number.
#
# <details><summary>Hint</summary>
#
# `a - b` makes all the differences at once, and `np.abs` drops their signs.
#
# </details>


# %%
def l1_distance(a, b):
    """The sum of the absolute differences between two descriptors."""
    # BEGIN SOLUTION
    return np.abs(a - b).sum()
    # END SOLUTION


lesson.check(l1_distance)

# %% [markdown]
# That is all that a search engine needs. Here is a whole one, in ten lines. `describe` is exercise 1
# for 16 patches at once, and you need not follow its `reshape`. `search` is exercise 2 for every photo
# at once, and then a sort.


# %%
def describe(image):
    h, w = image.shape[0] // 4, image.shape[1] // 4  # the size of one patch
    patches = image[: 4 * h, : 4 * w].reshape(4, h, 4, w, 3)  # 4 patches down, 4 across
    return patches.mean(axis=(1, 3)).ravel() / 255  # 48 numbers from 0 to 1


def search(query, n):
    distances = np.abs(table - table[query]).sum(axis=1)  # L1 to every photo
    distances[query] = np.inf  # finding the query itself is no help
    nearest = np.argsort(distances)[:n]  # the positions of the n smallest
    return nearest, distances[nearest]


starter = starter_photos()
table = np.array([describe(starter.image(p)) for p in range(len(starter))])

# %% [markdown]
# The table has one row for each starter photo. It is called the **index**, and it is made just once, so a
# search never has to open a photo. Search with photo number 0, and then try other numbers.

# %%
query = 0
nearest, distances = search(query, n=5)
cbir.Hits(starter, nearest, distances, query)

# %% tags=["verify"]
assert starter.names[query] == "animals/bison.jpg"
assert {starter.find("pig"), starter.find("chicken")} <= set(nearest)

# %% [markdown]
# These are the results of "tiny thumbnails" at the top of the page: the query's **nearest
# neighbours**. Under each one stand its rank and its distance.

# %%
lesson.ask("why")

# %%
lesson.ask("zero")

# %% [markdown]
# ## 3. Measure
#
# Say that the first five results are ✓ ✓ ✗ ✓ ✗. Three of the five are relevant, so the **precision
# at 5** is 3/5 = 0.6. The precision at 2 is 2/2 = 1.
#
# $$\text{precision at } N = \frac{\text{relevant results among the first } N}{N}$$
#
# ### Exercise 3: precision at N
#
# `is_right` is an array that holds `True` for each relevant result and `False` for the others,
# nearest first. It has at least `n` values. Return a number from 0 to 1.
#
# <details><summary>Hint</summary>
#
# Slice off the first `n`. When NumPy adds or averages, `True` counts as 1 and `False` as 0.
#
# </details>


# %%
def precision_at(is_right, n):
    """The share of the first `n` results that are relevant."""
    # BEGIN SOLUTION
    return is_right[:n].sum() / n
    # END SOLUTION


lesson.check(precision_at)

# %% [markdown]
# One query may be lucky. So we let every photo be the query once, and take the mean. `cbirlib`, this
# course's library, does that for any descriptor, ours included.

# %%
index = cbir.build_index(starter, describe, distance="l1")
print(f"Mean precision at 10: {cbir.evaluate(index).precision(10):.2f}")

# %% tags=["verify"]
assert abs(cbir.evaluate(index).precision(10) - 0.5) < 0.03
assert starter.count_classes()["windmills"] == 14
chance = reports[0].n_relevant.mean() / (len(starter) - 1)

# %% [markdown]
# On the 193{{= len(starter) }} starter photos, about half of the results are relevant. Picking photos at random would
# score 0.13{{= chance }}, and "many clues" scores 0.64{{= reports[-1].precision(10) }}. (The starter classes were labelled by a model, and
# "relevant" only means "of the same class". You may disagree with a ✗ or two.)

# %%
lesson.ask("ceiling")

# %% [markdown]
# ## Where the course goes
#
# Every engine describes, compares and ranks. From here on you will improve one step at a time, and
# measure whether it helped. On the way you will rebuild the engines of two research papers.
# Lessons 00 to 14 are part one.
#
# | Lessons | The question | Start at |
# |---|---|---|
# | 01 to 04 | What should a descriptor hold: colours, places, edges? | [Colour spaces](01_colour_spaces.ipynb) |
# | 05, 06 | How do we compare descriptors, and judge an engine? | [Distances](05_distances.ipynb) |
# | 07, 08 | How do the two papers' engines work? | [Feature selection](07_feature_selection.ipynb) |
# | 09 to 11 | Do the papers' claims hold? | [Standard descriptors](09_standard_descriptors.ipynb) |
# | 12, 13 | How do we get far past them? | [Re-ranking](12_reranking_and_feedback.ipynb) |
# | 14 | What works on *your* photos? | [Your own collection](14_your_own_collection.ipynb) |
#
# Part two turns to other kinds of search, and to the methods of today's engines.
#
# | Lessons | The question | Start at |
# |---|---|---|
# | 15, 16 | How do we find the very same object, seen from another side? | [Keypoints and matching](15_keypoints_and_matching.ipynb) |
# | 17 | Which photos are edited copies of one another? | [Near duplicates](17_near_duplicates.ipynb) |
# | 18 | How do we search a million photos without comparing them all? | [Search at scale](18_search_at_scale.ipynb) |
# | 19 | Can a sentence be the query? | [Search by text](19_search_by_text.ipynb) |
# | 20 | How good an engine can you build, on queries that you have not seen? | [The challenge](20_the_challenge.ipynb) |
#
# ## Going further
#
# This part is outside the lesson's 15 minutes.
#
# ### Exercise 4 (stretch): through the looking glass
#
# To you, a macaw that faces left is the same as one that faces right. To our engine it is not.

# %%
lesson.mirrored(starter_photo("scarlet_macaw"))

# %% tags=["verify"]
macaw = starter_photo("scarlet_macaw")
assert np.abs(describe(macaw) - describe(macaw[:, ::-1])).sum() > distances.max()

# %% [markdown]
# That is further than the bison is from any of its five results. Write a distance that a mirror
# cannot fool. `a` and `b` are thumbnails of floats, of the same shape (rows, columns, 3). Find the
# L1 distance from `a` to `b`, and from `a` to `b` with left and right swapped. Return the smaller.
#
# <details><summary>Hint</summary>
#
# The slice `::-1` runs through one axis backwards. Which axis goes from left to right? Python's own
# `min(x, y)` picks the smaller of two numbers.
#
# </details>


# %%
def mirror_distance(a, b):
    """The L1 distance from `a` to `b` or to its mirror image, whichever is nearer."""
    # BEGIN SOLUTION
    return min(np.abs(a - b).sum(), np.abs(a - b[:, ::-1]).sum())
    # END SOLUTION


lesson.check(mirror_distance)

# %% [markdown]
# ## Key points
#
# - A descriptor stands for a photo. The engine knows nothing that the descriptor has left out.
# - To search is to sort the photos by their distance from the query.
# - Precision at N is the share of the first N results that are relevant. Average it over many queries.
#
# **Further reading.** Flickner and others, "Query by Image and Video Content: The QBIC System"
# (1995), shows one of the first engines of this kind. Torralba, Fergus and Freeman, "80 Million
# Tiny Images" (2008), shows how far thumbnails can go.
#
# ## When a cloud passes
#
# One last search. The query is the very same bison, with every channel cut to 60%.

# %%
dim_bison = (0.6 * starter_photo("bison")).astype(np.uint8)
index = cbir.build_index(starter, describe, distance="l1")
print("The original has rank", index.search(dim_bison, n=193).names.index("animals/bison.jpg") + 1)
index.search(dim_bison, n=5)

# %% tags=["verify"]
names = index.search(dim_bison, n=30).names
assert names[0] == "household/blackslate.jpg" and "animals/bison.jpg" not in names

# %% [markdown]
# The best match is a blackboard, and the bison itself is far down the list. You can see that the
# grass is still green, but all 48 numbers have changed. [Lesson 01](01_colour_spaces.ipynb) finds a
# way to write a colour in which "green" and "dim" are separate numbers.
