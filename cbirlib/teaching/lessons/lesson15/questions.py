"""The concept questions of lesson 15."""

from cbirlib.teaching.quizzes import Question

QUESTIONS = {
    "edge": Question(
        "A patch on a long, straight, high-contrast edge has very strong gradients. Why is it a "
        "poor keypoint?",
        right=(
            "Every other patch along that edge looks the same.",
            "You could find the edge again, but not the place on it. Its gradients all point one "
            "way, so A × B − C² is 0 and the response is negative.",
        ),
        wrong={
            "Strong gradients change when the light changes.": "Their size does, at a corner too. "
            "Their directions do not, and the descriptor is normalised.",
            "An edge disappears when the photo is turned.": "It turns with the photo, and is as "
            "strong as before. Try sliding the patch along it.",
        },
    ),
    "twins": Question(
        "The right photo shows two identical cartons, at the same size and angle. What does the "
        "ratio test do to a keypoint of that carton in the left photo?",
        right=(
            "It drops the match, although it is right.",
            "The nearest and the second nearest are the same spot on the two cartons. Their "
            "distances are nearly equal, so the ratio is close to 1.",
        ),
        wrong={
            "It keeps two matches, one for each carton.": "It keeps at most one match for each "
            "keypoint on the left. What is the second nearest neighbour here?",
            "It keeps the match, because the distance is small.": "The test never looks at how "
            "small the distance is, only at how it compares with the second smallest.",
        },
    ),
    "three": Question(
        "RANSAC reports 4 inliers among 20 matches. What have you learned about the two photos?",
        right=(
            "Almost nothing: unrelated photos do as well.",
            "The three sampled matches always fit their own transform. Among hundreds of samples, "
            "one will catch a fourth by luck.",
        ),
        wrong={
            "They share a small object, with four keypoints on it.": "They might, but how many "
            "inliers does a sample of three have before any other match is tested?",
            "They are 20% alike.": "The inlier fraction says how good the matching was. It is not "
            "a measure of how much of the photos is shared.",
        },
    ),
    "colour": Question(
        "How could you best stop the red carton from being ranked as the green one?",
        right=(
            "Combine the inlier count with a colour descriptor.",
            "SIFT sees only grey, and the two designs really are the same shape. The missing "
            "evidence has to come from somewhere else. Lesson 16 does this.",
        ),
        wrong={
            "Lower the ratio, so that only the surest matches stay.": "These matches are sure, and "
            "right: it is the same cow and the same lettering.",
            "Run more iterations of RANSAC.": "More iterations can only find more inliers.",
        },
    ),
}
