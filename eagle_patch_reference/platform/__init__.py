"""The platform plugin: official vLLM wheels, whole, on a CPU."""
