"""Which words, and which measures of style, really differ between corpora."""
