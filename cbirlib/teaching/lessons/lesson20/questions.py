"""The concept questions of lesson 20."""

from cbirlib.teaching.quizzes import Question

QUESTIONS = {
    "ideal": Question(
        "Thirty gallery photos have grade 2 for a query. Your ten results all have grade 1. "
        "What is nDCG@10?",
        right=(
            "0.5, as each has half the best grade.",
            "The ideal list is ten photos of grade 2. Yours has half its gain at every rank.",
        ),
        wrong={
            "1, as no order of them is better.": "The ideal list comes from all the relevant "
            "photos, not only from those that you retrieved.",
            "About 0.17, as you found 10 of 30 at half value.": "The ideal list is cut off at ten "
            "too, so nobody loses by the photos that do not fit.",
        },
    ),
    "k": Question(
        "Photo A is first in one list and absent from the other. Photo B is tenth in both. "
        "With equal weights and k = 60, which comes first?",
        right=(
            "B, since it has two votes.",
            "B gets 2/70, and A gets 1/61. A large k makes the ranks count almost alike, so "
            "agreement wins. With k = 0, A's 1/1 would beat B's 2/10.",
        ),
        wrong={
            "A, since it has the best rank.": "Work it out: 1/(60 + 1) against twice 1/(60 + 10).",
            "It depends on their distances.": "This fusion never sees a distance, only the ranks.",
        },
    ),
    "again": Question(
        "The leaderboard shows your test score after each of 50 uploads, and you keep the best. "
        "What does that score tell a user of your search?",
        right=(
            "It probably promises too much.",
            "The test queries took part in your choice, so they have become development queries. "
            "That is why challenges limit the number of uploads.",
        ),
        wrong={
            "It is fair, as you never saw the qrels.": "Fifty scores are fifty hints about the "
            "qrels, and you used them to choose.",
            "It is too low, as test queries are harder.": "Both splits are drawn in the same way. "
            "The bias comes from choosing the highest of 50 noisy scores.",
        },
    ),
}
