"""Where patches meet vLLM. A seam wraps one function once, finds the plan, and calls the steps."""
