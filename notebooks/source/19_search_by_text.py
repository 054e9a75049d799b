# %% [markdown]
# # 19 · Search by text
#
# **How do you search for a photo that you do not have?** Every query so far has been a picture. Run
# this cell to search 400{{= len(evaluate_on("clothing", "hsv").queries) }} photos of second-hand clothes with three words.

# %%
import numpy as np

import cbirlib as cbir
from cbirlib.descriptors import clip
from cbirlib.teaching import show_source
from cbirlib.teaching.lessons import lesson19 as lesson

photos = cbir.load_collection()
clothing = cbir.load_collection("clothing")
index = cbir.build_index(clothing, "clip")
index.search(text="a red dress", n=6)

# %% tags=["verify"]
from cbirlib.teaching.lessons.lesson19 import figures, prompts
from cbirlib.teaching.lessons.lesson19.figures import get_captioned_batch


def find_labels(text, n):
    return index.search(text=text, n=n).labels.tolist()


def get_best_similarity(text):
    return 1 - index.search(text=text, n=1).distances[0]


assert index.search(text="a red dress", n=2).names == ["dress/dress-14.jpg", "dress/dress-09.jpg"]
batch = get_captioned_batch()
matrix = batch[0] @ batch[1].T
assert matrix.argmax(axis=0).tolist() == matrix.argmax(axis=1).tolist() == [0, 1, 2, 3]

# %% [markdown]
# The two red dresses come first, and then things that are half right: pink dresses, and red things
# that are not dresses. The search read no file name and no label, only pixels. And these photos are
# hard. A dress can be any colour, on any carpet, so the colour histogram has a mAP of
# 0.13{{= evaluate_on("clothing", "hsv").score("mAP") }} here and our best hand-made method has
# 0.18{{= evaluate_on("clothing", "ensemble").score("mAP") }}, where shuffling would get about 0.1.
#
# **You will learn to**
#
# 1. put photos and texts in one space, and compute the loss that does it;
# 2. measure how much the wording of a query matters;
# 3. add a text to a photo, and find what such a search cannot understand.
#
# **You need** cosine distance ([lesson 05](05_distances.ipynb)), mAP
# ([lesson 06](06_evaluation.ipynb)) and embeddings ([lesson 13](13_learned_features.ipynb)).
# **It takes** about 55 minutes.
#
# The network's outputs for the built-in photos, and for about 400{{~ len(prompts.list_prompts()) }}
# texts, come with the course, and a text box suggests those texts as you type. Only your own photos
# and other texts need the network itself. The widgets tell you what to install when you get there.
#
# ## 1. One space for photos and words
#
# **CLIP** is a pair of networks. Its **image encoder** turns a photo into 512{{= index.features[0].shape[1] }}
# numbers, much as in lesson 13. Its **text encoder** turns a sentence into 512 numbers too. Both
# vectors have length 1, so their cosine **similarity** is a plain sum of products.

# %%
dress = clip.embed_image(clothing.image(clothing.find("dress-14")))
for text in ["a red dress", "a green dress", "boots"]:
    print(f"{dress @ clip.embed_text(text):.2f}  {text}")

# %% [markdown]
# The photo is most similar to the text that describes it. That is the whole search: embed the text,
# and rank the photos by cosine distance, which is 1 minus the similarity. A query of one kind that
# finds results of another is called **cross-modal retrieval**, and the text is called a **prompt**.
#
# **Predict** which of these will work. Type each in the box, and press Enter.
#
# - `sandals`, then `boots`. Our labels say only "shoes".
# - `a tiger`, then `adidas`. Can it read?
# - `a banana`. There is none. Compare its best similarity with the tiger's.
# - Choose the `starter` collection, and ask for `something to cut with`.

# %%
lesson.explore_text_search(photos)

# %% tags=["verify"]
assert set(find_labels("sandals", 6) + find_labels("boots", 6)) == {"shoes"}
assert index.search(text="a tiger", n=1).names == ["t-shirt/t-shirt-18.jpg"]
assert "t-shirt/t-shirt-13.jpg" in index.search(text="adidas", n=2).names

# %% [markdown]
# It knows finer kinds than our labels do, it finds the tiger on a T-shirt, and it reads a brand's
# name. But it never says "there is none". The best banana scores
# 0.23{{= get_best_similarity("a banana") }}, and the real tiger only
# 0.25{{= get_best_similarity("a tiger") }}.
#
# ### How the two encoders came to agree
#
# They were trained on two billion photos from the web, each with the caption that stood beside it.
# Take a **batch** of such pairs, and compare every photo with every caption.

