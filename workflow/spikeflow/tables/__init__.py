"""The tables of a sweep."""
