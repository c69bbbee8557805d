"""Plugins that eagle-patch does not know. Each function runs in the engine's process first."""

import importlib
import inspect
import re

_V1_RUNNER = "vllm.v1.worker.gpu_model_runner"


def register_a_backend():
    from eagle_patch.backends import DraftBackend, register_backend

    register_backend(DraftBackend())


def drafter(habit):
    """The reference worker's runner gets a subclass of vLLM's V1 proposer."""
    register_a_backend()
    runner = importlib.import_module(_V1_RUNNER)
    base = runner.EagleProposer
    upstreams = {"loop": inspect.unwrap(base.propose)}

    class CallsUp(base):
        def propose(self, *args, **kwargs):
            return super().propose(*args, **kwargs)

    class HasItsOwn(base):
        def propose(self, *args, **kwargs):
            return upstreams["loop"](self, *args, **kwargs)

    if habit == "has two bases":
        runner.EagleProposer = _with_a_second_base(base)
    else:
        runner.EagleProposer = {"calls up": CallsUp, "has its own": HasItsOwn}[habit]


def _with_a_second_base(proposer):
    """As vllm-ascend's from 0.19.1rc1: its overrides come between vLLM's class and its base."""

    class Overrides(proposer.__base__):
        def dummy_run(self, *args, **kwargs):
            print("The override of dummy_run runs.", flush=True)
            return super().dummy_run(*args, **kwargs)

        def prepare_next_token_ids_padded(self, *args, **kwargs):
            print("The override of prepare_next_token_ids_padded runs.", flush=True)
            return super().prepare_next_token_ids_padded(*args, **kwargs)

    return type("VendorsProposer", (proposer, Overrides), {})


def overrides_in(log):
    return set(re.findall(r"The override of (\w+) runs", log))


def runner_that_loads_by_itself():
    from eagle_patch_reference.platform.worker import ReferenceWorker

    base = importlib.import_module(_V1_RUNNER).GPUModelRunner

    class OwnRunner(base):
        def _init_device_properties(self):
            pass

        def load_model(self, *args, **kwargs):
            raise AssertionError("the launch was not stopped")

    ReferenceWorker._runner_class = lambda worker: OwnRunner


def loader(hands_over):
    """The format ``own``. Like netloader, it fills a model in itself, or else falls back."""
    import torch
    from vllm.model_executor import model_loader
    from vllm.model_executor.model_loader import utils

    @model_loader.register_model_loader("own")
    class OwnLoader(model_loader.BaseModelLoader):
        download_model = load_weights = None

        def load_model(self, vllm_config, model_config, **more):
            default = model_loader.DefaultModelLoader(type(self.load_config)())
            if hands_over:
                return default.load_model(vllm_config, model_config, **more)
            model = utils.initialize_model(vllm_config, model_config=model_config, **more)
            model.load_weights(default.get_all_weights(model_config, model))
            utils.process_weights_after_loading(model, model_config, torch.device("cpu"))
            return model.eval()