# %%
lesson.draw_similarity_matrix()

# %% [markdown]
# The true pairs lie on the diagonal, and each is the highest in its row and in its column. Before
# training, the table was noise. Training needs one number that says how far the table is from this
# pattern, so that it can adjust the weights to make that number smaller. The number is the **loss**.
#
# Treat each row as a multiple-choice question: which caption is mine? Here is a batch of two.
#
# | | Similarities | ÷ 0.5 | $e^x$ | ÷ their sum | −log of the right one |
# |---|---|---|---|---|---|
# | photo 0 | **0.8**, 0 | **1.6**, 0 | **4.95**, 1 | **0.83**, 0.17 | 0.18 |
# | photo 1 | 0.6, **1** | 1.2, **2** | 3.32, **7.39** | 0.31, **0.69** | 0.37 |
#
# The 0.5 is called the **temperature**, $\tau$. The next two steps, called **softmax**, turn scores
# into probabilities. The last gives 0 if the right answer has probability 1, and more the less it
# has. With $s_{ij}$ for the similarity of photo $i$ and caption $j$, the loss of row $i$ is
#
# $$-\log \frac{e^{s_{ii} / \tau}}{\sum_j e^{s_{ij} / \tau}}$$
#
# Each caption must also pick its photo. The same steps down the two *columns* give 0.51 and 0.13.
# The mean of all four is 0.30{{= lesson.EXERCISES[0].answer(*lesson.EXERCISES[0].examples[0]) }}.
# This is the **contrastive loss**: it pulls true pairs together, and pushes all the others apart.
#
# ### Exercise 1: the contrastive loss
#
# Write `contrastive_loss`. `images` and `texts` have shape (pairs, values). Their rows have length
# 1, and row `i` of one belongs with row `i` of the other. Return the mean loss of all the rows and
# all the columns. The log is the natural one.
#
# <details><summary>Hint 1</summary>
#
# `images @ texts.T` is the table of similarities. Divide it by the temperature and take `np.exp`.
# `np.diag` then gives the top of the fraction, for all the pairs at once.
#
# </details>
# <details><summary>Hint 2</summary>
#
# The bottom of the fraction is a sum: over `axis=1` for the rows, and over `axis=0` for the columns.
# Take the mean of each set of losses, and then the mean of those two.
#
# </details>


# %%
def contrastive_loss(images, texts, temperature):
    """The mean loss when each photo picks its caption, and each caption picks its photo."""
    # BEGIN SOLUTION
    scores = np.exp(images @ texts.T / temperature)
    row_losses = -np.log(np.diag(scores) / scores.sum(axis=1))
    column_losses = -np.log(np.diag(scores) / scores.sum(axis=0))
    return (row_losses.mean() + column_losses.mean()) / 2
    # END SOLUTION


lesson.check(contrastive_loss)

# %% [markdown]
# Below are the probabilities for the four real pairs. **Predict** what a lower temperature will do
# to them. Then try:
#
# - Lower the temperature from 1 to 0.01, and watch the diagonal.
# - At 0.01, swap the two dresses' captions. Then swap the red dress's with the boots'. Which
#   mistake costs more?

# %%
lesson.explore_temperature()

# %% tags=["verify"]
compute_loss = lesson.EXERCISES[0].answer
assert compute_loss(*batch, 1) > 0.9 * np.log(4) and compute_loss(*batch, 0.01) < 0.01
swapped = [compute_loss(batch[0], batch[1][o], 0.01) for o in ([1, 0, 2, 3], [3, 1, 2, 0])]
assert 1 < swapped[0] < swapped[1]

# %% [markdown]
# At a temperature of 1 the loss is hardly better than guessing. At 0.01, where this network ended
# its training, a lead of 0.1 in similarity is near certainty. A wrong caption then costs a lot, and
# a very wrong one costs most.
#
# So the loss asks only that the right caption be a little *ahead*. It never asks for a similarity
# of 1, and does not get one.

# %%
lesson.draw_modality_gap()

# %% tags=["verify"]
to_name, to_others = (values.mean() for values in figures.compute_similarity_samples().values())

# %% [markdown]
# A photo's mean similarity to the name of its own class is 0.27{{= to_name }}. To a photo of quite
# another garment it is 0.52{{= to_others }}. Photos and texts keep to separate parts of the space,
# and this is called the **modality gap**. Compare similarities for one query, and never across kinds.

