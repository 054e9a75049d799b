# %% [markdown]
# # 18 · Search at scale
#
# **How do you find the nearest of a billion vectors without looking at them all?** Every keypoint
# of a photo has its own SIFT descriptor, so the numbers grow fast. This cell describes two photos
# of each carton, then searches those descriptors with a few from other photos.

# %%
import faiss
import numpy as np

import cbirlib as cbir
from cbirlib import quantisation
from cbirlib.teaching import show_source
from cbirlib.teaching.lessons import lesson18 as lesson

vectors, queries, exact = lesson.load_dataset()
lesson.show_nearest_patches()

# %% [markdown]
# Each row shows the patch around a query keypoint, then the patches of its ten **nearest
# neighbours**, each turned to its keypoint's orientation. The first are often the same spot in
# other photos. Further down they share only a rough pattern, and not a colour, which SIFT ignores.
#
# To find them we compared the query with every one of about 60,000{{~ len(vectors) }} vectors, each
# of 128{{= vectors.shape[1] }} values. That is an **exact scan**, and it came from just 62 photos.
# A million photos would give a billion vectors: 512 GB to store, and all of it to read for every
# query. **Approximate nearest neighbour** (ANN) search gives up a few right answers to avoid that.
#
# **You will learn to**
#
# 1. skip most of the vectors, with an inverted file;
# 2. shrink each vector to a few bytes, with product quantisation;
# 3. walk to the answer along a graph, and choose among the three.
#
# **You need** L2 distance ([lesson 05](05_distances.ipynb)), the neighbour graph
# ([lesson 12](12_reranking_and_feedback.ipynb)), and SIFT and k-means from lessons
# [15](15_keypoints_and_matching.ipynb) and [16](16_visual_words.ipynb).
# **It takes** about 60 minutes.
#
# ## How to score an approximate search
#
# `exact` holds the row numbers of the true ten nearest `vectors`, for each of the
# 200{{= len(queries) }} `queries`. **Recall at 10** is the fraction of them that a search returns.
# Here is a search that returns two of the true four:

# %%
quantisation.compute_recall(retrieved=[[7, 2, 9, 4]], exact=[[2, 7, 5, 8]])

# %%
lesson.ask("recall")

# %% [markdown]
# ## 1. Skip most vectors: the inverted file
#
# A bookshop does not make you look at every book. It sorts them onto shelves, and you go to the
# likely shelf. We do the same with k-means: it places a few **centroids** among the vectors, and
# each vector joins the **cell** of its nearest centroid. A list of the vectors in each cell is an
# **inverted file** (IVF), like lesson 16's list of the photos that hold each word. A search compares
# the query with the centroids, and then scans only the nearest cells. Each cell that it scans is one
# **probe**.
#
# **Predict:** where must a query lie for one probe to miss many of its neighbours? Then try:
#
# - Move the query onto a centroid, and then to a corner where three cells meet.
# - Leave it in the corner, and add probes until all ten rings hold a blue point.

# %%
lesson.explore_cells()

# %% [markdown]
# Near a centroid, one probe finds all or nearly all. Near a border, some neighbours lie on the
# other side, and only more probes reach them.
#
# Here is a search on a line, small enough to do by hand. The query is 4.
#
# | Cell | Centroid | Its distance to 4 | Vectors |
# |---|---|---|---|
# | 0 | 1.5 | 2.5 | 0 and 3 |
# | 1 | 7.5 | 3.5 | 6 and 9 |
# | 2 | 20 | 16 | 20 |
#
# Ask for two neighbours. One probe scans cell 0 and returns 3 and 0. Two probes return 3 and 6,
# which is the exact answer. With $N$ vectors in $C$ equal cells, $p$ probes cost
#
# $$C + p \cdot \frac{N}{C} \quad \text{distances, instead of } N.$$
#
# Too few cells make the second term large, and too many the first. So $C$ is usually near
# $\sqrt{N}$, or a few times that.
#
# ### Exercise 1: probe the cells
#
# Write `probe_cells`. `query` is one vector; `vectors` and `centroids` have one in each row.
# `cells[i]` is the cell of `vectors[i]`. Return the row numbers in `vectors` of the `k` nearest
# that lie in the `probes` nearest cells, nearest first.
#
# <details><summary>Hint 1</summary>
#
# `((centroids - query) ** 2).sum(axis=1)` gives the squared distances, which sort in the same order
# as the distances. `np.argsort(...)[:probes]` gives the cells to scan.
#
# </details>
# <details><summary>Hint 2</summary>
#
# `candidates = np.flatnonzero(np.isin(cells, probed))` lists the rows in those cells. Sorting
# `vectors[candidates]` gives positions in that shorter list, so look them up in `candidates`.
#
# </details>


