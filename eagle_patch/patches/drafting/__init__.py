"""Each round of drafting."""
