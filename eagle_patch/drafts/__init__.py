"""What a draft checkpoint says about itself, and the Qwen2 draft model."""
