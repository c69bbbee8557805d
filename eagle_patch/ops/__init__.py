"""The next-token op, as ``torch.ops.eagle_patch.*``. Importing this registers it."""

from eagle_patch.ops import registration
from eagle_patch.ops.selection import live_kernel

__all__ = ["live_kernel"]

registration.register()
