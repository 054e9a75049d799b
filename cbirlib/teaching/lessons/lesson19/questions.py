"""The concept questions of lesson 19."""

from cbirlib.teaching.quizzes import Question

QUESTIONS = {
    "threshold": Question(
        "The best photo for your prompt has a similarity of 0.23. Does the collection hold what "
        "you asked for?",
        right=(
            "That number cannot tell you.",
            "Training asked only that the right photo score above the others. Here 'a banana' "
            "reaches 0.23 with no banana in sight, and 'a tiger' finds its tiger at 0.25.",
        ),
        wrong={
            "No: a true match would score near 1.": "Between a photo and a text, even a perfect "
            "match scores about 0.3. That is the modality gap.",
            "Yes, with a probability of 23%.": "A cosine is not a probability. Softmax makes one, "
            "but only among the choices that it is given, and one of those always wins.",
        },
    ),
    "tuning": Question(
        "You try eight templates on these 400 photos, and report the mAP of the best. What is "
        "wrong with calling that zero-shot?",
        right=(
            "The labels helped to choose the template.",
            "The score is then a little too good. Choose on some photos and report on others, or "
            "average the templates, which needs no labels.",
        ),
        wrong={
            "Trying templates changes the weights of the network.": "The weights never change "
            "after training. Only the query does.",
            "Zero-shot means that only one word may be used.": "It means that no labelled example "
            "of the classes was used. The prompt may be any text.",
        },
    ),
    "negation": Question(
        "Why does 'not a hat' find hats?",
        right=(
            "A caption with 'hat' in it nearly always came with a hat.",
            "People seldom caption a photo with what is absent from it. The network could win its "
            "game without learning what 'not' does, so it hardly did.",
        ),
        wrong={
            "Short words such as 'not' are removed before encoding.": "Every word is encoded, and "
            "the two prompts do get different vectors. The difference is just too small to matter.",
            "A cosine cannot be negative, so nothing can be ruled out.": "A cosine runs from −1 to "
            "1, and a negative weight does rule hats out. The network just does not use one.",
        },
    ),
    "bias": Question(
        "'Clothes for a secretary' finds dresses and skirts. Where did that link come from?",
        right=(
            "From the photos and captions that trained the network.",
            "It has learned who was pictured beside which word on the web, and it will repeat that "
            "on any collection, including one of people.",
        ),
        wrong={
            "From the class labels of these 400 photos.": "The search never sees the labels, and "
            "none of them names a job.",
            "From chance, since no photo here shows a secretary.": "Chance would give about two "
            "dresses or skirts in ten, and as many for the engineer.",
        },
    ),
}
