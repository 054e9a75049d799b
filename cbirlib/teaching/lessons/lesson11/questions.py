"""The concept questions of lesson 11."""

from cbirlib.teaching.quizzes import Question

QUESTIONS = {
    "wide": Question(
        "A paper claims a gain of 5 points. With ten queries, you measure 4, with an interval from "
        "−2 to 10. What have you learnt?",
        right=(
            "Very little. You need more queries.",
            'The rule says "not replicated", but the interval holds both no gain and the claimed '
            "gain. Always give the interval with the verdict.",
        ),
        wrong={
            "The claim is false, since the interval includes 0.": "It includes 5 as well. Failing "
            "to show a gain is not the same as showing that there is none.",
            "The claim holds, since 4 is close to 5.": "Ten other queries could easily have given "
            "0. A mean is only as good as its interval.",
        },
    ),
    "counted": Question(
        "Paper A counts the query as its own first result, and reports a precision at 10 of 73%. "
        "Paper B leaves it out, and reports 71%. Which method is better?",
        right=(
            "You cannot tell from these numbers.",
            "A gets one relevant result in ten for free. Of its other nine, 6.3 are relevant, "
            "which is 70%. Only one protocol for both can settle it.",
        ),
        wrong={
            "A's, by 2 points.": "One of A's ten results is always the query itself. What share "
            "of the other nine is relevant?",
            "B's, because the free result is worth 10 points.": "The query pushes out a tenth "
            "result, which was often relevant too. Here it is worth about 3 points.",
        },
    ),
    "after the fact": Question(
        "After seeing the UCID results, we tried HSV in place of YCbCr, and that fusion beat all "
        "five rivals on the same queries. What may we report?",
        right=(
            "A promising idea, to be tested on other photos.",
            "We chose it because HSV did well on these queries, so they cannot also confirm it. "
            "Such a test is called post hoc, and a report should say so.",
        ),
        wrong={
            "That the paper's claim holds after all.": "The paper's claim is about YCbCr. Change "
            "the method, and you are testing a different claim.",
            "That it is the best method, as its interval is above 0.": "The interval allows for "
            "the choice of queries, and not for our picking a method after seeing the scores.",
        },
    ),
    "fair": Question(
        "You rebuild a paper's method with care, use every query, and find no gain. Which sentence "
        "belongs in your report?",
        right=(
            '"With these settings, we did not find the gain."',
            "Then list the settings that you had to guess, and the others that you tried. The "
            "authors, or a reader, can now find where you differ.",
        ),
        wrong={
            '"We have shown that the method does not work."': "You have tested your reading of "
            "it. Your interval allows for the choice of queries, and not for a wrong guess.",
            '"The authors must have picked their best queries."': "That it can be done is no "
            "evidence that it was. One unstated setting can move a result as far.",
        },
    ),
}
