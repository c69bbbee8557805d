import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType

from support.trainers.head import MidlayerHead

_TRAIN = "angelslim.compressor.speculative.train"


def draft_module(name):
    """Without its packages' ``__init__`` files, which import the whole toolkit."""
    root = Path(importlib.util.find_spec("angelslim").submodule_search_locations[0]).parent
    for package in (f"{_TRAIN}.models.draft", f"{_TRAIN}.data"):
        parts = package.split(".")
        for end in range(1, len(parts) + 1):
            empty = ModuleType(".".join(parts[:end]))
            empty.__path__ = [str(root.joinpath(*parts[:end]))]
            sys.modules.setdefault(empty.__name__, empty)
    importlib.import_module(f"{_TRAIN}.models.draft.llama_eagle3")
    return importlib.import_module(f"{_TRAIN}.models.draft.{name}")


class Head(MidlayerHead):
    def __init__(self, target):
        super().__init__(target)
        factory = draft_module("draft_model_factory")
        path = self.write_config(architectures=["Eagle3LlamaForCausalLM"])
        model = factory.create_draft_model(factory.DraftModelConfig.from_file(path)).float()
        model.midlayer.self_attn._init_rope()  # its table was made in bfloat16
        self.adopt_midlayer(model)

    def guess(self, tokens, states, steps):
        cache = [[], []]

        def layer(embedded, states, mask, positions):
            nonlocal cache
            states, cache = self.model.encode_layers(embedded, states, cache, mask, positions, True)
            return states

        return self.unroll(tokens, self.model.combine_hidden_states(states), steps, layer)

    def export(self, folder):
        self.model.save_pretrained(folder)
