# %% [markdown]
# # 20 · The challenge
#
# **How good is your search on queries that you have never seen?** So far you have always had the
# answers at hand. Today someone else keeps them. Here is what you are up against.

# %%
import numpy as np

from cbirlib import evaluation
from cbirlib.teaching import show_source
from cbirlib.teaching.lessons import lesson20 as lesson

challenge = lesson.get_challenge()
development = challenge.development
print(challenge)
lesson.show_rounds(development)

# %% [markdown]
# These are six queries, made from the built-in `produce` photos. They come in three rounds: plain,
# distorted, and pasted over another photo. For each one you must rank a **gallery** of
# 229{{= len(challenge.gallery) }} other photos, whose names say nothing: `g00001.jpg`, `g00002.jpg`
# and so on. No query is in the gallery, and nor is any near-duplicate of one.
#
# The queries are in two sets. For the **development** queries you get the answers, and may try
# whatever you like. For the **test** queries you hand in your results once, and get a score back.
# The field's large benchmarks, such as those of the Text Retrieval Conference (TREC), are run in
# this way.
#
# **You will learn to**
#
# 1. score a ranking when some results are more relevant than others;
# 2. build an entry on the development queries, by fusing ranked lists;
# 3. hand it in as a run file, and read a leaderboard.
#
# **You need** precision and paired intervals ([lesson 06](06_evaluation.ipynb)) and fusion
# ([lesson 08](08_fusion.ipynb)). **It takes** about 55 minutes.
#
# ## 1. More and less relevant
#
# Suppose that a query shows tomatoes, pasted over a crate of oranges. A photo of tomatoes is right.
# A photo of oranges is not what was meant, but it is better than a photo of kiwis. So this
# challenge gives each gallery photo a **grade**: 2 for the class of the query's subject, 1 for the
# class of the scene behind it, and 0 for the rest. This is **graded relevance**, and the list of
# grades is called the **qrels**, short for "query relevance judgements".
#
# Precision cannot use grades, and does not care where in the first ten a photo comes. We want a
# score that does both. Take each result's grade as its **gain**, and shrink that gain by a
# **discount** that depends on the rank. Here is a list of three, when the gallery holds one photo of
# grade 2 and one of grade 1.
#
# | Rank $r$ | Discount $1 / \log_2(r + 1)$ | Your grades | They add | Ideal grades | They add |
# |---|---|---|---|---|---|
# | 1 | 1 | 1 | 1 | 2 | 2 |
# | 2 | 0.63{{= 1 / np.log2(3) }} | 0 | 0 | 1 | 0.63 |
# | 3 | 0.5 | 2 | 1 | 0 | 0 |
# | Sum | | | **2** | | **2.63** |
#
# The sum is the **discounted cumulative gain**, or DCG. The ideal list has all the relevant photos,
# highest grade first. Dividing by its DCG gives a score from 0 to 1, the **normalised** DCG. Here
# that is 2 / 2.63 = 0.76{{= evaluation.ndcg([1, 0, 2], [2, 1]) }}. With both lists cut off after $n$
# results,
#
# $$\text{DCG@}n = \sum_{r=1}^{n} \frac{\text{grade}_r}{\log_2(r + 1)} \qquad\qquad \text{nDCG@}n = \frac{\text{DCG@}n \text{ of your list}}{\text{DCG@}n \text{ of the ideal list}}$$
#
# The widget starts on that same list. **Predict:** which costs more, a fall from rank 1 to 2, or
# from rank 5 to 10? Then try:
#
# - Put grade 2 at rank 1 and grade 1 at rank 2. Then swap them.
# - Set grade 1 to "missed". Move grade 2 from rank 1 to 2, and then from 5 to 10.
# - Watch the precision as you go. When does it change?

# %%
lesson.make_gain_explorer()

