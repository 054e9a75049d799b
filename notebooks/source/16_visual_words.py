# %% [markdown]
# # 16 · Visual words
#
# **How can you search a million photos without opening any of them?** A web search engine does it
# with pages. It keeps a list for every word, of the pages that have that word, and reads only the
# lists for your query. Photos have no words. Or do they? This cell takes some seconds to run.

# %%
import numpy as np

import cbirlib as cbir
from cbirlib import visual_words
from cbirlib.teaching import Picture, show, show_source, why_this_match
from cbirlib.teaching.lessons import lesson16 as lesson

photos = cbir.load_collection()
cartons = lesson.load_cartons()
print(cartons)
lesson.show_words()

# %% [markdown]
# These are SIFT patches from many photos, each turned and scaled as in lesson 15. The patches in one
# row have nearly the same descriptor, so we can give them one name and treat them as equal. Each row
# is a **visual word**. One is a letter U and one is a piece of the Arla cow. Others are just a stripe.
#
# **You will learn to**
#
# 1. turn descriptors into words;
# 2. weight the words, and search them through an inverted file;
# 3. verify a shortlist, and search with a part of a photo.
#
# **You need** histograms ([lesson 03](03_colour_histograms.ipynb)), cosine similarity
# ([lesson 05](05_distances.ipynb)), and SIFT and inliers
# ([lesson 15](15_keypoints_and_matching.ipynb)). **It takes** about 60 minutes.
#
# ## 1. From descriptors to words
#
# In lesson 03 you made bins by cutting each of three channels into equal pieces. A SIFT descriptor
# has 128 channels, and cutting each in two would make $2^{128}$ bins, nearly all of them empty. So
# we let the descriptors say where the bins should be. The usual way is **k-means**:
#
# 1. Choose $k$ descriptors at random, as the first **centroids**.
# 2. Give every descriptor to its nearest centroid.
# 3. Move every centroid to the mean of its descriptors, and go back to step 2.

# %%
lesson.plot_k_means()

# %% [markdown]
# Here each descriptor has only two values, so that we can draw it. The crosses settle in the middles
# of the clouds. Each is a visual word, and together they are the **vocabulary**, or codebook.
# Replacing a descriptor by the number of its nearest word is called **assignment**, or vector
# quantisation. Take a vocabulary of two words.
#
# | Descriptor | Distance to word 0, (0, 0) | Distance to word 1, (10, 0) | Word |
# |---|---|---|---|
# | (1, 4) | 4.1 | 9.8 | 0 |
# | (10, −2) | 10.2 | 2 | 1 |
# | (2, 0) | 2 | 8 | 0 |
#
# This photo has word 0 twice and word 1 once. Its counts, (2, 1), are its **bag of visual words**:
# a bag, because it forgets where each word was.
#
# ### Exercise 1 (warm-up): assignment
#
# Write `assign_words`. `descriptors` has shape (n, d) and `vocabulary` has shape (k, d). Return the
# number of each descriptor's nearest word, by L2 distance.
#
# <details><summary>Hint</summary>
#
# `descriptors[:, None] - vocabulary` has shape (n, k, d): every descriptor minus every word. Take
# `np.linalg.norm` along the last axis, and then `argmin` along the words.
#
# </details>


# %%
def assign_words(descriptors, vocabulary):
    """The number of the nearest word to each descriptor."""
    # BEGIN SOLUTION
    distances = np.linalg.norm(descriptors[:, None] - vocabulary, axis=2)
    return distances.argmin(axis=1)
    # END SOLUTION


lesson.check(assign_words)

# %%
show_source(visual_words.assign_words, visual_words.fit_vocabulary)

# %% [markdown]
# For thousands of words, the library runs k-means twice: once to find a few groups, and again inside
# each group. A descriptor is then compared only with the words of its nearest groups.
#
# **Predict:** what will the patches of one word have in common, when there are only 16 words? Then
# try:
#
# - With 16 words, step through a few examples. Could you name any of them?
# - Go up to 16384 words. Find a word that is one letter, and one that is a part of a logo.
# - Find a word whose patches have different colours. Why does that happen?

# %%
lesson.explore_words(photos)

# %% [markdown]
# With 16 words, a word means little more than "a stripe" or "a blob", and every photo has all of
# them. With thousands, a word is one detail of one design, and sharing it says a great deal. The
# colours can differ because SIFT sees only grey.
#
# ## 2. Searching like a text engine
#
# Two pages that both say "the" have nothing in common. Two that both say "oatghurt" have a lot.
# Visual words are uneven too.

# %%
lesson.plot_word_frequencies()

