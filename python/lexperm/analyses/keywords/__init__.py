"""Which words differ between two or more corpora."""
