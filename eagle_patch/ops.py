"""The next-token op together with the patches. ``eagle_patch_ops`` is the op alone."""

from eagle_patch_ops import live_kernel

__all__ = ["live_kernel"]
