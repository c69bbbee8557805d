"""The draft models that vLLM lacks. vLLM imports one when a launch asks for it."""