# %%
def probe_cells(query, vectors, centroids, cells, probes, k):
    """The rows of the `k` nearest vectors among those in the `probes` nearest cells."""
    # BEGIN SOLUTION
    probed = np.argsort(((centroids - query) ** 2).sum(axis=1))[:probes]
    candidates = np.flatnonzero(np.isin(cells, probed))
    distances = ((vectors[candidates] - query) ** 2).sum(axis=1)
    return candidates[np.argsort(distances)[:k]]
    # END SOLUTION


lesson.check(probe_cells)

# %% [markdown]
# A real index stores each cell's vectors together, so it needs no `np.isin` over them all. Now the
# SIFT descriptors, in 256 cells. The patches are one query's true neighbours, and those that the
# search missed are faded.
#
# **Predict:** in the plane, a few probes were plenty. How many will reach a recall of 0.9 in 128
# dimensions? Then try:
#
# - Raise the probes one step at a time. Each step about doubles the work. What does it buy?
# - Go back to one probe, and step through some queries. Do they all lose as much?

# %%
lesson.explore_probes()

# %% [markdown]
# One probe finds only about 37%{{~ lesson.measure_cells(1).recall }} of the neighbours. In 128
# dimensions a cell borders on very many others, and nearly every query is close to some border.
# This is one face of the **curse of dimensionality**. Still, 16 probes find about
# 94%{{~ lesson.measure_cells(16).recall }} for about
# 7%{{~ lesson.measure_cells(16).distance_count / len(vectors) }} of the work. The last few
# neighbours cost the most.
#
# ## 2. Shrink the vectors: product quantisation
#
# The inverted file saves time, but it still stores 128 floats, or 512{{= vectors[0].nbytes }} bytes,
# for each vector. We could store only the number of the nearest centroid. That is **vector
# quantisation**, and it is too coarse: all the vectors of a cell become the same.
#
# **Product quantisation** (PQ) cuts each vector into a few **subvectors**, and quantises each one
# with its own list of centroids, called a **codebook**. The centroids' numbers are the vector's
# **code**. Take vectors of four values, cut in two:
#
# | | Centroid 0 | Centroid 1 |
# |---|---|---|
# | Codebook of the first half | (0, 0) | (4, 4) |
# | Codebook of the second half | (1, 1) | (5, 5) |
#
# The vector (1, 0, 4, 6) has halves nearest to (0, 0) and (5, 5), so its code is [0, 1].

# %%
codebooks = np.array([[[0.0, 0], [4, 4]], [[1, 1], [5, 5]]])
codes = quantisation.encode_vectors(np.array([[1.0, 0, 4, 6]]), codebooks)
print("code:", codes[0], " decoded:", quantisation.decode_vectors(codes, codebooks)[0])

# %% [markdown]
# Decoding gives a vector near the original. A real codebook has 256 centroids, so that each
# subvector takes exactly one byte.

# %%
lesson.ask("codebooks")

# %% [markdown]
# The clever part is that a search never decodes. A squared distance is a sum over the values, so it
# is also a sum over the subvectors. For the query (1, 0, 5, 3), make a table of the squared distance
# from each of its halves to each centroid:
#
# | | Centroid 0 | Centroid 1 |
# |---|---|---|
# | First half, (1, 0) | **1** | 25 |
# | Second half, (5, 3) | 20 | **4** |
#
# The distance to the code [0, 1] is two look-ups: 1 + 4 = 5. With $m$ subvectors, a table $T$ and a
# code $c$,
#
# $$d^2(\text{query}, c) = \sum_{j=0}^{m-1} T[j,\, c_j]$$
#
# The table is made once for each query, and serves every code. The stored vectors are quantised and
# the query is not, so this is called **asymmetric distance computation** (ADC).
#
# ### Exercise 2: distances by look-up
#
# Write `look_up_distances`. `codebooks` has shape (m, centroids, width), `query` has `m * width`
# values, and `codes` has shape (vectors, m). Return the squared distance to each coded vector.
#
# <details><summary>Hint 1</summary>
#
# `query.reshape(m, 1, width)` lines each subvector up with its own codebook. Subtract, square, and
# sum over the last axis to get the table, of shape (m, centroids).
#
# </details>
# <details><summary>Hint 2</summary>
#
# `table[j, codes[:, j]]` is subvector `j`'s part of the distance, for all the vectors at once. Add
# those up over `j`.
#
# </details>


