"""One record for each gap in vLLM, with its steps. All that they know is in the plan."""