# %%
lesson.ask("threshold")

# %% [markdown]
# ## 2. The wording matters
#
# We can score a prompt as we score any query. Ask for a class by name, and take the average
# precision of the ranking. No labelled example is used, so this is called **zero-shot** retrieval.
# People usually put the name in a **template**, such as `a photo of {}`, to make it more like a
# caption.
#
# **Predict** why "a photo of a shirt" does so badly. Then try:
#
# - Change the name to `a button-up shirt`.
# - Go back to `a shirt`, and go through the templates.
# - Choose `hat`. Can any template spoil it?

# %%
lesson.explore_prompts()


# %% tags=["verify"]
def score_prompt(text, label):
    return figures.score_similarities(index.features[0] @ clip.embed_text(text), label)


assert find_labels("a photo of a shirt", 12).count("t-shirt") > 6
assert min(score_prompt(template.format("a hat"), "hat") for template in prompts.TEMPLATES) > 0.95
table = lesson.score_templates()
singles, average = table.iloc[:-1], table.iloc[-1]
assert singles["mAP"].idxmax() == "{}"

# %% [markdown]
# The network thinks that a T-shirt is a shirt, as many people do, and our labels do not. Saying what
# we mean lifts the average precision from 0.35{{= score_prompt("a photo of a shirt", "shirt") }} to
# 0.97{{= score_prompt("a photo of a button-up shirt", "shirt") }}. A label is one person's word for
# a class, and need not be a good prompt. Corel-1K has a class of people and villages that it calls
# "Africa". No picture looks like a continent, and that prompt scores far below the other nine.
#
# Trying wordings until one works is called **prompt engineering**, and it needs labels to say which
# one worked. Without labels, we can hedge: embed several prompts for a class, and average them.
# Scale each to length 1 first, so that each gets one vote, and scale the mean to length 1 too.
#
# | Two prompts | At length 1 | Mean | At length 1 |
# |---|---|---|---|
# | (2, 0) and (0, 1) | (1, 0) and (0, 1) | (0.5, 0.5) | (0.71, 0.71) |
#
# ### Exercise 2: average the prompts
#
# Write `average_prompts`. `embeddings` has shape (classes, prompts, values), and its vectors can
# have any length but 0. Return one vector of length 1 for each class, with shape (classes, values).
#
# <details><summary>Hint</summary>
#
# `np.linalg.norm(x, axis=-1, keepdims=True)` gives the length of every vector in `x`, in a shape to
# divide by. You need it twice, with a mean over `axis=1` between.
#
# </details>


# %%
def average_prompts(embeddings):
    """One unit vector for each class: the mean direction of its prompts."""
    # BEGIN SOLUTION
    units = embeddings / np.linalg.norm(embeddings, axis=-1, keepdims=True)
    means = units.mean(axis=1)
    return means / np.linalg.norm(means, axis=-1, keepdims=True)
    # END SOLUTION


lesson.check(average_prompts)

# %% [markdown]
# This is called **prompt ensembling**. The table scores it over all ten classes. Its second column
# turns the search round: each photo picks the most similar class name, which is **zero-shot
# classification**, and the accuracy is the share that pick their own.

# %%
lesson.score_templates().round(2)

# %% [markdown]
# The template alone moves mAP from 0.74{{= singles["mAP"].min() }} to
# 0.92{{= singles["mAP"].max() }}, and the best here is no template at all. The average gets
# 0.87{{= average["mAP"] }}. That is above the 0.84{{= singles["mAP"].mean() }} that you would expect
# from picking one blindly, and below the best. So averaging is insurance, and no more. With only
# ten queries, do not trust the small differences.
#
# The two columns disagree: "a blurry photo of" searches worst, yet classifies well. A word that all
# ten prompts share makes little difference to which one a photo picks, but it does change which
# photos a prompt picks.

# %%
lesson.ask("tuning")

# %% [markdown]
# ## 3. A photo, plus a few words
#
# "Like this one, but green" is hard to say with a photo alone, or with words alone. Since the two
# share a space, we can add them. With $v$ for the photo's vector and $t$ for the text's,
#
# $$q = \frac{a\,v + b\,t}{\lVert a\,v + b\,t \rVert}$$
#
# For $v = (1, 0)$ and $t = (0, 1)$, weights of $a = 0.3$ and $b = 0.4$ give (0.3, 0.4). Its length
# is 0.5, so $q = (0.6, 0.8)$. This is **composed image retrieval**, in its simplest form.
#
# ### Exercise 3: compose a query
#
# Write `compose_query`. `image` and `text` are vectors of length 1, and a weight may be negative.
# Return $q$.
#
# <details><summary>Hint</summary>
#
# Make the weighted sum first, and keep it in a variable. `np.linalg.norm` gives its length.
#
# </details>


