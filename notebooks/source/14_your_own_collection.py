# %% [markdown]
# # 14 · Your own collection
#
# **Does any of this work on *your* photos?** Every score so far came from other people's. In this
# project you choose the photos, the classes and the descriptor. Run these two cells as they are to
# practise on the starter photos. When you are ready, put a folder or a zip file in `FOLDER`.

# %%
FOLDER = None  # such as "~/Pictures/summer" or r"C:\Users\me\Pictures\summer"
LABELS = None  # such as "labels.csv", if you have a table with the columns file and class

# %%
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import cbirlib as cbir
from cbirlib import histograms
from cbirlib.teaching import show
from cbirlib.teaching.lessons import lesson14 as lesson

loaded = cbir.load_collection(FOLDER, labels=LABELS)
lesson.overview(loaded)

# %% [markdown]
# That is a sample from all through the collection. A phone's folder works as it comes: photos are
# turned upright, and a damaged one is skipped and listed. Your photos are only read, never changed.
# If Jupyter runs on another computer, upload a zip of them first.
#
# **You will learn to**
#
# 1. turn a heap of photos into a fair test;
# 2. design a descriptor by studying its failures, without fooling yourself;
# 3. compare it with the built-in methods, and hand in a report.
#
# **You need** histograms ([lesson 03](03_colour_histograms.ipynb)), paired intervals
# ([lesson 06](06_evaluation.ipynb)) and label leakage ([lesson 07](07_feature_selection.ipynb)).
# **It takes** about 60 minutes to go through once. A good project takes an afternoon more.
#
# ## 1. Make a fair test
#
# A search needs no labels, but a score does. Decide what *you* would want a search to find, and
# write the rule down before you start: "beach: sand and sea are both in view". Aim for 4 to 8
# classes of 15 or more photos each. If you took several shots of one scene, label only one of them.
#
# | Your photos | What to do |
# |---|---|
# | are in one subfolder for each class | Nothing. The subfolders are the classes. |
# | are listed in a spreadsheet | Save it as CSV, and set `LABELS`. It need not list them all. |
# | have no classes yet, or only some | Click them in below. |
# | are in subfolders that are only dates | Add `loaded = lesson.without_labels(loaded)` after the line that loads them, then click. |
#
# Type a class, and click every photo that belongs to it, page by page. A second click takes it out
# again. If you mistyped a class, put the right spelling under "New name" and press "Rename the class".
# Each click is added at once to `label_clicks.jsonl`, a new file beside this notebook, so your labels
# are still there after a restart. Keep that file with the notebook.

# %%
lesson.labeller(loaded)

# %% [markdown]
# **Whenever you have labelled more, run the cells again from here down.** The next one picks up
# your clicks, and indexes every photo with `"ensemble"`, the method of
# [lesson 12](12_reranking_and_feedback.ipynb). The first run reads every photo, and later runs only
# the new ones.
#
# **Predict** which of your classes will be the easiest, and which the hardest. Then try:
#
# - Search with a photo from each of the two. Were you right?
# - Find a result that is marked ✗, though you would have been glad of it.

# %%
index = cbir.build_index(lesson.with_clicks(loaded), "ensemble")
lesson.search_explorer(index)

# %% [markdown]
# A ✗ means only "not in the query's class". If you have labelled 20 of your 50 beaches, the other
# 30 count as not relevant, and a method is punished for finding them. So we score among the
# labelled photos alone. A photo that is the only one of its class goes too, since it has nothing to
# find.
#
# | Label | cat | *none* | dog | cat | *none* |
# |---|---|---|---|---|---|
# | Can be scored? | yes | no | no | yes | no |
#
# ### Exercise 1 (warm-up): which photos can be scored?
#
# Write `can_be_scored`. `labels` is an array of strings, with `""` for a photo that has no class.
# Return `True` or `False` for each photo.
#
# <details><summary>Hint</summary>
#
# `(labels == label).sum()` counts the photos that have one label, including the photo itself.
#
# </details>


