"""`make demo`: EAGLE-3 for a DeepSeek model with real weights, on a vLLM that refuses it."""
