"""The heads and layers that vLLM lacks. Each is imported when a launch needs it."""
