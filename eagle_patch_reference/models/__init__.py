"""Tiny targets, and draft heads whose acceptance shows what an engine fed them."""
