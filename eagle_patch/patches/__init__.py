"""One record for each gap in vLLM, with its steps. They are given the plan, and read nothing else."""
