"""The concept questions of lesson 16."""

from cbirlib.teaching.quizzes import Question

QUESTIONS = {
    "everywhere": Question(
        "A shop stamps its logo on every photo of its catalogue. How much do the logo's visual "
        "words count in a search of that catalogue?",
        right=(
            "Not at all.",
            "They are in all N photos, so their idf is log(N / N) = 0. Nobody had to tell the "
            "search that there is a logo.",
        ),
        wrong={
            "More than any other word.": "That is true of plain counts, where every pair of photos "
            "shares them. What is the idf of a word that is in every photo?",
            "As much as any other word.": "Each word's count is multiplied by log(N / n). What is "
            "n for these words?",
        },
    ),
    "too many": Question(
        "Why not make the vocabulary so large that every descriptor has a word of its own?",
        right=(
            "Two views of one patch would no longer share a word.",
            "Their descriptors are close, but never equal. This is lesson 03's trouble with fine "
            "bins: near neighbours fall on two sides of an edge, and count as wholly different.",
        ),
        wrong={
            "The lists of the inverted file would become too long to read.": "They would become "
            "shorter: the same keypoints are spread over more lists.",
            "Every word's idf would fall to 0.": "A word in only one photo has the highest idf "
            "that there is, log(N).",
        },
    ),
    "shortlist": Question(
        "The right photo is ranked 300th by its visual words. You verify a shortlist of 100. Where "
        "does it end up?",
        right=(
            "Still 300th.",
            "Verification only reorders the shortlist. The first stage must have good recall, and "
            "the second supplies the precision.",
        ),
        wrong={
            "First, if it has the most inliers.": "It would have, but nobody counts its inliers. "
            "Which photos are verified?",
            "101st, just behind the shortlist.": "The photos after the shortlist keep the order "
            "that the words gave them.",
        },
    ),
}