# %%
def look_up_distances(query, codes, codebooks):
    """The squared distance from `query` to each vector that `codes` stands for."""
    # BEGIN SOLUTION
    m, _, width = codebooks.shape
    table = ((codebooks - query.reshape(m, 1, width)) ** 2).sum(axis=2)
    return sum(table[j, codes[:, j]] for j in range(m))
    # END SOLUTION


lesson.check(look_up_distances)

# %% [markdown]
# These distances are only estimates. So a system often takes a longer **shortlist** by code, reads
# just those full vectors from disk, and re-ranks them exactly. A shortlist of 10 changes nothing,
# because putting the same ten results in another order cannot change recall at 10.
#
# **Predict:** what recall is left when 512 bytes become 8? Then try:
#
# - Move the code size from 4 bytes to 32. How much recall does each doubling buy?
# - Go back to 8 bytes, and lengthen the shortlist. Were the missed neighbours far down the list?

# %%
lesson.explore_code_size()

# %% [markdown]
# With 8 bytes, 64 times smaller, recall is about 0.48{{~ lesson.measure_codes(8).recall }}. But the
# missed neighbours are seldom far away: re-ranking a shortlist of 100 lifts it to about
# 0.94{{~ lesson.measure_codes(8, 100).recall }}. Codes are good at telling near from far, and poor
# at ordering the near.
#
# ## 3. Walk to the answer: a graph
#
# To find a stranger's house, ask anyone which of their friends lives nearest to it, then go and ask
# that friend. Give each vector, or **vertex**, edges to a few neighbours. Start anywhere, move to
# the neighbour closest to the query, and stop when none is closer than where you stand. This is a
# **greedy walk**.

# %%
lesson.draw_graph_walk()

# %% [markdown]
# The walk crosses the plane, and compares the query only with the points beside its path.
#
# By hand: vertices 0 to 4 lie on a line at 0, 2, 4, 6 and 8, and the query is 6.4. Vertex 0 has
# edges to 1 and 2, and vertex 2 is the closer. From there an edge leads to vertex 3, at a distance
# of 0.4. Its neighbours, 2 and 4, are 2.4 and 1.6 away, so the walk ends at vertex 3.
#
# ### Exercise 3: a greedy walk
#
# Write `walk_greedily`. `neighbours[i]` holds the vertices that vertex `i` has edges to. Begin at
# the vertex `start`, and return the number of the vertex where the walk stops.
#
# <details><summary>Hint</summary>
#
# Inside `while True:`, find the distances from the query to `vectors[neighbours[current]]`. If the
# smallest is not below the current vertex's own distance, return. Otherwise move: `argmin` gives a
# position in `neighbours[current]`, which is not yet a vertex number.
#
# </details>


# %%
def walk_greedily(query, vectors, neighbours, start):
    """The vertex at which no neighbour is closer to `query`."""
    # BEGIN SOLUTION
    current = start
    while True:
        distances = ((vectors[neighbours[current]] - query) ** 2).sum(axis=1)
        if distances.min() >= ((vectors[current] - query) ** 2).sum():
            return current
        current = neighbours[current][distances.argmin()]
    # END SOLUTION


lesson.check(walk_greedily)

# %% [markdown]
# A greedy walk can stop in a **local minimum**: a vertex that beats all its neighbours, and is not
# the best. On our SIFT descriptors, with up to 16{{= lesson.get_graph().shape[1] }} edges for each
# vertex, most walks do.
#
# The cure is to keep several candidates. **Beam search** remembers the best few vertices seen so
# far, and goes on until it has looked at the neighbours of them all. Their number is the **beam
# width**, and a greedy walk has a width of 1.

# %% tags=["verify"]
assert (lesson.measure_walk(1).retrieved[:, 0] == exact[:, 0]).mean() < 0.5

# %%
show_source(quantisation.walk_graph)

# %% [markdown]
# **Predict:** the inverted file needed about 4,000{{~ lesson.measure_cells(16).distance_count }}
# distances to pass a recall of 0.9. How many will the graph need? Then try:
#
# - Widen the beam until recall passes 0.9, and read off the work.
# - Notice how long this cell takes to start. It is building the graph.

# %%
lesson.explore_beam_width()