# %% [markdown]
# The step from rank 1 to 2 costs 0.28{{= evaluation.ndcg([2], [2, 1]) - evaluation.ndcg([0, 2], [2, 1]) }},
# and the five steps from 5 to 10 only
# 0.07{{= evaluation.ndcg([0] * 4 + [2], [2, 1]) - evaluation.ndcg([0] * 9 + [2], [2, 1]) }}. That
# suits people, who look hardest at the first results. Precision at 10 notices none of this, until a
# photo drops off the list.
#
# ### Exercise 1: nDCG
#
# Write `ndcg_at`. `grades` holds the grade of each result, best rank first. `relevant_grades` holds
# the grades of *all* the query's relevant photos, retrieved or not, in no particular order. Either
# array may be longer or shorter than `n`.
#
# <details><summary>Hint 1</summary>
#
# You need the DCG twice, so write a small function for it inside `ndcg_at`. For an array `gains`,
# the ranks are `np.arange(1, len(gains) + 1)`.
#
# </details>
# <details><summary>Hint 2</summary>
#
# The ideal list is `np.sort(relevant_grades)[::-1]`. Cut both lists off with `[:n]`.
#
# </details>


# %%
def ndcg_at(grades, relevant_grades, n):
    """The DCG of the first `n` results, divided by that of the ideal list."""

    # BEGIN SOLUTION
    def dcg(gains):
        return (gains / np.log2(np.arange(1, len(gains) + 1) + 1)).sum()

    return dcg(grades[:n]) / dcg(np.sort(relevant_grades)[::-1][:n])
    # END SOLUTION


lesson.check(ndcg_at)

# %% [markdown]
# In the library, any report gives its mean over the queries as `report.score("nDCG@10")`.

# %%
show_source(evaluation.ndcg)

# %%
lesson.ask("ideal")

# %% [markdown]
# ## 2. Build an entry
#
# Good entries begin by looking at failures. Below are the development queries, with the grade of
# each result. **Predict:** for a query in clutter, will the results show the subject or the scene?
# Then try:
#
# - Step through the queries of `3-clutter`. Which is more common, grade 2 or grade 1?
# - Go to `2-distorted`, and find a query that `hsv` gets wrong. What was done to it?

# %%
lesson.make_query_explorer(development)

# %% tags=["verify"]
from cbirlib.teaching.lessons.lesson20 import entries

clutter = np.flatnonzero(development.queries.labels == "3-clutter")
found = development.relevance.get_grades(
    clutter, entries.run_search(development, "ensemble")[clutter, :10]
)
assert (found == 1).sum() > (found == 2).sum()

# %% [markdown]
# In clutter the scene usually wins, as it fills most of the picture. But you know something that
# the method does not: the subject is near the middle. So search with the middle alone, using
# `index.search(query, region=...)`. Here are three methods on the whole query, and two on its
# centre, half as wide and half as high.

# %%
methods = lesson.score_methods(development)
methods

# %% [markdown]
# Each number is a mean nDCG@10. Cropping lifts `hsv` from
# 0.34{{= methods.loc["hsv", "3-clutter"] }} to 0.64{{= methods.loc["hsv, centre", "3-clutter"] }} in
# clutter. On plain queries it throws good evidence away, and the score falls. No row is best in every
# round.
#
# Could several searches together do better? Lesson 08 added distances, and had to put them on one
# scale first. But a search engine often gives you nothing except a short ranked list. **Reciprocal
# rank fusion** needs no more than that. Each list gives a vote of $w / (k + r)$ to its photo at rank
# $r$, where $w$ is the list's weight. A photo that it does not list gets no vote. The constant $k$ is
# usually 60: the larger it is, the less the ranks differ. With $k = 1$ and both weights 1:
#
# | Photo | Rank in list A | Rank in list B | Votes | Score |
# |---|---|---|---|---|
# | 0 | 2 | 2 | 1/3 + 1/3 | **0.67** |
# | 1 | | 1 | 1/2 | 0.5 |
# | 2 | | | | 0 |
# | 3 | 1 | | 1/2 | 0.5 |
#
# Photo 0 leads neither list, and wins because both agree on it.
#
# ### Exercise 2: fuse ranked lists
#
# Write `fuse_lists`. Each row of `rankings` is one list of photo numbers, best first: the table
# above is `[[3, 0], [1, 0]]`. `weights` has one value for each list. Return an array of `n_photos`
# scores.
#
# <details><summary>Hint</summary>
#
# Start with `scores = np.zeros(n_photos)`, and loop over `zip(rankings, weights)`. No photo is in one
# list twice, so `scores[ranking] += ...` adds all of that list's votes at once.
#
# </details>


