"""The concept questions of lesson 17."""

from cbirlib.teaching.quizzes import Question

QUESTIONS = {
    "half as bright": Question(
        "You halve the brightness of every pixel. Leaving rounding aside, how many bits change?",
        right=(
            "None of them.",
            "Every coefficient is halved, and so is their median. Each stays on its own side.",
        ),
        wrong={
            "Only the first.": "The first coefficient, the sum of the pixels, is halved. But it "
            "is still far above the median, which is halved too.",
            "About half of them.": "That is what two unrelated photos give. A bit records only "
            "whether a coefficient is above the median, and halving keeps their order.",
        },
    ),
    "one false link": Question(
        "Two correct groups of 10 copies are joined by one false link. How many false pairs does "
        "the merged group hold?",
        right=(
            "100",
            "Each of the 10 on one side pairs with each of the 10 on the other. With 90 true "
            "pairs, that one link takes precision from 1 to 0.47.",
        ),
        wrong={
            "1": "There is one false link, but a group claims that all its members are copies of "
            "each other.",
            "20": "That is the number of photos. Count the pairs with one photo from each side.",
            "190": "That is every pair in the merged group, and 90 of them are true.",
        },
    ),
    "many inliers": Question(
        "RANSAC finds 80 inliers between two photos. What does that show?",
        right=(
            "Some part of one also appears in the other.",
            "That part may be a carton, a logo or a caption. Only the rest of the overlap can "
            "tell you whether the two come from one exposure.",
        ),
        wrong={
            "They are copies of one exposure.": "Two photos of one carton give many inliers, and "
            "so do two photos with one caption.",
            "Their hashes are within a few bits of each other.": "Keypoints survive crops and "
            "turns, which scramble a hash.",
        },
    ),
}
