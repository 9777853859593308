"""Which of several variants is chosen, in two corpora or over time."""
