"""One capability for each of some common families, whose states are found at start-up."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from support.capabilities import capability
from support.checkpoints import as_internlm2, inside_llava
from support.target_cases import attentive, keyed


@dataclass(frozen=True)
class Model:
    #: What Transformers runs.
    family: str
    convert: Callable = lambda folder: folder
    options: dict = field(default_factory=dict)

    def published(self, pair):
        return replace(pair, target=self.convert(pair.target))


MODELS = {
    "qwen3": Model("qwen3"),
    "qwen3-moe": Model("qwen3_moe"),
    "mistral": Model("mistral"),
    "mixtral": Model("mixtral"),
    "phi3": Model("phi3"),
    "glm4-moe": Model("glm4_moe"),
    "gemma2": Model("gemma2"),
    "gemma3": Model("gemma3_text"),
    "cohere": Model("cohere"),
    "internlm2": Model("llama", as_internlm2, {"trust_remote_code": True}),
    "multimodal": Model("mixtral", inside_llava, {"skip_tokenizer_init": False}),
}

for name, model in MODELS.items():
    capability(f"eagle3-{name}", **model.options)(
        lambda workshop, model=model: model.published(keyed(workshop, model.family))
    )


@capability("sliding-window-target")
def _(workshop):
    """The target has two kinds of cache, and the draft must attend through its own."""
    return attentive(workshop, "gemma3_text")


@capability("deepseek-float16", dtype="float16")
def _(workshop):
    target = workshop.target("deepseek_v3", decisive=True)
    return workshop.keyed(target, wrong_scale=1 / 2.5, attention_bias=True)
