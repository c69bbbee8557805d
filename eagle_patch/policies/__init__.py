"""What to draft, decided from counts and tokens. Nothing here imports vLLM or torch."""
