"""A worker loads the target, and then the draft. Steps get the class that vLLM really built."""

from collections.abc import Callable
from contextlib import ExitStack

from eagle_patch.launch.plan import Plan
from eagle_patch.patching.call import Call
from eagle_patch.patching.hooks import Wrap
from eagle_patch.patching.seam import Event, Seam
from eagle_patch.patching.wrapping import intercepted
from eagle_patch.seams.planned import Scope, in_argument
from eagle_patch.seams.views import Loader, Module, VllmConfig

MODELS = "vllm.model_executor.models"
LLAMA_HEAD = f"{MODELS}.llama_eagle3:Eagle3LlamaForCausalLM"


def _load_model(call: Call[Loader]) -> object:
    if not (plan := in_argument(call)):
        return call.proceed()
    for step in LOADING.steps(plan.patches):
        step(plan, call.instance)
    config = call["vllm_config"]
    load = _load_target if call["model_config"] is config.model_config else _load_draft
    return load(plan, call, config)


def _load_target(plan: Plan, call: Call[Loader], config: VllmConfig) -> object:
    def load_weights(inner: Call[Loader]) -> object:
        for step in TARGET_BUILT.steps(plan.patches):
            step(plan, inner["model"], config)
        return inner.proceed()

    with intercepted(call.instance, "load_weights", load_weights):
        model = call.proceed()
    for step in TARGET_LOADED.steps(plan.patches):
        step(plan, model)
    return model


def _load_draft(plan: Plan, call: Call[Loader], config: VllmConfig) -> object:
    with ExitStack() as scopes:
        for enclosing in LOADING_DRAFT.steps(plan.patches):
            scopes.enter_context(enclosing(plan, call.instance, config))
        model = call.proceed()
    for step in DRAFT_LOADED.steps(plan.patches):
        step(plan, model)
    return model


def _build_llama_head(call: Call[Module]) -> None:
    call.proceed()
    if plan := in_argument(call):
        for step in LLAMA_HEAD_BUILT.steps(plan.patches):
            step(plan, call.instance)


_LOAD_MODEL = Seam(
    Wrap(
        "vllm.model_executor.model_loader.base_loader:BaseModelLoader.load_model",
        _load_model,
        parameters=("vllm_config", "model_config"),
    )
)

#: Before either model is built.
LOADING: Event[Callable[[Plan, Loader], None]] = Event(_LOAD_MODEL)
#: Before its weights load.
TARGET_BUILT: Event[Callable[[Plan, Module, VllmConfig], None]] = Event(_LOAD_MODEL)
TARGET_LOADED: Event[Callable[[Plan, Module], None]] = Event(_LOAD_MODEL)
#: Encloses building the draft and loading its weights.
LOADING_DRAFT: Event[Callable[[Plan, Loader, VllmConfig], Scope]] = Event(_LOAD_MODEL)
DRAFT_LOADED: Event[Callable[[Plan, Module], None]] = Event(_LOAD_MODEL)
#: Still on the loader's device and dtype, so that a step can add layers.
LLAMA_HEAD_BUILT: Event[Callable[[Plan, Module], None]] = Event(
    Seam(Wrap(f"{LLAMA_HEAD}.__init__", _build_llama_head))
)
