"""Running and judging the answer to an exercise."""
