"""Giving targets the hidden states that EAGLE-3 needs."""
