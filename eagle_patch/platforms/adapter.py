"""The record of what some versions of a vendor's package need."""

from dataclasses import dataclass

from eagle_patch.launch import Patch


@dataclass(frozen=True, kw_only=True)
class Adapter:
    #: Of the vendor's package, as pip takes them.
    versions: str
    #: At the vendor's own attachment points. Most run the steps of one of the general patches.
    patches: tuple[Patch, ...]
    #: The classes and methods of vLLM's that it never calls. Patches that wrap one are skipped.
    bypasses: tuple[str, ...] = ()
    #: What a draft backend cannot be shown, for ``limitations()``.
    backend_limits: tuple[str, ...] = ()
