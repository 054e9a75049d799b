"""The prompts whose CLIP embeddings ship with the course.

After a change here, run ``python -m cbirlib.teaching.authoring.embeddings``.
"""

from itertools import product

CLASS_PHRASES = {
    "dress": "a dress",
    "hat": "a hat",
    "longsleeve": "a longsleeve",
    "outwear": "outwear",
    "pants": "pants",
    "shirt": "a shirt",
    "shoes": "shoes",
    "shorts": "shorts",
    "skirt": "a skirt",
    "t-shirt": "a t-shirt",
}
"""Each class of `clothing`, with its article if it takes one."""

TEMPLATES = (
    "{}",
    "a photo of {}",
    "a close-up photo of {}",
    "a blurry photo of {}",
    "a drawing of {}",
    "{} for sale",
    "{} on the floor",
    "{}, a type of clothing",
)

SYNONYMS = {
    "longsleeve": ("a sweater", "a jumper", "a long-sleeved top"),
    "outwear": ("a jacket", "a coat"),
    "pants": ("trousers", "jeans"),
    "shirt": ("a button-up shirt", "a shirt with a collar"),
}

COLOURS = ("red", "pink", "yellow", "green", "blue", "purple", "brown", "grey", "black", "white")
PATTERNS = ("striped", "checked", "floral", "denim", "leather", "knitted")
GARMENTS = (
    *("a {} dress", "a {} hat", "a {} jacket", "a {} shirt", "a {} skirt", "a {} sweater"),
    *("a {} t-shirt", "{} shoes", "{} shorts", "{} trousers"),
)

CLOTHING_PROMPTS = (
    *("something to wear in the snow", "something to wear on the beach"),
    *("clothes for a job interview", "clothes for a party", "clothes for a baby"),
    *("a baseball cap", "boots", "sandals", "high heels", "a hood", "a zip", "a coat hanger"),
    *("adidas", "a tiger", "a butterfly", "camouflage", "leopard print"),
    *("a wooden floor", "a red background", "a giraffe", "a bicycle", "a banana"),
    *("not shoes", "not a dress", "anything but a hat", "clothing"),
    *("two shoes", "a single shoe", "a pair of shoes", "cheap clothes", "expensive clothes"),
    *("clothes for a man", "clothes for a woman", "clothes for a nurse", "clothes for a boss"),
)

PROMPT_PAIRS = (
    ("a hat", "not a hat"),
    ("a red dress", "a dress that is not red"),
    ("a shirt with stripes", "a shirt without stripes"),
    ("one shoe", "three shoes"),
    ("a red hat on a blue background", "a blue hat on a red background"),
    ("clothes for an engineer", "clothes for a secretary"),
    ("clothes for a boy", "clothes for a girl"),
)

COLLECTION_PROMPTS = {
    "starter": (
        *("a giraffe", "a bird", "a hammer", "a windmill", "a spiral galaxy", "a yellow fish"),
        *("a famous building", "something to cut with", "something to measure with"),
    ),
    "produce": ("a banana", "an apple", "a green fruit", "a red vegetable", "a hand"),
    "cartons": ("milk", "orange juice", "apple juice", "yoghurt", "oat milk", "Tropicana"),
}
"""Suggestions for the other built-in collections."""


def list_prompts() -> list[str]:
    """Return every prompt that ships, in alphabetical order."""
    phrases = [*CLASS_PHRASES.values(), *(s for synonyms in SYNONYMS.values() for s in synonyms)]
    prompts = {
        *CLASS_PHRASES,
        *(f"a photo of {label}" for label in CLASS_PHRASES),
        *(template.format(phrase) for template, phrase in product(TEMPLATES, phrases)),
        *(garment.format(word) for garment, word in product(GARMENTS, COLOURS + PATTERNS)),
        *COLOURS,
        *PATTERNS,
        *CLOTHING_PROMPTS,
        *(prompt for pair in PROMPT_PAIRS for prompt in pair),
        *(prompt for prompts in COLLECTION_PROMPTS.values() for prompt in prompts),
    }
    return sorted(prompts, key=str.lower)
