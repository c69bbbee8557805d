"""A request that works without a draft gives the same result with one."""