# %%
def can_be_scored(labels):
    """Whether each photo has a class, and shares it with another photo."""
    # BEGIN SOLUTION
    return np.array([label != "" and (labels == label).sum() > 1 for label in labels])
    # END SOLUTION


lesson.check(can_be_scored)

# %% [markdown]
# One more precaution. You are about to try ideas and keep the ones that score well, and that is
# choosing with labels: the leak of lesson 07, with you as the selector. So we split the queries in
# two. Use the **practice queries** as often as you like. Use the **final queries** once, at the
# end. Papers call the two halves the **validation set** and the **test set**. Both search all the
# scored photos.

# %%
scored = lesson.photos_to_score(index.photos)
practice, final = lesson.split_queries(scored)
print(f"{len(practice)} practice queries and {len(final)} final ones.")

# %%
lesson.ask("shortcut")

# %% [markdown]
# ## 2. Design a descriptor
#
# A descriptor is any function from a photo to a list of numbers. It gets an array of shape (height,
# width, 3), with whole numbers from 0 to 255 and at most 512 pixels a side. It has three duties:
#
# 1. return the **same number** of values for every photo, upright or wide, large or small;
# 2. return only **finite** values, even for a photo taken inside a pocket;
# 3. give about the same values for the same photo at **another size**, so normalise your counts.
#
# Here is one to practise the duties on. In lesson 01, hue was mere noise in grey and dark pixels.
# So let each pixel vote for its hue with a weight of saturation × value. With three bins of 120°:
#
# | Pixel | Hue | Saturation | Value | Vote |
# |---|---|---|---|---|
# | strong red | 10° | 1 | 0.6 | 0.6 for bin 0 |
# | dull green | 130° | 0.5 | 0.4 | 0.2 for bin 1 |
# | light grey | 250° | 0 | 0.9 | 0 for bin 2 |
#
# Divide by the total of the votes, 0.8, and the descriptor is 0.75, 0.25, 0.
#
# ### Exercise 2: vivid hues
#
# Write `vivid_hues`. `hsv` has shape (height, width, 3), with hue from 0 to just under 360, and the
# other two from 0 to 1. Return `n_bins` shares. If all the votes are 0, return `n_bins` zeros.
#
# <details><summary>Hint</summary>
#
# Find each pixel's hue bin as in lesson 03. `np.bincount(bins, weights=votes, minlength=n_bins)`
# adds up votes, if both arrays are flat. Look at the total before you divide by it.
#
# </details>


# %%
def vivid_hues(hsv, n_bins):
    """A hue histogram in which each pixel's vote is its saturation times its value."""
    # BEGIN SOLUTION
    hue, saturation, value = hsv.reshape(-1, 3).T
    votes = np.bincount((hue * n_bins / 360).astype(int), saturation * value, minlength=n_bins)
    return votes / votes.sum() if votes.any() else votes
    # END SOLUTION


lesson.check(vivid_hues)

# %% [markdown]
# ### Your descriptor
#
# The next cell is yours to change. It starts with a simple idea that already works: outdoors, sky
# is at the top and ground is at the bottom, so count the colours of each half.


# %%
def my_descriptor(image):
    """Coarse colour histograms of the top half and the bottom half."""
    middle = len(image) // 2
    halves = image[: middle + 1], image[middle:]  # they share a row, so neither is ever empty
    return np.concatenate([histograms.hsv_histogram(half, bins=(6, 3, 3)) for half in halves])


my_method = cbir.make_method(my_descriptor, distance="chi-squared")

# %% [markdown]
# A new method needs a **baseline**: the simplest existing method that it ought to beat. Ours is the
# global HSV histogram. To choose another, put its name in place of `"hsv"` now, before you have
# seen a score.

