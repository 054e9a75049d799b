"""The concept questions of lesson 06."""

from cbirlib.teaching.quizzes import Question

QUESTIONS = {
    "ceiling": Question(
        "A query has 4 relevant photos. Your search scores a precision of 0.2 at N = 20. "
        "What does that tell you?",
        right=(
            "It found them all.",
            "0.2 × 20 = 4. No method could score more at this N, so a precision means little "
            "until you know how many relevant photos there are.",
        ),
        wrong={
            "It found a fifth of them.": "That would be a recall of 0.2. Precision divides by N, "
            "so how many of the 20 results were relevant?",
            "It put them at the first four ranks.": "It may have, or at ranks 17 to 20. "
            "Precision at 20 takes no notice of the order within the 20.",
        },
    ),
    "one hit": Question(
        "A query has 5 relevant photos. Your search lists ten results, and only the first is "
        "relevant. What is the average precision of that list?",
        right=(
            "0.2",
            "One relevant photo earns a precision of 1, and the four that are missed earn 0.",
        ),
        wrong={
            "1.0": "That divides by the one photo found. A search could then score perfectly by "
            "giving one safe result and stopping. Divide by all 5 relevant photos.",
            "0.1": "That is the precision at 10. Average precision takes the precision at each "
            "relevant photo, and divides their sum by the number of relevant photos.",
        },
    ),
    "overlap": Question(
        "On the same queries, A scores 0.52 (0.49 to 0.55) and B scores 0.50 (0.47 to 0.53). "
        "What can you conclude?",
        right=(
            "Nothing yet: look at the paired interval.",
            "A may win by 0.02 on every query, or win and lose by turns. The two separate "
            "intervals look the same either way.",
        ),
        wrong={
            "There is no clear difference, as the intervals overlap.": "Most of their width comes "
            "from easy and hard queries, which both methods share. The difference may be very "
            "steady.",
            "A is better, as its mean and both of its limits are higher.": "A is ahead on these "
            "queries. Whether it would stay ahead on others depends on how steady the gain is.",
        },
    ),
    "more samples": Question(
        "Your interval is twice as wide as you would like. What will halve it?",
        right=(
            "Four times as many queries.",
            "The width goes as 1 over the square root of the number of queries.",
        ),
        wrong={
            "Twice as many queries.": "That takes off only about 30%. Compare 50 queries with 100 "
            "in the widget.",
            "Four times as many bootstrap samples.": "They are all drawn from the same queries. "
            "More of them trace the same heap more smoothly, and it is no narrower.",
        },
    ),
}
