"""Marks for handed-in notebooks. See docs/grading.md."""

from cbirlib.teaching.grading.assertion import grade

__all__ = ["grade"]
