"""Draft architectures that vLLM's registry does not know."""

from dataclasses import dataclass

from eagle_patch.drafts.fit import QWEN2_DRAFTS, is_qwen2_eagle
from eagle_patch.patching.hooks import Attached, Hook, resolve
from eagle_patch.patching.install import Install
from eagle_patch.patching.patch import Patch

_REGISTRY = "vllm.model_executor.models.registry:ModelRegistry"
_LLAMA_ALIAS = "LlamaForCausalLMEagle3"
_DEEPSPEC = "Qwen3Eagle3Model"
_QWEN3_MODULE = "vllm.model_executor.models.qwen3_eagle3"


@dataclass(frozen=True)
class _Register(Hook):
    """Registers a model lazily, unless vLLM or a vendor has one under that name."""

    architecture: str
    model: str

    def attach(self) -> Attached:
        registry = resolve(_REGISTRY)
        if self.architecture in registry.models:
            return Attached()
        registry.register_model(self.architecture, self.model)
        entry = registry.models[self.architecture]

        def remove() -> None:
            if registry.models.get(self.architecture) is entry:
                del registry.models[self.architecture]

        return Attached(remove=remove)


def _register(model: str, *architectures: str) -> tuple[Hook, ...]:
    return tuple(_Register(f"{_REGISTRY}.register_model", name, model) for name in architectures)


QWEN2_EAGLE = Patch(
    name="eagle-qwen2",
    gives="EAGLE-1 heads for Qwen2",
    # vLLM prefixes a draft's "Qwen2ForCausalLM", so that name stays the target's.
    hooks=_register(
        "eagle_patch.drafts.qwen2_head:EagleQwen2ForCausalLM",
        *(name for name in QWEN2_DRAFTS if "Eagle" in name),
    ),
    needed_by=lambda launch: launch.method == "eagle" and is_qwen2_eagle(launch.draft),
    upstream="https://github.com/vllm-project/vllm/issues/24967",
)
LLAMA_ALIAS = Patch(
    name="eagle3-alias",
    gives=f"heads named {_LLAMA_ALIAS}",
    hooks=_register(
        "vllm.model_executor.models.llama_eagle3:Eagle3LlamaForCausalLM",
        _LLAMA_ALIAS,
        f"Eagle3{_LLAMA_ALIAS}",
    ),
    needed_by=lambda launch: _LLAMA_ALIAS in launch.draft.architectures,
    until="0.10.2",
    has_gap=lambda: _LLAMA_ALIAS not in resolve(_REGISTRY).models,
)
DEEPSPEC_ALIAS = Patch(
    name="eagle3-deepspec",
    gives=f"DeepSpec's heads, named {_DEEPSPEC}",
    hooks=_register(f"{_QWEN3_MODULE}:Eagle3Qwen3ForCausalLM", _DEEPSPEC, f"Eagle3{_DEEPSPEC}"),
    needed_by=lambda launch: _DEEPSPEC in launch.draft.architectures,
    since="0.24.0",
    fits=lambda: Install.find().has_module(_QWEN3_MODULE),
)