# %% [markdown]
# The commonest word is in about half of the 84 photos, and the rarest in only one.
# Text search gives each word a weight for its rarity, the **inverse document frequency**.
# If $n$ of the $N$ photos have the word,
#
# $$\text{idf} = \log \frac{N}{n}$$
#
# A word's count in one photo is its **term frequency**, and the product is called **tf-idf**. Here
# are four photos and four words.
#
# | | word 0 | word 1 | word 2 | word 3 |
# |---|---|---|---|---|
# | photo 0 | 9 | 3 | 2 | 0 |
# | photo 1 | 8 | 1 | 0 | 0 |
# | photo 2 | 9 | 0 | 0 | 2 |
# | photo 3 | 7 | 0 | 0 | 1 |
# | photos that have it, $n$ | 4 | 2 | 1 | 2 |
# | idf, $\log(4/n)$ | 0 | 0.69 | 1.39 | 0.69 |
# | photo 0, count × idf | 0 | 2.08 | 2.77 | 0 |
# | the same ÷ its length, 3.47 | 0 | 0.6 | 0.8 | 0 |
#
# By their counts, all four photos look alike, because word 0 swamps the rest. After weighting it is
# gone. The last step makes each vector's L2 length 1, so that a dot product is a cosine similarity.
#
# ### Exercise 2: tf-idf
#
# Write `tf_idf`. `counts` has a row for each photo and a column for each word, like the first four
# rows above. Every word is in at least one photo. Return the weighted, normalised rows.
#
# <details><summary>Hint 1</summary>
#
# $N$ is `len(counts)`. For $n$, count the rows that are not zero: `(counts > 0).sum(axis=0)`.
#
# </details>
# <details><summary>Hint 2</summary>
#
# Divide the weighted table by `np.linalg.norm(weighted, axis=1, keepdims=True)`.
#
# </details>


# %%
def tf_idf(counts):
    """Each photo's counts times the idf, scaled to an L2 length of 1."""
    # BEGIN SOLUTION
    idf = np.log(len(counts) / (counts > 0).sum(axis=0))
    weighted = counts * idf
    return weighted / np.linalg.norm(weighted, axis=1, keepdims=True)
    # END SOLUTION


lesson.check(tf_idf)

# %%
lesson.ask("everywhere")

# %% [markdown]
# With a large vocabulary, these vectors are nearly all zeros, and a zero adds nothing to a dot
# product. So we store the table by *columns*: for each word, the photos that have it. That is an
# **inverted file**, like the index at the back of a book, and each entry is a **posting**.
#
# | Photo | Its words | | Word | Its photos |
# |---|---|---|---|---|
# | 0 | 0, 2, 2 | | 0 | 0, 1, 2 |
# | 1 | 1, 0 | becomes | 1 | 1 |
# | 2 | 0, 3 | | 2 | 0 |
# | | | | 3 | 2 |
#
# A query with words 2 and 3 reads two postings, and never hears of photo 1.
#
# ### Exercise 3: an inverted file
#
# Write `build_inverted_file`. `photo_words` has a list of words for each photo, such as
# `[[0, 2, 2], [1, 0], [0, 3]]`. Return a list of `n_words` lists: for each word, the numbers of the
# photos that have it, each once. Plain Python is all that you need.
#
# <details><summary>Hint</summary>
#
# Start with an empty list for each word. Loop over `enumerate(photo_words)`, and append the photo's
# number to the list of each word in `set(words)`.
#
# </details>


# %%
def build_inverted_file(photo_words, n_words):
    """For each word, the list of the photos that have it."""
    # BEGIN SOLUTION
    postings = [[] for _ in range(n_words)]
    for photo, words in enumerate(photo_words):
        for word in set(words):
            postings[word].append(photo)
    return postings
    # END SOLUTION


lesson.check(build_inverted_file)

# %% [markdown]
# SciPy has a ready-made inverted file: a sparse matrix that is stored column by column. The library's
# method `"bovw"` uses one.

# %%
show_source(visual_words.compute_tf_idf, visual_words.score_inverted_file)

# %% [markdown]
# **Predict:** will a larger vocabulary make a search read more of the inverted file, or less? Then
# try:
#
# - Step from 16 words to 16384, and watch the second bar, which averages over every query.
# - Watch the share of the postings that a query reads.
# - At 16384 words, choose the green carton `arla-medium-fat-milk-08.jpg`. Which wrong cartons come
#   back?

# %%
lesson.explore_vocabulary(photos)

# %% tags=["verify"]
small, large = (cbir.evaluate(lesson.get_index(cartons, "bovw", words=n)) for n in (256, 16384))

