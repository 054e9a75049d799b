"""The definitions of the named methods."""
