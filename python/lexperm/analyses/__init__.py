"""The questions that users ask. Each owns its function, its result and its sentences."""
