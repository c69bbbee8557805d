"""The model families that can be EAGLE-3 targets, and how to add one."""

from eagle_patch.targets.families import register_target

__all__ = ["register_target"]