# %% [markdown]
# A small vocabulary is nearly useless. From 256 words to 16384, the mean precision climbs from
# 0.22{{= small.precision(5) }} to 0.63{{= large.precision(5) }}. And for once, better is also
# cheaper: with 16 words a query reads every posting, and with 16384 it reads
# 8%{{= lesson.measure_postings_read(cartons, 16384) }} of them. The green carton still brings back the
# red one, as it did in lesson 15.

# %%
lesson.ask("too many")

# %% [markdown]
# ## 3. A shortlist, then geometry
#
# A bag of words forgets where the words were, so a shelf of other cartons can score well with the
# right words in the wrong places. Lesson 15's geometry would catch that, but it is too slow for every
# photo. So search in two stages:
#
# 1. The inverted file ranks everything, cheaply and roughly.
# 2. Geometric verification reorders only the first few results, the **shortlist**.
#
# **Predict:** can a shortlist of 5 change the precision at 5? Then try:
#
# - Move the shortlist from 0 to 5, and on to 40. Each result shows its earlier rank.
# - Which step of ten gains the most, and which the least?
# - Click "why?" under a right result, and under a wrong one.

# %%
lesson.explore_shortlist(photos)

# %% [markdown]
# A shortlist of 5 only shuffles the same five photos, so the precision stays at
# 0.41{{= lesson.score_shortlist(cartons, 5) }}. A longer one lets right photos climb from far down:
# it gives 0.61{{= lesson.score_shortlist(cartons, 20) }} at 20, and
# 0.70{{= lesson.score_shortlist(cartons, 40) }} at 40. Each extra photo costs one more verification
# and is less likely to be right, so the length is a trade of time against quality. We used only 1024
# words here, to leave the geometry something to mend.

# %%
lesson.ask("shortlist")

# %% [markdown]
# The library's method `"instance"` puts all of this together. It makes its shortlist from visual
# words and from colour, verifies it, and divides each photo's colour distance by a number that grows
# with its inliers. Lesson 12's re-ranking follows, and a last rule moves every photo that failed
# verification behind those that passed. So colour can tell the red carton from the green one, but
# cannot put an unrelated photo ahead of a verified match.

# %%
scores = lesson.compare_methods("bovw", "ensemble", "instance")
scores

# %% [markdown]
# Words alone reach an mAP of 0.61{{= scores.mAP["bovw"] }}, and lesson 12's whole-photo `ensemble`
# reaches 0.62{{= scores.mAP["ensemble"] }}: too close to call. Together, and with geometry, they give
# about 0.9{{~ scores.mAP["instance"] }}. Fourteen cartons are an easy test, though. All 31 have more
# look-alikes, and you can try them with `cbir.build_index("cartons", "instance")`.
#
# Local features can also do something that no whole-photo descriptor can. Here a carton has been cut
# out, turned, and pasted into a field.

# %%
index = lesson.get_index(cartons, "instance")
pasted = lesson.make_pasted_query("oatly-oat-milk-10", scene="horse")
hits = index.search(pasted, n=4)
show(hits, *why_this_match(index, pasted, hits.positions[0]).list_panels())

# %% tags=["verify"]
assert hits.paths[0].stem == "oatly-oat-milk-10"

# %% [markdown]
# Four fifths of the query is horses, grass and sky, and the first result is the very photo that the carton
# came from. The transform even says *where* it is.
#
# You can also point at what you mean. A **region query** searches with only the part of a photo
# inside a box.
#
# **Predict:** the box starts on the cow and the word YOGHURT. What will you find with the cow alone?
# Then try:
#
# - Drag a small box around the red cow.
# - Drag a box on the shelf at the top right, and then one on the hand.
# - For each box, switch the method to `ensemble`, which describes the box as a whole.

# %%
lesson.explore_region(photos)

# %% [markdown]
# The cow alone also finds milk, because Arla prints it on both. The shelf finds photos that were
# taken in front of that shelf. The hand has few keypoints, so `instance` leans on colour:
# click "why?" to see. On these few cartons `ensemble` often agrees, as the box has cut the clutter
# away. But it compares the box with *whole* photos, and it cannot say where the match is.
#
# ## Going further
#
# This part is outside the lesson's 60 minutes.
#
# ### Exercise 4: VLAD
#
# Assignment throws away where a descriptor lies *within* its word.

# %%
lesson.plot_residuals()

