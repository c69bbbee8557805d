"""What a step needs to know of the device."""

import functools


@functools.cache
def can_pin_memory() -> bool:
    """Asked once, because under WSL the platform logs a warning with every answer."""
    from vllm.platforms import current_platform

    return bool(current_platform.is_pin_memory_available())
