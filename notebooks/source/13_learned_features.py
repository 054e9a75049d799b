# %% [markdown]
# # 13 · Learned features
#
# **What do two hammers have in common?** Run this cell to see the colour histogram's opinion, as a
# chi-squared distance from 0 to 1.

# %%
import numpy as np

import cbirlib as cbir
from cbirlib.descriptors import dinov2
from cbirlib.teaching import show_source, starter_photo, starter_photos
from cbirlib.teaching.lessons import lesson13 as lesson

photos = starter_photos()
lesson.semantic_gap()

# %% [markdown]
# The fish is nearly a twin, and the other hammer is about as far away as a photo can be. Nothing has
# gone wrong: the colours were counted perfectly. The distance between what a descriptor measures and
# what you *mean* is called the **semantic gap**. We have narrowed it by thinking of better things to
# count. This lesson tries a descriptor whose weights nobody chose.
#
# **You will learn to**
#
# 1. search with a neural network's features, and find out what they ignore;
# 2. see how a descriptor can be learned without any labels;
# 3. map a collection, and find the queries where a histogram still wins.
#
# **You need** cosine distance ([lesson 05](05_distances.ipynb)), mAP
# ([lesson 06](06_evaluation.ipynb)) and the ensemble ([lesson 12](12_reranking_and_feedback.ipynb)),
# but nothing about neural networks. **It takes** about 55 minutes.
#
# The network's outputs for the built-in photos come with the course, so there is nothing to install.
# Only your own photos need the network itself, and the widgets tell you what to do when you get
# there. The text describes the `starter` collection, and the search widgets can switch to the others.
#
# ## 1. A network is just another descriptor
#
# In lesson 04 you cut a photo into blocks, and multiplied each by five filters. People chose those
# twenty weights. A **neural network** starts in the same way.

# %%
lesson.patches(starter_photo("giraffe"))

# %% [markdown]
# Each **patch** of 14 × 14 pixels goes through 384 filters. Then, in each of twelve **layers**, every
# patch revises its 384 values in the light of all the others, and a summary is gathered from them.
# There are about 22 million weights, and none was chosen by hand. They were **learned**: adjusted a
# little at a time, over 142 million photos, which is called **training**. This network is the small
# version of **DINOv2**.
#
# To us it is a function from a photo to 384 numbers. A learned descriptor like this is called an
# **embedding**, and it goes into an index like any other. The next cell builds that index beside
# three that you know.

# %%
indexes = lesson.available_indexes(photos)
lesson.searches(indexes, "giraffe", "ensemble", "dinov2")

# %% tags=["verify"]
from cbirlib.descriptors.precomputed import QUERY_EDITS


def find_names(method, query, n):
    query = photos.find(query) if isinstance(query, str) else query
    return " ".join(indexes[method].search(query, n).names)


assert indexes["dinov2"].features[0].shape == (len(photos), 384)
assert find_names("dinov2", "giraffe", 1) == "animals/giraffe2.jpg"
assert all(name in find_names("dinov2", "giraffe", 6) for name in ("jaguar", "horse"))
assert "giraffe2" not in find_names("ensemble", "giraffe", 6)

# %% [markdown]
# The ensemble sees something brown under a blue sky, as it did in lesson 12. The network's first
# result is the only other giraffe, though that is a close-up of a neck. Then come a jaguar and some
# horses. It also offers two{{= find_names("dinov2", "giraffe", 6).count("monuments") }} towers: tall and thin still counts for something.
#
# The 384 values are no histogram. They can be negative, and no single one has a name. What matters
# is the *direction* in which they point, so we use the cosine distance of lesson 05. Scale each
# embedding to length 1, which is called **L2 normalisation**, and the cosine is just a sum of
# products, or **dot product**. For (3, 4) and (4, 3), which both
# have length 5,
#
# $$d = 1 - \frac{a}{\lVert a \rVert} \cdot \frac{b}{\lVert b \rVert}
# = 1 - (0.6 \times 0.8 + 0.8 \times 0.6) = 0.04$$
#
# ### Exercise 1 (warm-up): every search at once
#
# Write `cosine_table`. `rows` has shape (photos, values), and no row is all zeros. Return the
# (photos, photos) table of cosine distances, which is called a **distance matrix**.
#
# <details><summary>Hint 1</summary>
#
# `np.linalg.norm(rows, axis=1, keepdims=True)` gives each row's length, in a shape to divide by.
#
# </details>
# <details><summary>Hint 2</summary>
#
# Entry `[i, j]` of `x @ x.T` is the sum of the products of rows `i` and `j`.
#
# </details>


# %%
def cosine_table(rows):
    """The cosine distance between each pair of rows."""
    # BEGIN SOLUTION
    units = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return 1 - units @ units.T
    # END SOLUTION


