"""Looks for the patches' targets in a copy of vLLM, which is read and never imported."""
