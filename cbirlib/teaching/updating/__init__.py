"""Bringing a student's notebook up to date without losing their work."""
