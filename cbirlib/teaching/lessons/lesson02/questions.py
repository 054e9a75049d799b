"""The concept questions of lesson 02."""

from cbirlib.teaching.quizzes import Question

QUESTIONS = {
    "moving": Question(
        "A red ball lies on an even green lawn. Which of these changes the photo's five means?",
        right=(
            "The ball rolls from the centre into a border.",
            "The centre loses some red, and the border gains it. The border is smaller, so its "
            "mean moves further.",
        ),
        wrong={
            "The ball rolls from one side of the centre to the other.": "The centre still holds "
            "the same pixels. Inside a region, a mean knows nothing of place.",
            "The photo is enlarged to twice its width and height.": "The borders are shares of "
            "the sides, so they grow too, and a mean does not depend on the number of pixels.",
            "None: the photo keeps the same colours in every case.": "That is true of its one "
            "overall mean. Regions are there to notice when colours change places.",
        },
    ),
    "pixel": Question(
        "The centre's area coefficient is about five times a border's. You paint one grey pixel "
        "white. Where does that change the weighted descriptor more?",
        right=(
            "It is the same in both places.",
            "The centre's mean shares that pixel out among five times as many, and the coefficient "
            "multiplies it by five again. Area coefficients give every pixel an equal say.",
        ),
        wrong={
            "In the centre, which has the larger weight.": "The centre as a whole counts for more, "
            "but one pixel is a smaller part of its mean. Multiply the two effects.",
            "In a border, which has fewer pixels to hide it.": "That is so with equal weights. "
            "The border's small coefficient undoes it exactly.",
        },
    ),
    "double": Question(
        "Your weights are 1, 1, 1, 1 and 2. You change them to 2, 2, 2, 2 and 4. What happens to "
        "the results?",
        right=(
            "They stay the same, in the same order.",
            "Every weighted sum doubles, so no photo overtakes another. Only the ratios of the "
            "weights matter.",
        ),
        wrong={
            "They get worse, since every photo is further away.": "A search returns the N nearest, "
            "however far away they are. Has the order changed?",
            "They follow the centre more, since it gained the most.": "It gained 2 and the others "
            "1 each, but it had a third of the total before, and it has a third now.",
        },
    ),
    "background": Question(
        "On `starter`, the four borders alone beat the centre alone. What can you conclude?",
        right=(
            "Here, the borders' colours are the better clue to the class.",
            "Grass goes with animals, and black sky with galaxies. An engine can score well on the "
            "background, and then fail on a cow at the beach.",
        ),
        wrong={
            "In these photos, the subject is not usually in the centre.": "It usually is. But one "
            "mean colour says little about it, and the borders have four means between them.",
            "The centre only adds noise, so its weight had better be 0.": "All five regions "
            "together beat the borders alone. A weaker clue can still add something.",
        },
    ),
}
