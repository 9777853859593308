"""Which conclusions depend on the size of a page, or on shuffling whole documents."""
