"""Patch records, and applying and undoing them. Nothing here knows about EAGLE."""
