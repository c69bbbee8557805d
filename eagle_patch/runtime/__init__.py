"""This process's one registry of patches, the checks that need it, and its report."""