lesson.check(cosine_table)

# %% [markdown]
# The library's part is short, because the weights do the work: it crops the photo, standardises
# its channels and calls the network. Outside this lesson,
# `cbir.build_index(photos, "dinov2")` is all that you need.

# %%
show_source(dinov2.run_image_encoder, dinov2.network_input)

# %% [markdown]
# We cannot read 22 million weights, but we can experiment on them. Change the query, and see whether
# the original is still found.
#
# **Predict** which changes will fool the histogram, and which the network. Then try:
#
# - In `starter`, make the hammer grey. Swap its red and blue.
# - Shuffle its pixels. What does the network see in that?
# - Click another result, and turn it upside down. Which method minds?

# %%
lesson.change_explorer(indexes)

# %% tags=["verify"]
grey, shuffled = (
    QUERY_EDITS[name](starter_photo("hammer1")) for name in ("grey", "pixels shuffled")
)
assert find_names("dinov2", grey, 6).count("hammer") == 6
assert "hammer1" not in find_names("hsv", grey, 100)
assert set(indexes["dinov2"].search(shuffled, 6).labels) <= {"galaxies", "nebulae"}
assert find_names("hsv", shuffled, 1) == "tools/hammer1.jpg"

# %% [markdown]
# The two are almost opposites. Take the colour away and the histogram loses the hammer altogether,
# while the network goes on finding hammers of every colour. Shuffle the pixels and the histogram
# notices nothing, while the network sees a field of stars. Every descriptor is a choice of what to
# ignore, and this one has learned to ignore most of what our first one measured. In lesson 10's
# terms, the two are **invariant** to different things.

# %%
lesson.ask("gap")

# %% [markdown]
# ## 2. Learning without labels
#
# Nobody told DINOv2 what a hammer is. It learned from a game that needs no labels. Take a photo, and
# make two **views** of it, each cropped and lit at random. Making such copies is called
# **data augmentation**.

# %%
lesson.some_views("kingfisher", "colosseum")

# %% [markdown]
# The aim is to give the two views of a photo the same descriptor, while keeping different photos
# apart. We know which views belong together because we made them. Learning from such home-made
# answers is called **self-supervised**.
#
# We can play a tiny version. Keep a fixed descriptor, and learn only one weight for each of its
# values. Here are two values for two photos:
#
# | | Lightness in view 1, view 2 | Redness in view 1, view 2 |
# |---|---|---|
# | first photo | 50, 30 | 10, 12 |
# | second photo | 60, 80 | −5, −7 |
# | **typical difference** | 20 | 2 |
# | weight | 0.05 | 0.5 |
#
# A value that changes between two views of the *same* photo cannot be trusted, so it gets little
# weight. With $u$ and $v$ for the two views, the weight of value $j$ is 1 over its
# **root mean square** (RMS) difference:
#
# $$w_j = \frac{1}{\sqrt{\text{mean over the photos of } (u_j - v_j)^2}}$$
#
# ### Exercise 2: learn the weights
#
# Write `steady_weights`. `first` and `second` have shape (photos, values), and hold the descriptors
# of each photo's two views. Return one weight for each value. No RMS difference is 0.
#
# <details><summary>Hint</summary>
#
# Subtract, square, average, root, invert. The photos run down the rows, so the mean is over
# `axis=0`.
#
# </details>


# %%
def steady_weights(first, second):
    """A weight for each value: large if two views of a photo agree on it."""
    # BEGIN SOLUTION
    rms_difference = np.sqrt(((first - second) ** 2).mean(axis=0))
    return 1 / rms_difference
    # END SOLUTION


lesson.check(steady_weights)

# %% [markdown]
# Now for real photos, with eight values: the mean L, a and b, each divided by 100, and the five
# global edge bins. We learn the weights on half of the photos, the **training set**, and play the
# game on the *other* half, the **test set**: is each view's nearest partner, by L2, the right one? **Predict** which value will get least weight.

# %%
lesson.learned_weights()

# %% tags=["verify"]
weight_axes, accuracy_axes = lesson.learned_weights().axes
equal_accuracy, learned_accuracy = (bar.get_height() for bar in accuracy_axes.patches)
assert np.argmin([bar.get_width() for bar in weight_axes.patches]) == 0  # lightness

# %% [markdown]
# It has found out for itself that lightness is not to be trusted, and among photos that it never
# saw it now finds 64%{{= learned_accuracy }} of the partners, up from 43%{{= equal_accuracy }}.
# DINOv2's game has more rules, and it adjusts the filters themselves,
# but the idea is this one. Its views differ in crop, in light and in colour, and some are made grey.
# That is why your grey hammer did not trouble it. When so little else stays the same between two
# views, a good way to win is to describe *what is in the picture*.

