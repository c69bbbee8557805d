"""The draft's KV cache and attention backend, beside the target's."""
