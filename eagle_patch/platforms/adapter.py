"""The record of what a vendor's package needs, as its code shows."""

from dataclasses import dataclass

from eagle_patch.launch import Patch


@dataclass(frozen=True, kw_only=True)
class Adapter:
    #: In a few words. Builds of one shape differ only in which of its patches they need.
    shape: str
    #: At the vendor's own attachment points. Most run the steps of one of the general patches.
    patches: tuple[Patch, ...]
    #: The classes and methods of vLLM's that it never calls. Patches that wrap one are skipped.
    bypasses: tuple[str, ...] = ()
    #: Methods that its classes get from vLLM's, and which its own files therefore lack.
    inherited: tuple[str, ...] = ()
    #: What a draft backend cannot be shown, for ``limitations()``.
    backend_limits: tuple[str, ...] = ()
