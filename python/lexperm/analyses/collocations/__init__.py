"""Words that stand together more often than chance would have it (Dunning 1993)."""