# %% [markdown]
# These two photos have the same bag of words, and quite different descriptors. The arrow from a word
# to a descriptor is a **residual**. **VLAD**, the vector of locally aggregated descriptors, keeps
# them:
#
# | Step | Photo A |
# |---|---|
# | Add up each word's residuals | word 0: (1, 4) + (2, 0) = (3, 4); word 1: (0, −2) |
# | Scale each sum to length 1, so that a repeated pattern cannot rule | (0.6, 0.8) and (0, −1) |
# | Join the sums, and scale the whole to length 1 | (0.42, 0.57, 0, −0.71) |
#
# Write `vlad`, which returns a flat array of k × d values. Every word gets at least one descriptor.
# You may call `visual_words.assign_words`.
#
# <details><summary>Hint</summary>
#
# After `words = visual_words.assign_words(descriptors, vocabulary)`, word `i`'s residuals are
# `descriptors[words == i] - vocabulary[i]`. Sum them along `axis=0`.
#
# </details>


# %%
def vlad(descriptors, vocabulary):
    """Each word's normalised sum of residuals, end to end, normalised."""
    # BEGIN SOLUTION
    words = visual_words.assign_words(descriptors, vocabulary)
    sums = [(descriptors[words == i] - word).sum(axis=0) for i, word in enumerate(vocabulary)]
    vector = np.concatenate([total / np.linalg.norm(total) for total in sums])
    return vector / np.linalg.norm(vector)
    # END SOLUTION


lesson.check(vlad)

# %% [markdown]
# The method `"vlad"` needs only 64 words, and gives each photo one vector, which any of lesson 05's
# distances can compare. The method `"asmk"` takes the best of both: a large vocabulary and an inverted
# file, with the *signs* of the summed residuals stored in each posting. A shared word then counts
# only as far as those signs agree.

# %%
aggregated = lesson.compare_methods("bovw", "vlad", "asmk")
aggregated

# %% [markdown]
# With its 64 words, VLAD reaches 0.58{{= aggregated.mAP["vlad"] }}, where a bag of 64 words is little
# better than chance. ASMK, the aggregated selective match kernel, has the same words as `bovw`, and
# the signs raise it to
# 0.77{{= aggregated.mAP["asmk"] }}. That is why `instance` draws its shortlist from ASMK.
#
# ### Exercise 5 (stretch): query expansion
#
# A verified result shows the same object as the query, perhaps from a side that the query cannot
# see. So its words make a better query. **Average query expansion** takes the mean of the query's
# vector and those of its verified results, and searches again.
#
# The library has no such step. Write `expand_query`. `query` has shape (k,), and `vectors` has a row
# for each result. A result is verified if its entry in `inlier_counts` is at least `min_inliers`.
# Return the new query, with an L2 length of 1. What would go wrong without the verification?
#
# <details><summary>Hint</summary>
#
# `vectors[inlier_counts >= min_inliers]` picks the verified rows. Add `query` to the sum of those rows, and then normalise.
#
# </details>


# %%
def expand_query(query, vectors, inlier_counts, min_inliers):
    """The normalised mean of the query and its verified results."""
    # BEGIN SOLUTION
    total = query + vectors[inlier_counts >= min_inliers].sum(axis=0)
    return total / np.linalg.norm(total)
    # END SOLUTION


lesson.check(expand_query)

# %% [markdown]
# ## Key points
#
# - K-means learns a vocabulary. A photo becomes a bag of visual words.
# - Tf-idf makes rare words count most, and an inverted file reads only the query's own words.
# - Search in two stages: a cheap shortlist with good recall, then verification for precision.
# - Local features find a part of a photo. Colour tells look-alikes apart. The best search uses both.
#
# **Further reading.** Sivic and Zisserman, "Video Google" (2003), brought text search to pictures.
# Philbin and others, "Object Retrieval with Large Vocabularies and Fast Spatial Matching" (2007),
# added the verified shortlist. ASMK is from Tolias, Avrithis and Jégou, "To Aggregate or Not to
# Aggregate" (2013).
#
# ## The same object, or the same photo?
#
# Say that you want to clear the copies out of a photo library. Here is one photo against another
# photo of the same carton, and against its own mirror image.

# %%
original = cartons.find("arla-natural-yoghurt-08")
others = {
    "another photo of the carton": cartons.image(cartons.find("arla-natural-yoghurt-02")),
    "a mirrored copy": cartons.image(original)[:, ::-1],
}
inlier_counts = {
    name: why_this_match(index, image, original).matches.verification.inliers.sum()
    for name, image in others.items()
}
show([Picture(image, f"{name}: {inlier_counts[name]} inliers") for name, image in others.items()])

# %% tags=["verify"]
assert inlier_counts["another photo of the carton"] > 2 * inlier_counts["a mirrored copy"]

# %% [markdown]
# Going by inliers, you would delete a different photo and keep the copy. Finding the same *object* is
# not the same task as finding the same *photo*, and that is the subject of
# [lesson 17](17_near_duplicates.ipynb).
