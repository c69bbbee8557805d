"""One file per gap in vLLM: where its patch attaches, on which releases, and why."""
