"""What a launch consists of, and the plan for it. Nothing here imports vLLM or torch."""

from eagle_patch.launch.facts import Launch
from eagle_patch.launch.methods import Subject, method_named
from eagle_patch.launch.plan import Patch, Plan

__all__ = ["Launch", "Patch", "Plan", "Subject", "method_named"]
