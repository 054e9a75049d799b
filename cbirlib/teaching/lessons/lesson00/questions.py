"""The concept questions of lesson 00."""

from cbirlib.teaching.quizzes import Question

QUESTIONS = {
    "why": Question(
        "Given the bison, the engine finds a pig and some chickens. What does it go by?",
        right=(
            "Similar colours in similar places.",
            "Each is a blob of brown or grey with green around it. A brown boot on a lawn would "
            "do just as well.",
        ),
        wrong={
            "Its knowledge that they are all animals.": "Nothing in the ten lines knows what "
            "an animal is. It subtracts 48 numbers from 48 others.",
            "The name of their folder, `animals`.": "The classes only mark the results "
            "afterwards. Look for one in `search`: it never reads a name or a class.",
        },
    ),
    "zero": Question(
        "The distance between two photos' thumbnails is 0. What do you know for sure?",
        right=(
            "Each patch has the same mean colour.",
            "And that is all. What a descriptor throws away, no distance can see: a zebra's "
            "stripes and a grey wall may shrink to the same patch.",
        ),
        wrong={
            "They are two copies of one photo.": "Copies do have distance 0. But stir the pixels "
            "inside one patch: the photo changes, and that patch's mean does not.",
            "They have nothing in common.": "A distance is not a score. The smaller it is, the "
            "more alike the two descriptors are.",
            "Their differences cancel each other out.": "They cannot. L1 drops the minus signs "
            "before it adds, so the sum is 0 only if every difference is 0.",
        },
    ),
    "ceiling": Question(
        "The starter photos hold 14 windmills, and one of them is your query. What is the best "
        "precision at 20 that any engine could reach?",
        right=(
            "13/20",
            "The other 13 windmills come first, and the last 7 places must go to something else. "
            "So compare precisions only at the same N, and on the same photos.",
        ),
        wrong={
            "20/20": "That needs 20 relevant photos, and there are not so many windmills.",
            "14/20": "Nearly. The query is left out of its own results: you have that one already.",
            "13/13": "Precision divides by the number of results shown. The share of the "
            "relevant photos that were found is called recall, and comes in lesson 06.",
        },
    ),
}