# %%
def fuse_lists(rankings, weights, n_photos, k):
    """Each photo's sum of weight / (k + rank), over the lists that hold it."""
    # BEGIN SOLUTION
    scores = np.zeros(n_photos)
    for ranking, weight in zip(rankings, weights, strict=True):
        scores[ranking] += weight / (k + np.arange(1, len(ranking) + 1))
    return scores
    # END SOLUTION


lesson.check(fuse_lists)

# %%
lesson.ask("k")

# %% [markdown]
# The widget fuses the first 50 results of the five searches. **Predict:** does adding a search ever
# make things worse? Then try:
#
# - Raise `lbp` to 1, and put it back to 0.
# - Raise `hsv, centre` to 1. Which round gains, and which pay for it?
# - Find the best weights for each round in turn, and write them down.

# %%
lesson.make_entry_explorer(development)

# %% tags=["verify"]
tried = lesson.score_entries(
    {name: lesson.make_entry({"ensemble": 1, name: 1}) for name in ("lbp", "hsv, centre")},
    development,
)
change = tried - methods.loc["ensemble"]
assert (change.loc["lbp"] < 0).all()
assert np.sign(change.loc["hsv, centre"]).tolist()[:3] == [-1, -1, 1]

# %% [markdown]
# A search as weak as `lbp` drags every round down, since ranks hide how unsure it was. The centre
# helps in clutter and harms the other two rounds, so one set of weights gains little overall. But
# each query's file name says which round it is in, and an entry may use that. Here is ours. Change
# it to the weights that you found.

# %%
entry = lesson.make_entry(
    plain={"ensemble": 1, "hsv": 1},
    distorted={"ensemble": 1},
    clutter={"hsv, centre": 1, "ensemble, centre": 1},
)
baseline = lesson.make_entry({"ensemble": 1})
tuned = lesson.score_entries({"ensemble alone": baseline, "entry": entry}, development)
tuned

# %% [markdown]
# Our weights lift the development score from 0.58{{= tuned["all"].iloc[0] }} to
# 0.72{{= tuned["all"].iloc[1] }}. Before you go on, write down what you expect on the test queries.
#
# ## 3. Hand it in
#
# You hand in results, not code, so that anyone may use any tools. The usual form is TREC's **run
# file**, with one line for each result.
#
# | Query | Always `Q0` | Photo | Rank | Score | Any one word |
# |---|---|---|---|---|---|
# | `t001.jpg` | `Q0` | `c.jpg` | `1` | `-0.2` | `mine` |
# | `t001.jpg` | `Q0` | `a.jpg` | `2` | `-0.5` | `mine` |
#
# It has one trap. The standard scoring program, `trec_eval`, sorts by the *score*, highest first,
# and ignores the rank. Write your distances there, and it will score your list upside down.
#
# ### Exercise 3: a run file
#
# Write `run_lines`. `distances[i]` is the distance from `query` to the photo `names[i]`. Return a
# list with one string for each photo, nearest first, with single spaces between the six fields. Any
# score will do, if it falls from each line to the next.
#
# <details><summary>Hint</summary>
#
# `enumerate(np.argsort(distances), 1)` gives each rank, from 1, with its photo's position. Build
# each line with an f-string.
#
# </details>


# %%
def run_lines(query, names, distances):
    """The lines of a TREC run file for one query."""
    # BEGIN SOLUTION
    order = np.argsort(distances)
    return [f"{query} Q0 {names[p]} {rank} {-distances[p]} mine" for rank, p in enumerate(order, 1)]
    # END SOLUTION


lesson.check(run_lines)

# %% [markdown]
# Now for the real thing. This cell runs your entry on the test queries, and saves the run file
# beside this notebook.

# %%
run_file = lesson.write_entry(entry, "my-entry.run")
print(*run_file.read_text().splitlines()[:3], sep="\n")