# %%
my_index = cbir.build_index(scored, my_method)
baseline = cbir.build_index(scored, "hsv")
new, old = cbir.evaluate(my_index, queries=practice), cbir.evaluate(baseline, queries=practice)
print("Gain in mAP on the practice queries:", new.gain_over(old))

# %% [markdown]
# A score tells you *whether* an idea works. To get the next idea, look at *where* it does not. The
# slider runs through the practice queries, from your worst loss against the baseline to your best
# win.
#
# **Predict** what kind of photo your descriptor will lose on. Then try:
#
# - Look at the five worst losses. What do the wrong results share with the query?
# - Look at the five best wins. Do you win for the reason that you had in mind?
# - Finish this sentence: "I can tell these apart by …, and my descriptor cannot see that."

# %%
lesson.loss_explorer(my_index, baseline, practice)

# %% [markdown]
# On the starter photos the worst loss is our old friend the puffer fish: with so few bins, its blue
# water passes for sky. That suggests finer hues, or edges.
#
# Your own sentence is the next thing to try. Change one thing, run the last three cells again, and
# keep a list of everything that you tried, failures included.
#
# | If the wrong results… | Try | Lesson |
# |---|---|---|
# | share only the background | the centre alone, or more weight on it | [02](02_regions.ipynb) |
# | are grey or dark like the query | `return vivid_hues(cbir.colour.rgb_to_hsv(image), 12)` | [01](01_colour_spaces.ipynb) |
# | have the right colours in the wrong shapes | `my_method = cbir.fuse(my_method, "ehd")` | [08](08_fusion.ipynb) |
# | are smooth where the query is rough | `my_method = cbir.fuse(my_method, "lbp")` | [09](09_standard_descriptors.ipynb) |
#
# A line with `fuse` goes at the end of your descriptor's cell. Chi-squared is for histograms. If
# your values can be negative, use `distance="l1"`.

# %%
lesson.ask("twenty")

# %% [markdown]
# ## 3. Compare, and hand in
#
# Make sure that your baseline is among the rivals below. Leave `FINISHED` as it is while
# you are still trying things. When you have stopped, set it to `True`, and
# run from here to the end. Whatever comes out is your result.

# %%
FINISHED = False

queries = final if FINISHED else practice
mine = cbir.evaluate(my_index, queries=queries)
rivals = {
    method: cbir.evaluate(cbir.build_index(scored, method), queries=queries)
    for method in ["hsv", "ycbcr+ehd", "ensemble"]
}
print(f"mAP on the {'final' if FINISHED else 'practice'} queries:", mine.interval("mAP"))
lesson.gains(mine, rivals)

# %% tags=["verify"]
from cbirlib.teaching.intervals import describe_gain

assert "fish28" in lesson.loss_explorer(my_index, baseline, practice).view.html
verdicts = [describe_gain(mine.gain_over(rival)) for rival in rivals.values()]
assert verdicts == ["too close to call", "too close to call", "worse"]

# %% [markdown]
# Each line is your paired gain over one rival, and a hollow dot means that its interval holds 0. On
# the starter photos' practice queries, the descriptor that we began with is too close to call
# against the first two, and well behind the ensemble. With about a hundred queries, a gain of 0.02{{= mine.gain_over(rivals["hsv"]).mean }}
# can hide inside the interval. With twenty, only a large one will show, and the cure is to label
# more.
#
# You do not have to win. "I expected X, tested it fairly, and it did not help, probably because Y"
# is a good project. A win that came from trying things on the final queries is not.
#
# An index can be saved as one file, so that nobody has to read the photos again. This cell tries
# that in a temporary folder, which then vanishes.

# %%
with TemporaryDirectory() as folder:
    index.save(Path(folder) / "photos.cbir")
    again = cbir.load_index(Path(folder) / "photos.cbir")
show(again.search(0, n=6))

