"""The V1 proposer reads ``image_token_index`` from a multimodal target that is not on its list."""

from eagle_patch.core import Defines, Gap, Harm
from eagle_patch.launch import Patch, Plan
from eagle_patch.seams.drafting import PROPOSER
from eagle_patch.seams.loading import TARGET_LOADED
from eagle_patch.seams.views import Module

_OTHER_NAMES = ("image_token_id", "media_placeholder_token_id")


def _name_it(plan: Plan, model: Module) -> None:
    config = getattr(model, "config", None)
    if config is not None and not hasattr(config, "image_token_index"):
        known = (getattr(config, name) for name in _OTHER_NAMES if hasattr(config, name))
        config.image_token_index = next(known, None)


PATCH = Patch(
    name="image-token",
    gives="multimodal targets whose config has no image_token_index, such as Kimi-K2.5",
    without_it=Harm.CRASH,
    needed_by=lambda launch: launch.is_multimodal,
    gap=Gap("<0.34.0", Defines(PROPOSER)),
    hooks=(TARGET_LOADED.on(_name_it),),
)
