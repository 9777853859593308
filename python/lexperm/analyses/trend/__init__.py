"""Which words, and which measures of style, rise or fall with a year or another variable."""