# %% [markdown]
# A beam of 80 reaches about 0.96{{~ lesson.measure_walk(80).recall }} with about
# 740{{~ lesson.measure_walk(80).distance_count }} distances. The price is paid beforehand: building
# the graph takes one search for every vector.
#
# Our graph is the bottom layer of a **hierarchical navigable small world** (HNSW) index. HNSW
# chooses edges that point in different directions, and adds sparse upper layers whose long edges
# bring the walk close to the query in a few steps.
#
# ### Which index?
#
# No index wins on recall, work and memory at once.

# %%
lesson.plot_trade_offs()

# %% [markdown]
# On the left, the graph reaches any recall with the fewest distances. On the right, only product
# quantisation saves memory; the other two add a little to the 512 bytes.
#
# In practice you use a library, and the best known is **faiss**. A short string names an index:
# `"Flat"` is the exact scan, `"IVF256,Flat"` an inverted file of full vectors, `"IVF256,PQ16"` one
# of 16-byte codes, and `"HNSW8"` our graph.

# %%
inverted_file = faiss.index_factory(128, "IVF256,Flat")
inverted_file.train(vectors)  # k-means
inverted_file.add(vectors)  # each vector into its cell
inverted_file.nprobe = 32
distances, retrieved = inverted_file.search(queries, 10)
print("Recall is above 0.95:", quantisation.compute_recall(retrieved, exact) > 0.95)

# %% [markdown]
# Counting distances is not quite timing them. This cell times faiss on your own machine.

# %%
lesson.plot_query_times(inverted_file)

# %% [markdown]
# Both indexes are far ahead of the exact scan. Compare the gap between them with the gap in
# distances above. It is usually smaller here, because a cell's vectors lie side by side in memory,
# where they are quick to read, and a walk jumps about.

# %%
lesson.draw_decision_chart()

# %% [markdown]
# The chart starts with the question that is most often skipped. An exact scan of a few thousand
# vectors takes about a millisecond, misses nothing, and has nothing to tune.

# %%
lesson.ask("choice")

# %% [markdown]
# ## Going further
#
# This part is outside the lesson's 60 minutes.
#
# ### Exercise 4 (stretch): let the index tune itself
#
# How many probes does a new collection need? You can tell without trying each number. Search a
# sample of queries exactly. For each true neighbour, note the *rank* of its cell: 0 if it is in the
# cell nearest to the query, 1 if in the next, and so on. A search with $p$ probes finds exactly the
# neighbours whose rank is below $p$.
#
# Write `choose_probes`. `cell_ranks` has shape (queries, k). Return the smallest number of probes
# whose mean recall is at least `target_recall`.
#
# <details><summary>Hint</summary>
#
# `(cell_ranks < probes).mean()` is the recall. Count up from one probe.
#
# </details>


# %%
def choose_probes(cell_ranks, target_recall):
    """The fewest probes that find at least `target_recall` of the true neighbours."""
    # BEGIN SOLUTION
    probes = 1
    while (cell_ranks < probes).mean() < target_recall:
        probes += 1
    return probes
    # END SOLUTION


lesson.check(choose_probes)

# %% [markdown]
# ### In this library
#
# Pass `approximate=True` to put any method with an L2 or cosine distance on a faiss inverted file.
# It chooses the cells from the collection's size, and the probes as you just did.

# %%
index = cbir.build_index(cbir.load_collection("cartons"), "hsv", distance="l2", approximate=True)
print(f"Recall at 10: {index.measure_recall():.2f}")

# %% [markdown]
# Nothing is missed, because the library followed the chart: for only 372{{= len(index) }} photos it
# made a single cell, which is an exact scan.
#
# ## Key points
#
# - Approximate search trades recall against time and memory. Recall is measured against the exact
#   scan, and needs no labels.
# - An inverted file scans only the nearest cells. More probes give more recall.
# - Product quantisation stores a few bytes for each vector, and finds distances by look-up.
#   Re-ranking a shortlist wins back most of what it loses.
# - A graph needs the fewest distances, but the most memory and the longest build.
# - If an exact scan is fast enough, use it.
#
# **Further reading.** Jégou, Douze and Schmid, "Product quantization for nearest neighbor search"
# (2011), covers sections 1 and 2. Malkov and Yashunin, "Efficient and robust approximate nearest
# neighbor search using hierarchical navigable small world graphs" (2016), covers section 3.
#
# ## What no index can do
#
# You can now search millions of vectors. But every search so far has begun with a photo, and often
# you have none: you only know that you want *a red dress*.
# [Lesson 19](19_search_by_text.ipynb) puts words and photos into one space, where the same indexes
# serve both.