# %%
lesson.ask("views")

# %% [markdown]
# ## 3. How good is it, and where does it fail?
#
# Let every photo be the query. The last three columns are each method's gain over `hsv`.

# %%
reports = {name: cbir.evaluate(index) for name, index in indexes.items()}
cbir.compare(reports, measures=("P@10", "mAP")).round(2)

# %% [markdown]
# With no re-ranking at all, the network has the best first ten by a long way: a precision of
# 0.77{{= reports["dinov2"].score("P@10") }}, against the ensemble's
# 0.64{{= reports["ensemble"].score("P@10") }}. Over the whole list its lead is smaller, with a mAP of
# 0.65{{= reports["dinov2"].score("mAP") }} against 0.62{{= reports["ensemble"].score("mAP") }}.
#
# To learn more, we would like to look at the collection, but nobody
# can picture 384 dimensions. **t-SNE** is a way to move points about on a page until each lies near
# its true neighbours, which is called **dimensionality reduction**. It is given only the distances. The classes are painted on afterwards.

# %%
maps = lesson.flat_maps(indexes, "hsv", "ehd", "dinov2")
lesson.draw_maps(maps)

# %% [markdown]
# Under `hsv` and `ehd`, most classes run into each other. Under `dinov2` they form islands, but not
# quite *our* islands: galaxies and nebulae share one, and the household things are scattered.
#
# **Predict** how the histogram's map will look with the photos on it. They are eased apart so
# that none is hidden; move the slider to 0 for their true places. Then try:
#
# - Find the hammers on each map. Are they together?
# - On the network's map, look inside the tools. Has it made groups that our labels lack?

# %%
lesson.map_explorer(maps)

# %% [markdown]
# The histogram sorts the photos by background: black, white, sky blue, grass green. The network puts
# hammers by hammers and pliers by pliers, finer than our classes go.
#
# A flat map must bend the truth, and the percentage under each of the three maps says by how much. Suppose that a
# photo's three true nearest neighbours are photos 4, 7 and 9, and that on the map they are 9, 2 and
# 4. It has kept two of three. The percentage is the mean of that fraction over all the photos.
#
# ### Exercise 3: how honest is the map?
#
# Write `neighbours_kept`. `true` and `flat` are (photos, photos) distance matrices, of the
# real distances and of those on the map. A photo is 0 from itself, is not its own neighbour, and has no tied distances.
# Return the mean fraction of each photo's `k` true nearest that are among its `k` nearest on the map.
#
# <details><summary>Hint 1</summary>
#
# `np.argsort(true[i])` lists the photos from nearest to furthest. The first is photo `i` itself.
#
# </details>
# <details><summary>Hint 2</summary>
#
# `np.isin(one, other)` says which items of one list are anywhere in the other.
#
# </details>


# %%
def neighbours_kept(true, flat, k):
    """The fraction of the k nearest neighbours that a map keeps."""
    # BEGIN SOLUTION
    before = np.argsort(true, axis=1)[:, 1 : k + 1]
    after = np.argsort(flat, axis=1)[:, 1 : k + 1]
    return np.mean([np.isin(before[i], after[i]).mean() for i in range(len(true))])
    # END SOLUTION


lesson.check(neighbours_kept)

# %%
lesson.ask("map")

# %% [markdown]
# A better mean is not a win on every query. This slider puts the queries in order, starting with the
# histogram's greatest win.
#
# **Predict** how many of the 193{{= len(photos) }} in `starter` the histogram wins. Then try:
#
# - Press Next to see the first three. What tells a galaxy from a nebula?
# - Go on until you meet the moose. Why are the histogram's results right?
# - Jump to the far end, for the network's greatest wins.
# - Switch to `clothing`, and then to `produce`. Read the line at the top each time.

# %%
lesson.upset_explorer(indexes, reports)

# %% tags=["verify"]
leads = (reports["hsv"].scores("P@10") - reports["dinov2"].scores("P@10")).round(1)
greatest_wins = reports["hsv"].queries[np.argsort(-leads, kind="stable")]
assert set(photos.labels[greatest_wins[:3]]) == {"galaxies"}
assert photos.find("moose") in greatest_wins[:6]


def get_precision(collection, method):
    options = {"rerank": False} if method == "dinov2" else {}
    return evaluate_on(collection, method, **options).score("P@10")


