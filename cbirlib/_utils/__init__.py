"""Private helpers that every layer may import."""
