"""The concept questions of lesson 08."""

from cbirlib.teaching.quizzes import Question

QUESTIONS = {
    "neither": Question(
        "Can the photo that comes first after fusion be one that neither colour nor edges put "
        "in their top three?",
        right=(
            "Yes, if it is fairly near by both.",
            "Each list's leaders may be far away by the other distance. The slanting line "
            "reaches a photo near the corner before it reaches them.",
        ),
        wrong={
            "No: fusion only reorders the photos at the top of the two lists.": "We add the "
            "distances to every photo, and cut the list off only afterwards.",
            "Yes, but only if one weight is much larger than the other.": "A very large weight "
            "gives you that distance's own list back. It is a balance that brings up new photos.",
        },
    ),
    "offset": Question(
        "A bug adds 100 to every edge distance. You fuse with w1 = w2 = 1 and no scaling. "
        "What happens to the results?",
        right=(
            "They stay as they were.",
            "Every sum rises by 100, so the order is the same. What sways a ranking is how much "
            "a distance varies. The mean is a fair guide to that only because our distances "
            "start from 0.",
        ),
        wrong={
            "Edges take over, as they are now far larger.": "That would happen if the bug "
            "multiplied by 100. Try two photos: does adding 100 to both change which is nearer?",
            "Colour takes over, as smaller distances count for more.": "Smaller sums rank first, "
            "but both terms go into the sum in the same way. Did any photo gain on another?",
        },
    ),
    "partner": Question(
        "You already search by YCbCr histogram. Which partner is likely to add the most?",
        right=(
            "A weaker method that makes different mistakes.",
            "A wrong photo survives fusion only if it fools both methods. Edges alone score "
            "below colour, and still they lift it.",
        ),
        wrong={
            "An equally strong method that makes the same mistakes.": "Add a distance to a copy "
            "of itself and the ranking does not move. A partner must know something new.",
            "None that is weaker, since the sum lands between the two.": "The distances are "
            "averaged, but the scores are not. On the starter photos, the sum "
            "beat both of its parts.",
        },
    ),
    "tuning": Question(
        "You try 30 pairs of weights on the starter photos, and the best has a precision of 0.53. "
        "What should you expect of that pair on new photos of the same kind?",
        right=(
            "Probably a little less than 0.53.",
            "The winner of 30 was partly lucky with these queries. A weight chosen on labels must "
            "be scored on other queries, just like the bins of lesson 07.",
        ),
        wrong={
            "0.53, since every photo was used as a query.": "The same queries chose the weights "
            "and scored them. That is the leak of lesson 07, with a slider in place of a formula.",
            "More than 0.53, since the weights have been tuned.": "Tuning can help, but the 0.53 "
            "already holds that gain, and some luck as well.",
        },
    ),
}
