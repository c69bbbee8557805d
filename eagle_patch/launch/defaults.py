"""What a launch gets when the user gives no ``num_speculative_tokens``."""

from dataclasses import replace

from packaging.version import Version

from eagle_patch.checkpoints import mtp
from eagle_patch.checkpoints.blocks import Block
from eagle_patch.launch.facts import Launch
from eagle_patch.launch.methods import MTP

#: Long enough for lookup to pay, and a step's tokens fit vLLM's usual sizes of graphs.
_LONGEST, _IN_ONE_PASS = 7, 15
#: Where each token costs a pass of the head, or a recurrent layer's state, even if not drafted.
_SHORT = 3
#: Before it, DeepSeek-V3.2's sparse attention decodes two tokens at most.
_ANY_WIDTH = Version("0.17.0")


def with_defaults(launch: Launch) -> Launch:
    """The automatic length and lookup, as far as the launch can have them."""
    drafting, longest = launch.drafting, _longest(launch)
    if drafting.uses_lookup is None:
        drafting = replace(drafting, uses_lookup=not drafting.probabilistic_by)
    if launch.schedules_on_each_rank and drafting.fixed_length is None:
        drafting = replace(drafting, fixed_length=longest)
    drafting = replace(drafting, has_defaults=True, asks_for_auto=drafting.fixed_length is None)
    return replace(launch, drafting=drafting, num_speculative_tokens=longest)


def _longest(launch: Launch) -> int:
    if "index_topk" in launch.target.config and (launch.release or _ANY_WIDTH) < _ANY_WIDTH:
        return 1
    if launch.method.drafts_block:
        most = _LONGEST if launch.is_recurrent else _IN_ONE_PASS
        return min(Block(launch.head).longest or _SHORT, most)
    makes_every_pass = launch.method.has_drafter and (
        launch.makes_every_pass or launch.is_on_plugin or launch.schedules_on_each_rank
    )
    usual = _LONGEST if launch.method.has_drafter else _IN_ONE_PASS
    usual = _SHORT if makes_every_pass or launch.is_recurrent else usual
    longest = max(usual, launch.drafting.fixed_length or 0)
    layers = mtp.declared_layers(launch.target.config) if launch.method == MTP else 0
    return max(longest - longest % layers, layers) if layers else longest  # as vLLM requires