# %%
def compose_query(image, text, image_weight, text_weight):
    """The unit vector in the direction of the weighted sum."""
    # BEGIN SOLUTION
    query = image_weight * image + text_weight * text
    return query / np.linalg.norm(query)
    # END SOLUTION


lesson.check(compose_query)

# %% [markdown]
# The library searches with any vector that you give it. Here is a red checked shirt, plus "blue".

# %%
shirt = clip.embed_image(clothing.image(clothing.find("shirt-27")))
index.search(embedding=0.3 * shirt + 0.7 * clip.embed_text("blue"), n=6)

# %% [markdown]
# The shirt itself still comes first, and a black and white one like it comes second. The rest are
# shirts in shades of blue, two of them checked.
#
# The widget starts on a red dress, with no weight on the text. **Predict** whether equal weights
# will be enough to turn the results green. Then try:
#
# - Raise the text weight to 0.3, and on to 1. Then take the image weight down to 0.
# - Put the image weight back to 0.3, and change the text to `a skirt`. What survives of the dress?
# - Choose `hat/hat-10.jpg` and the text `a hat`, and make the text weight negative.

# %%
lesson.explore_composed_query(photos)


# %% tags=["verify"]
def compose_labels(name, text, image_weight, text_weight):
    image = index.features[0][clothing.find(name)]
    hits = index.search(embedding=image_weight * image + text_weight * clip.embed_text(text), n=12)
    return [
        label
        for p, label in zip(hits.positions, hits.labels, strict=True)
        if p != clothing.find(name)
    ]


assert compose_labels("dress-09", "a skirt", 0.3, 0.7)[:6] == ["skirt"] * 6
assert "hat" not in compose_labels("hat-10", "a hat", 0.3, -1)
assert find_labels("not a hat", 10) == ["hat"] * 10
red_dress = index.features[0][clothing.find("dress-09")]
spreads = [(index.features[0] @ query).std() for query in (red_dress, clip.embed_text("green"))]

# %% [markdown]
# Equal weights are not equal votes. Similarities to this photo spread about
# four{{= spreads[0] / spreads[1] }} times as widely as similarities to "green", so the text needs
# more weight to be heard. You met the same trouble in lesson 08. With no weight on the photo, you
# get green things of every kind. And a negative weight pushes *away* from a text, until the hats are
# gone.
#
# ### What it cannot understand
#
# Could we have just typed "not a hat"? **Predict** how different the two rows will be for each pair
# of prompts. Then try:
#
# - Go through the first three pairs. What does "not" do?
# - Count the shoes.
# - Look at what the engineer and the secretary are given to wear.

# %%
lesson.explore_failures()


# %% tags=["verify"]
def count_dresses_and_skirts(text):
    return sum(label in ("dress", "skirt") for label in find_labels(text, 10))


shoe_results = [set(index.search(text=text, n=6).names) for text in ("one shoe", "three shoes")]

# %% [markdown]
# **Negation** fails outright: all ten{{= find_labels("not a hat", 10).count("hat") }} of the first
# results for "not a hat" are hats. **Counting** fails too. One shoe and three shoes both find pairs,
# and three{{= len(shoe_results[0] & shoe_results[1]) }} of the six are the same pairs. Nor can it be
# trusted to say which colour belongs to which thing. It acts much like a **bag of words**, because
# spotting a few words is nearly always enough to pick the right caption from a batch.
#
# The jobs show another fault. Dresses and skirts make up
# eight{{= count_dresses_and_skirts("clothes for a secretary") }} of the secretary's first ten
# results, and zero{{= count_dresses_and_skirts("clothes for an engineer") }} of the engineer's.
# Nothing in a garment says who wears it to work. This is **bias**, learned from the web's captions.
# It is mild on a pile of clothes and serious on photos of people, and this model's makers say that
# it is for research, and not for use in a product or for surveillance.

# %%
lesson.ask("negation")

# %%
lesson.ask("bias")

