"""From a string to words: the tokenizer and lemmas."""