# %% [markdown]
# In a class you would send that file to your instructor. Here the notebook plays the instructor too.
# It checks the file, and scores it beside three **baselines**. Run it once, when you have finished
# tuning.

# %%
lesson.draw_leaderboard(run_file)

# %% tags=["verify"]
final = entry.evaluate(challenge.test)
final_gain = final.gain_over(baseline.evaluate(challenge.test), "nDCG@10")
assert final_gain.low < 0 < final_gain.mean

# %% [markdown]
# With our weights, the entry leads with 0.65{{= final.score("nDCG@10") }}. But its gain over `ensemble` was
# 0.14{{= tuned["all"].iloc[1] - tuned["all"].iloc[0] }} on the development queries, and is
# 0.06{{= final_gain.mean }} here. The chart shows each rival's score minus the leader's, with its
# paired 95% interval. The one for `ensemble` is grey, because it contains 0: these 60 queries cannot
# say for sure that all our work helped. **A place on a leaderboard is a measurement, with an error.**
#
# Where did the rest of the gain go? Any two sets of 60 queries differ by chance, in either direction.
# But one effect always points down. We tried about a dozen sets of weights on 20 queries a round, and
# kept what scored best. Part of any best score is luck, and luck does not come along to new queries.
# This simulation has no real differences at all: every entry's true score is 0.6.

# %%
lesson.draw_selection_bias(query_count=20)

# %% [markdown]
# The more entries you try, the better the winner looks on the queries that chose it. On new queries
# it is no better than any other. This is **selection bias**, or the **winner's curse**, and it is why
# the test qrels stay hidden.

# %%
lesson.ask("again")

# %% [markdown]
# ## Going further
#
# ### Exercise 4 (stretch): expect the right score
#
# You can see the curse coming without touching the test queries. Split the development queries in
# half. Choose the best entry on one half, and score that entry on the *other* half. Then swap the
# halves, and average the two scores.
#
# Write `held_out_score`. `scores` has one row for each entry and one column for each query.
# `is_first_half` is True for the queries of one half, which may be the smaller by one query. The
# library has no such function.
#
# <details><summary>Hint</summary>
#
# `scores[:, half].mean(axis=1).argmax()` is the entry that `half` chooses, and `~half` selects the
# other queries.
#
# </details>


# %%
def held_out_score(scores, is_first_half):
    """The mean score of the entry that each half chooses, measured on the other half."""
    # BEGIN SOLUTION
    means = []
    for half in is_first_half, ~is_first_half:
        winner = scores[:, half].mean(axis=1).argmax()
        means.append(scores[winner, ~half].mean())
    return np.mean(means)
    # END SOLUTION


lesson.check(held_out_score)

# %% [markdown]
# ### A challenge of your own
#
# If your instructor hands out a challenge, its `README.md` says how to begin. You may then use
# everything in this course: your own descriptor, local features, a network. To set one yourself from
# any photos with classes, use a terminal:
#
# ```sh
# cbirlib challenge create my-photos -o challenge
# cbirlib search challenge/public/test --in challenge/public/gallery --run me.run
# cbirlib challenge score challenge me.run
# ```
#
# ## Key points
#
# - nDCG adds up the grades, discounted by rank, and divides by the best sum possible.
# - Reciprocal rank fusion needs only ranked lists. It rewards agreement, and trusts a weak list as
#   much as its weight says.
# - A run file holds a query, a photo, a rank and a score on each line. Higher scores are better.
# - Tune on development queries, and run the test queries once. Expect the score to fall.
#
# **Further reading.** Järvelin and Kekäläinen, "Cumulated gain-based evaluation of IR techniques"
# (2002), introduced nDCG. Cormack, Clarke and Büttcher, "Reciprocal rank fusion outperforms Condorcet
# and individual rank learning methods" (2009), is two pages long, and is where $k = 60$ comes from.
#
# ## What no leaderboard can see
#
# Our entry's best idea was to look in the middle. It works because that is where *this* challenge
# pastes its subjects, and a real photo makes no such promise. Every benchmark has quirks like that,
# and entries learn them. So when you next read that a method is the best, ask what you have asked
# all through this course: on which photos, against which baseline, and with what interval?