# %% [markdown]
# The file holds numbers and names, and no code. To load an index that was built with your own
# descriptor, give it back: `cbir.load_index(file, method=my_method)`.
#
# Now write up what you found, in Markdown, and name a new folder in `SAVE_IN`. You get three files:
#
# | File | What it is for |
# |---|---|
# | `report.html` | One page with your findings, the scores, and your best and worst search. It holds small copies of up to 14 photos, and their names, so look before you share it. |
# | `labels.csv` | Every photo and its class. Add, change or blank classes in a spreadsheet if you like, and load it with `LABELS`. Where it differs from your clicks, the later edit wins. |
# | `photos.cbir` | The `"ensemble"` index of all your photos. To search it from a terminal in that folder: `cbirlib search photo.jpg --in photos.cbir` |

# %%
SAVE_IN = None  # such as "my_project"

TITLE = "Searching my photos"
FINDINGS = """
My photos are ..., and my rule for the classes was ...

I expected my descriptor to beat ... because ... I tried ... versions on the practice queries.

On the final queries it was ... It fails when ... Next I would ...
"""
lesson.hand_in(SAVE_IN, index, mine, rivals, title=TITLE, findings=FINDINGS)

# %% [markdown]
# ## Going further
#
# This part is outside the lesson's 60 minutes. Real camera rolls have one more trap in them.

# %%
lesson.ask("burst")

# %% [markdown]
# ### Exercise 3 (stretch): one photo from each burst
#
# Two shots of one scene are near-duplicates, but not copies, and the library does not thin them
# out. Write that yourself. `table` is a square distance matrix. Go through the photos in order, and keep a photo if it is at least `limit` away from
# every photo that you have *kept so far*. Return the positions of the kept photos, in order.
#
# Say that four photos lie along a line at 0, 2, 4 and 9, and the limit is 3. The first is kept. The
# second is too near it. The third is near the second, but that one has gone, so it is kept. The
# answer is `[0, 2, 3]`.
#
# <details><summary>Hint</summary>
#
# Start with an empty list, `kept`. `table[position, kept]` holds one photo's distances to all of
# them, and `.all()` of an empty array is `True`.
#
# </details>


# %%
def one_of_each_burst(table, limit):
    """The positions of the photos that are at least `limit` from every earlier kept photo."""
    # BEGIN SOLUTION
    kept = []
    for position in range(len(table)):
        if (table[position, kept] >= limit).all():
            kept.append(position)
    return kept
    # END SOLUTION


lesson.check(one_of_each_burst)

# %% [markdown]
# To use it, find a limit: run `lesson.search_explorer(baseline)` in a new cell, and read the
# distances under a few bursts. Then run the lines below, and the cells from "Your descriptor" on.
# If every score falls, the bursts were flattering you.
#
# ```python
# kept = one_of_each_burst(baseline.distance_table(), limit=0.05)
# scored = lesson.photos_to_score(scored.subset(kept))
# practice, final = lesson.split_queries(scored)
# ```
#
# ## Key points
#
# - Labels define the task. Write the rule first, label without a search's help, and beware of near-copies.
# - A descriptor gives finite values, always as many, whatever the size of the photo.
# - Get ideas from the failures among the practice queries. Use the final queries once.
# - Report the baseline, the paired interval, and how many things you tried.
#
# **Further reading.** Smeulders, Worring, Santini, Gupta and Jain, "Content-Based Image Retrieval
# at the End of the Early Years" (2000). Müller, Marchand-Maillet and Pun, "The Truth about Corel"
# (2002), shows how far the choice of photos and queries can move a score.
#
# ## What a score rests on
#
# Pick one photo from your collection, and ask a friend which others are "like it". They may choose
# the same place, the same person, or the same happy day. You chose one meaning when you labelled,
# and every score above rests on that choice. A search engine is only ever good *at something*.
#
# So far that something has been "the same kind of thing", judged from the whole photo. Crop one of
# your photos to a small object in it, and upload that as a query. Is the photo itself found?
# [Lesson 15](15_keypoints_and_matching.ipynb) begins the search for *the very same* thing.
