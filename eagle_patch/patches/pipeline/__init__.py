"""EAGLE with pipeline stages."""