# %% [markdown]
# The histogram wins 43{{= (leads > 0).sum() }} queries, more than one in five. Our nebulae are mostly red and our galaxies are
# pale, so here colour *is* the meaning, and the network has learned to make little of it. The same
# would go for a shirt to match your shoes.
#
# How far the network leads depends on the photos. In `clothing`, where colour says nothing about
# the class, its mean precision is 0.75{{= get_precision("clothing", "dinov2") }} and the histogram's
# is 0.15{{= get_precision("clothing", "hsv") }}. In `produce`, where colour says a lot, they are
# 0.94{{= get_precision("produce", "dinov2") }} and 0.75{{= get_precision("produce", "hsv") }}.
#
# The histogram has other merits. It takes under a millisecond where the network takes a tenth of a
# second or so, and lesson 05 could explain its every match, bin by bin.

# %%
lesson.ask("grass")

# %% [markdown]
# ## Going further
#
# This part is outside the lesson's 55 minutes.
#
# ### Re-ranking still helps
#
# Nothing in lesson 12 depended on where the distances came from. The library's `"dinov2"` method
# re-ranks unless you pass `rerank=False`, as we have done so far.

# %%
reranked = cbir.evaluate(cbir.build_index(photos, "dinov2"))
print(f"mAP {reports['dinov2'].score('mAP'):.2f}, and re-ranked {reranked.score('mAP'):.2f}")
print("Gain:", reranked.gain_over(reports["dinov2"], "mAP"))

# %% tags=["verify"]
assert reranked.gain_over(reports["dinov2"], "mAP").low > 0

# %% [markdown]
# Islands are just what diffusion needs: a score that reaches one windmill spreads to them all.
#
# ### Exercise 4 (stretch): attention
#
# How does a patch revise its values "in the light of all the others"? It replaces them by a weighted
# mean of all the patches, with most weight on those that are like it. This is **attention**, and a
# network made of such steps is a **transformer**. With $x_i$ for the $d$ values of patch $i$,
#
# $$s_{ij} = \frac{x_i \cdot x_j}{\sqrt{d}} \qquad\quad
# w_{ij} = \frac{e^{s_{ij}}}{\sum_k e^{s_{ik}}} \qquad\quad
# \text{new } x_i = \sum_j w_{ij}\, x_j$$
#
# The middle formula, which turns scores into weights that sum to 1, is called **softmax**.
#
# Take two patches with one value each, 1 and 0. The first has scores of 1 and 0, so weights of 0.73
# and 0.27, and becomes 0.73. The second has scores of 0 and 0, and becomes 0.5. A real transformer
# also passes the patches through learned filters first, which decide what "like it" means.
#
# The library has no such function. Write it for `patches` of shape (patches, d). It must cope with
# scores of over 1000, for which `np.exp` overflows.
#
# <details><summary>Hint 1</summary>
#
# The first formula and the last are one matrix product each.
#
# </details>
# <details><summary>Hint 2</summary>
#
# Taking the same number from every score in a row leaves its weights as they were. Take the row's
# largest, and nothing can overflow.
#
# </details>


# %%
def attend(patches):
    """Each patch, replaced by a mean of all the patches that favours those like it."""
    # BEGIN SOLUTION
    scores = patches @ patches.T / np.sqrt(patches.shape[1])
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True) @ patches
    # END SOLUTION


lesson.check(attend)

# %% [markdown]
# ## Key points
#
# - The semantic gap lies between what a descriptor measures and what you mean.
# - A network's embedding is one more descriptor. The index, the scores and re-ranking all stay as they were.
# - It can learn without labels, by matching two views of a photo. It then ignores whatever the views
#   differed in.
# - A flat map shows who is near whom, and little else.
# - The network wins on average, but a histogram can win where colour is the point.
#
# **Further reading.** Smeulders and others, "Content-Based Image Retrieval at the End of the Early
# Years" (2000), set out the semantic gap. Oquab and others describe the network in "DINOv2: Learning
# Robust Visual Features without Supervision" (2023). Wattenberg, Viégas and Johnson, "How to Use
# t-SNE Effectively" (2016), shows how such maps can mislead.
#
# ## Whose idea of similar?
#
# One last pair of searches.

# %%
lesson.searches(indexes, "measuringTape4", "hsv", "dinov2")

# %% tags=["verify"]
assert leads[reports["hsv"].queries == photos.find("measuringTape4")] > 0
assert "hammer" in find_names("hsv", "measuringTape4", 6)

# %% [markdown]
# The network finds all five{{= find_names("dinov2", "measuringTape4", 6).count("measuringTape") }} of the other measuring tapes, and the histogram finds hammers on white.
# Yet our labels say only "tools", so the histogram gets the better score. Every figure in this course
# rests on photos that others took, and on one idea of what belongs together. Which method is best
# for *your* photos, and your idea? Only you can measure that, and
# [lesson 14](14_your_own_collection.ipynb) shows how.
