"""The next-token op, as ``torch.ops.eagle_patch.*``. Importing this registers it.

This is a package of its own because importing ``eagle_patch`` activates the patches.
"""

from eagle_patch_ops import registration
from eagle_patch_ops.selection import live_kernel

__all__ = ["live_kernel"]

registration.register()
