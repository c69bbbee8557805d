"""A worker loads the target, and then the head. Steps get the class that vLLM really built."""

from collections.abc import Callable
from contextlib import ExitStack
from contextvars import ContextVar
from weakref import WeakSet

from eagle_patch.core import Call, Event, OnInstance, Seam, Wrap, resolve
from eagle_patch.core.wrapping import wrap
from eagle_patch.launch import Plan
from eagle_patch.seams import compile_cache
from eagle_patch.seams.planned import Scope, after_building, in_argument
from eagle_patch.seams.views import Loader, Module, VllmConfig

MODELS = "vllm.model_executor.models"
LLAMA_HEAD = f"{MODELS}.llama_eagle3:Eagle3LlamaForCausalLM"
#: These stand for the methods of any head's class.
LOAD_TENSORS = OnInstance(f"{LLAMA_HEAD}.load_weights", parameters=("weights",))
COMPUTE_LOGITS = OnInstance(f"{LLAMA_HEAD}.compute_logits")
_BASE_LOADER = "vllm.model_executor.model_loader.base_loader:BaseModelLoader"
_LOAD_WEIGHTS = OnInstance(f"{_BASE_LOADER}.load_weights", parameters=("model",))
#: Their wrappers stay, and only pass calls on once the events have no steps.
_followed: WeakSet[type] = WeakSet()
#: While a model loads: what to call if it is the target, just before its weights are read.
_on_built: ContextVar[Callable[[Module], None] | None] = ContextVar("on_built", default=None)


def _load_model(call: Call[Loader]) -> object:
    if _on_built.get():  # one loader has handed over to another
        return _proceed(call, None)
    if not (plan := in_argument(call)):
        return call.proceed()
    for step in LOADING.steps(plan.patches):
        step(plan, call.instance)
    config = call["vllm_config"]
    load = _load_target if call["model_config"] is config.model_config else _load_head
    return load(plan, call, config)


def _proceed(call: Call[Loader], on_built: Callable[[Module], None] | None) -> Module:
    def load_weights(inner: Call[Loader]) -> object:
        if callback := _on_built.get():
            callback(inner["model"])
        return inner.proceed()

    token = _on_built.set(on_built or _on_built.get())
    try:
        with _LOAD_WEIGHTS.wrapped(call.instance, load_weights):
            model: Module = call.proceed()
    finally:
        _on_built.reset(token)
    return model


def _load_target(plan: Plan, call: Call[Loader], config: VllmConfig) -> object:
    seen: WeakSet[Module] = WeakSet()

    def on_built(model: Module) -> None:
        if model not in seen:
            seen.add(model)
            for step in TARGET_BUILT.steps(plan.patches):
                step(plan, model, config)

    model = _proceed(call, on_built)
    on_built(model)  # for a loader that fills the weights in some other way
    compile_cache.add_to_key(model, config)
    for step in TARGET_LOADED.steps(plan.patches):
        step(plan, model)
    return model


def _load_head(plan: Plan, call: Call[Loader], config: VllmConfig) -> object:
    def on_built(model: Module) -> None:
        for step in HEAD_BUILT.steps(plan.patches):
            step(plan, model)

    with ExitStack() as scopes:
        for enclosing in LOADING_HEAD.steps(plan.patches):
            scopes.enter_context(enclosing(plan, call.instance, config))
        model = _proceed(call, on_built)
    for step in HEAD_LOADED.steps(plan.patches):
        step(plan, model)
    return model


def follow_own_loaders() -> None:
    """Extend the seam to each loader that has a ``load_model`` of its own, a plugin's too."""
    classes = resolve(_BASE_LOADER).__subclasses__()
    for cls in classes:
        classes += cls.__subclasses__()
        if "load_model" in vars(cls) and cls not in _followed:
            _followed.add(cls)
            wrap(cls, "load_model", _load_model)


_LOAD_MODEL = Seam(
    Wrap(f"{_BASE_LOADER}.load_model", _load_model, parameters=("vllm_config", "model_config"))
)

#: Before either model is built.
LOADING: Event[Callable[[Plan, Loader], None]] = Event(_LOAD_MODEL)
#: Before its weights load, unless the loader fills them in without ``load_weights``.
TARGET_BUILT: Event[Callable[[Plan, Module, VllmConfig], None]] = Event(_LOAD_MODEL, _LOAD_WEIGHTS)
TARGET_LOADED: Event[Callable[[Plan, Module], None]] = Event(_LOAD_MODEL)
#: Encloses building the head and loading its weights.
LOADING_HEAD: Event[Callable[[Plan, Loader, VllmConfig], Scope]] = Event(_LOAD_MODEL)
#: Before its weights load.
HEAD_BUILT: Event[Callable[[Plan, Module], None]] = Event(_LOAD_MODEL, _LOAD_WEIGHTS)
HEAD_LOADED: Event[Callable[[Plan, Module], None]] = Event(_LOAD_MODEL)
#: Still on the loader's device and dtype, so that a step can add layers.
LLAMA_HEAD_BUILT = after_building(LLAMA_HEAD)
