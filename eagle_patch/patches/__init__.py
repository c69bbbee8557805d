"""One record for each fault or missing feature in vLLM. Its steps know only the plan."""
