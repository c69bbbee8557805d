"""Where patches reach a model: the class that vLLM really built, be it a vendor's."""

from collections.abc import Callable
from typing import Any

import wrapt

from eagle_patch.patches import manifest
from eagle_patch.patches.launch import Launch
from eagle_patch.patching.hooks import Wrap, argument

LOAD_MODEL = "vllm.model_executor.model_loader.base_loader:BaseModelLoader.load_model"
MODELS = "vllm.model_executor.models"


def before_target_weights(prepare: Callable[[Any, Launch, Any], None]) -> Wrap:
    """Calls ``prepare(model, launch, vllm_config)`` once an EAGLE launch's target is built.

    Of two such hooks, the one that is earlier in the catalogue is called first.
    """

    def load_model(wrapped: Any, loader: Any, args: Any, kwargs: Any) -> Any:
        vllm_config = argument("vllm_config", wrapped, args, kwargs)
        launch = manifest.launch_of(vllm_config)
        is_target = argument("model_config", wrapped, args, kwargs) is vllm_config.model_config
        if not (launch and is_target):
            return wrapped(*args, **kwargs)

        def load_weights(wrapped: Any, loader: Any, args: Any, kwargs: Any) -> Any:
            prepare(argument("model", wrapped, args, kwargs), launch, vllm_config)
            return wrapped(*args, **kwargs)

        with wrapt.scoped_function_wrapper(loader, "load_weights", load_weights):
            return wrapped(*args, **kwargs)

    return Wrap(LOAD_MODEL, load_model, parameters=("vllm_config", "model_config"))
