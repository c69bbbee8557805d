"""`make demo`: a DeepSeek model with real weights, faster with a head that stock vLLM refuses."""
