"""What a launch consists of, and the plan for it. Nothing here imports vLLM or torch."""
