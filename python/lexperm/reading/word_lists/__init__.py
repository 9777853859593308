"""Files that list words: frequencies, stop words and lemmas."""
