"""Building lessons from their sources."""
