"""The steps of `find_duplicates`: propose pairs, align them, and verify their pixels."""
