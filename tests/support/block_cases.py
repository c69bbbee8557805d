"""Capabilities of block heads."""

from dataclasses import replace

from eagle_patch_reference.models.blocks import KINDS, BlockHead
from support import release
from support.capabilities import capability

_PAGE, _ANSWER = 16, 20
_WRONG_ROTATION = (
    "This release gives the head DeepSeek's rotary layout, which spoils its drafts. "
    "That is not patched, and the stand-in kernel lacks the layout."
)


def fitted(workshop, kind, family="qwen3", target=None, lead=0.02, **head):
    """Two of the prompts are lengthened until their first block ends one slot into a new page."""
    target = workshop.target(family, new_tokens=2 * _ANSWER, **target or {})
    width = head.get("length", 4) + (kind != "dspark")
    own = target.trace.prompt_lengths
    lengths = [n + (1 - n - width) % _PAGE for n in own[:2]] + own[2:]
    trace = replace(target.trace, prompt_lengths=lengths, new_tokens=_ANSWER)
    return target, BlockHead(kind, trace, **head).fit(lead)


def block_pair(workshop, *args, **kwargs):
    def block(*args, **kwargs):
        return workshop.block_pair(*fitted(workshop, *args, **kwargs))

    return workshop.once(block, args, kwargs, key=args)


for kind in KINDS:
    capability(kind)(lambda workshop, kind=kind: block_pair(workshop, kind))
capability(
    "dflash-deepseek", not_run=_WRONG_ROTATION if release.within("0.28.0", "0.29.0") else None
)(lambda workshop: block_pair(workshop, "dflash", "deepseek_v3"))
