"""Heads' architectures that vLLM's registry does not know."""

from dataclasses import dataclass

from eagle_patch.checkpoints.kinds import QWEN2_EAGLE1_NAMES, is_qwen2_eagle1
from eagle_patch.core import Contains, Defines, Gap, Harm, Hook, Shape, Sign, resolve
from eagle_patch.core.hooks import Owner
from eagle_patch.core.wrapping import Attached
from eagle_patch.launch import Patch
from eagle_patch.patches.upstream import fixed_file, issue
from eagle_patch.seams.loading import LLAMA_HEAD, MODELS

_TABLES = f"{MODELS}.registry"
_REGISTRY = f"{_TABLES}:ModelRegistry"
_LLAMA_ALIAS = "LlamaForCausalLMEagle3"
_DEEPSPEC = "Qwen3Eagle3Model"
_QWEN3_HEAD = f"{MODELS}.qwen3_eagle3:Eagle3Qwen3ForCausalLM"


@dataclass(frozen=True)
class _Register(Hook):
    """Registers a model lazily, unless vLLM or a vendor has one under that name."""

    architecture: str
    model: str

    def attach(self, owner: Owner) -> Attached:
        registry = resolve(_REGISTRY)
        if self.architecture in registry.models:
            return Attached()
        registry.register_model(self.architecture, self.model)
        entry = registry.models[self.architecture]

        def remove() -> None:
            if registry.models.get(self.architecture) is entry:
                del registry.models[self.architecture]

        return Attached(lambda: resolve(_REGISTRY) is registry, remove)


def register(model: str, *architectures: str) -> tuple[Hook, ...]:
    return tuple(_Register(f"{_REGISTRY}.register_model", name, model) for name in architectures)


def _is_listed(architecture: str) -> Sign:
    return Contains(_TABLES, repr(architecture))


QWEN2_EAGLE = Patch(
    name="eagle-qwen2",
    gives="EAGLE-1 heads for Qwen2",
    without_it=Harm.CRASH,
    needed_by=lambda launch: is_qwen2_eagle1(launch.head, launch.aux),
    hooks=register(
        "eagle_patch.patches.heads.models.qwen2:EagleQwen2ForCausalLM", *QWEN2_EAGLE1_NAMES
    ),
    upstream=issue(24967),
)
LLAMA_ALIAS = Patch(
    name="eagle3-alias",
    gives=f"heads named {_LLAMA_ALIAS}",
    without_it=Harm.CRASH,
    needed_by=lambda launch: _LLAMA_ALIAS in launch.head.architectures,
    gap=Gap("<0.10.2", Defines(_REGISTRY), fix=_is_listed(_LLAMA_ALIAS)),
    hooks=register(LLAMA_HEAD, _LLAMA_ALIAS, f"Eagle3{_LLAMA_ALIAS}"),
    upstream=fixed_file("0.10.2", "model_executor/models/registry.py"),
)
DEEPSPEC_ALIAS = Patch(
    name="eagle3-deepspec",
    gives=f"DeepSpec's heads, named {_DEEPSPEC}",
    without_it=Harm.CRASH,
    needed_by=lambda launch: _DEEPSPEC in launch.head.architectures,
    gap=Gap(">=0.24.0", Shape(Defines(_QWEN3_HEAD)), fix=_is_listed(_DEEPSPEC)),
    hooks=register(_QWEN3_HEAD, _DEEPSPEC, f"Eagle3{_DEEPSPEC}"),
)
PATCHES = QWEN2_EAGLE, LLAMA_ALIAS, DEEPSPEC_ALIAS
