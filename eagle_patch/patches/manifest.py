"""Front ends of every version have their workers call ``arrive`` by this path, so it stays."""

from eagle_patch.launch.manifest import arrive

__all__ = ["arrive"]
