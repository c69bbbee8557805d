"""Aux-state capture, and the model families that it serves."""