# %% [markdown]
# ## Going further
#
# This part is outside the lesson's 55 minutes.
#
# ### The library's version
#
# The text is cut into **tokens**, which are words or pieces of words, and the encoder takes at most
# 75{{= clip.MAX_TOKENS }}. Outside a notebook, the same search is
# `cbirlib search --text "a red dress" --in clothing`.

# %%
show_source(clip.run_text_encoder, clip.tokenise_texts)

# %% [markdown]
# ### Exercise 4 (stretch): photos that match everything
#
# You may have met one little hat again and again, even as the best banana. We ran every prompt that
# comes with the course, and counted how often each photo was in the first ten.

# %%
lesson.show_hubs()

# %% [markdown]
# An even share would be ten{{= 10 * len(prompts.list_prompts()) / len(clothing) }} each. These four
# turn up about five{{= np.sort(figures.count_appearances(figures.compute_bank_similarities()))[-4:].mean() / 10 }}
# times as often. They are **hubs**, as in lesson 12, and hubs are common in spaces of many dimensions.
#
# One remedy is a handicap. Keep a **bank** of typical prompts. For each photo, take the mean of its
# `k` highest similarities to the bank, and subtract that from its similarity to every query.
#
# | | To the bank's three prompts | Mean of the top 2 | To the query | Corrected |
# |---|---|---|---|---|
# | a hub | 0.30, 0.20, 0.28 | 0.29 | 0.30 | 0.01 |
# | another photo | 0, 0.10, 0.20 | 0.15 | 0.25 | 0.10 |
#
# The library has no such function. `similarities` has shape (queries, photos) and `bank` has shape
# (bank prompts, photos), so in both a photo is a *column*. Return the corrected similarities.
#
# <details><summary>Hint</summary>
#
# `np.sort(bank, axis=0)` sorts each column from low to high, so the highest are in the last `k`
# rows. A row with one value for each photo can be subtracted from the whole table at once.
#
# </details>


# %%
def correct_hubs(similarities, bank, k):
    """Each similarity, less the mean of that photo's k highest similarities to the bank."""
    # BEGIN SOLUTION
    return similarities - np.sort(bank, axis=0)[-k:].mean(axis=0)
    # END SOLUTION


lesson.check(correct_hubs)

# %% [markdown]
# Here it is with half of the prompts as the bank, and the other half as the queries.

# %%
lesson.score_hub_correction()

# %% tags=["verify"]
assert lesson.score_hub_correction().diff().iloc[1].max() < 0

# %% [markdown]
# The worst hub appears less often, and fewer photos are never shown at all.
#
# ## Key points
#
# - Two encoders put photos and texts in one space. A text is then a query like any other.
# - The contrastive loss asks each photo to pick its caption from a batch, and each caption its photo.
# - Similarities rank the photos for one query. They do not say whether any of them is right.
# - The wording of a prompt can matter more than anything else. Averaging prompts is insurance.
# - Vectors can be added and subtracted, but the encoder is poor at "not" and at numbers, and it
#   repeats the bias of its captions.
#
# **Further reading.** Radford and others, "Learning Transferable Visual Models From Natural Language
# Supervision" (2021), introduce CLIP. Our copy is OpenCLIP's ViT-B/32, trained on LAION-2B. Liang and
# others, "Mind the Gap" (2022), study the modality gap. Yuksekgonul and others ask "When and Why
# Vision-Language Models Behave like Bags-of-Words" (2023).
#
# ## Which network is best?
#
# CLIP takes a photo as the query too, so we can set it against lesson 13's DINOv2. Every photo is
# the query once, and neither method is re-ranked.

# %%
for collection in ["clothing", "cartons"]:
    by_clip = cbir.evaluate(cbir.build_index(collection, "clip"))
    by_dinov2 = cbir.evaluate(cbir.build_index(collection, "dinov2", rerank=False))
    print(f"{collection}: clip {by_clip.score('mAP'):.2f}, dinov2 {by_dinov2.score('mAP'):.2f}")
    print("  gain in mAP:", by_clip.gain_over(by_dinov2, "mAP"))

# %% [markdown]
# CLIP loses to DINOv2 on `clothing`. There, one photo of a dress is a far worse query for CLIP than
# the words "a dress": 0.53{{= evaluate_on("clothing", "clip").score("mAP") }} against 0.92{{= singles["mAP"].max() }}.
# Yet CLIP wins on `cartons`, probably because it can read what is printed on them. No method has won
# on every collection in this course. To choose one, or to combine several, you must measure on
# queries that you did not tune on, and that is the challenge of
# [lesson 20](20_the_challenge.ipynb).
