"""Corpora in memory, on disk or as word lists, and the search for words in them."""
