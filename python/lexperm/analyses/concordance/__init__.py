"""A word in its contexts, as they were written."""
