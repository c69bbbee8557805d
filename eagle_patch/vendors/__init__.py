"""Adapters for hardware plugins that replace the parts of vLLM which the patches attach to."""
