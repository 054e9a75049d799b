"""The concept questions of lesson 18."""

from cbirlib.teaching.quizzes import Question

QUESTIONS = {
    "recall": Question(
        "An index has a recall at 10 of 0.95. What does that tell you?",
        right=(
            "It returns 95% of what the exact scan would return.",
            "The exact scan is the ground truth here. Whether its results are relevant is a "
            "matter for the descriptor, and takes labels to measure.",
        ),
        wrong={
            "95% of its results show the same object as the query.": "That would be precision, "
            "judged by labels. No label was used: a useless descriptor can have a recall of 1.",
            "It compares the query with 95% of the stored vectors.": "That is its work, which "
            "is measured separately. A good index reaches 0.95 on a small part of the vectors.",
        },
    ),
    "codebooks": Question(
        "An 8-byte code can name 256⁸ different vectors. Why not run k-means once, with that "
        "many centroids?",
        right=(
            "Nobody could store or train that many centroids.",
            "256⁸ is about 18 billion billion. Eight small codebooks give as many combinations "
            "from only 8 × 256 short centroids. That is the product in the name.",
        ),
        wrong={
            "Its centroids would be further from the vectors.": "They would be at least as "
            "close, as k-means is free to place them anywhere. The trouble is their number.",
            "Each of its codes would need more than 8 bytes.": "A number below 256⁸ fits in "
            "exactly 8 bytes. The codes are the same size; the codebook is not.",
        },
    ),
    "choice": Question(
        "You have 500 million SIFT descriptors and a server with 32 GB of memory. Which index?",
        right=(
            "An inverted file of 32-byte PQ codes.",
            "Codes and 8-byte row numbers take 20 GB, and the cells spare you most of the scan.",
        ),
        wrong={
            "HNSW, as it computes the fewest distances.": "It keeps every full vector: 512 bytes "
            "each make 256 GB, before any edges.",
            "An inverted file of full vectors, with one probe.": "Fewer probes save work, but "
            "not memory. All 256 GB must still be stored.",
        },
    ),
}
