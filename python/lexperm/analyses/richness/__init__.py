"""Whether corpora differ in lexical richness."""
