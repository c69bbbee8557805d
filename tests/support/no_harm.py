"""What stock vLLM runs rightly, it runs with the patches on. Each platform's tests import this."""

from dataclasses import replace

import pytest
import torch

from support.capabilities import Capability, fault
from support.checkpoints import read, with_target
from support.marks import slow
from support.target_cases import keyed


def with_mtp_layer(workshop):
    """The target gets a copy of its last layer as that. It is not fitted, so it has no counts."""
    pair = keyed(workshop, "deepseek_v3")
    config, tensors = read(pair.target)
    width, count = config["hidden_size"], config["num_hidden_layers"]
    last = f"model.layers.{count - 1}."
    layer = {k.removeprefix(last): v for k, v in tensors.items() if k.startswith(last)}
    layer |= {f"{x}.weight": torch.ones(width) for x in ("enorm", "hnorm", "shared_head.norm")}
    layer["eh_proj.weight"] = torch.eye(width, 2 * width)
    layer["shared_head.head.weight"] = tensors["lm_head.weight"]
    layer["embed_tokens.weight"] = tensors["model.embed_tokens.weight"]
    added = {f"model.layers.{count}.{name}": tensor.clone() for name, tensor in layer.items()}
    pair = with_target(pair, config={"num_nextn_predict_layers": 1}, tensors=added)
    return replace(pair, draft=pair.target, method="deepseek_mtp", counts=None)


def _uncounted(workshop):
    return replace(keyed(workshop, "llama"), counts=None)


_NGRAM = {"method": "ngram", "model": None, "prompt_lookup_max": 2, "prompt_lookup_min": 1}
_OUTSIDE_THE_MATRIX = (
    Capability("no-speculation", _uncounted, {"speculative_config": None}),
    Capability("ngram", _uncounted, {"speculative_config": _NGRAM}),
    Capability("mtp", with_mtp_layer),
)


def launches(row, cases, *others):
    """The matrix's native cells are slow here, since the capability tests run them too."""
    native = [case for name, case in cases.items() if row.result(name) == "native"]
    return pytest.mark.parametrize(
        "case",
        [
            *(pytest.param(case, id=case.name) for case in (*_OUTSIDE_THE_MATRIX, *others)),
            *(pytest.param(case, id=case.name, marks=slow) for case in native),
        ],
    )


def assert_no_harm(case, workshop):
    """Returns the patched launch's outcome."""
    pair = case.build(workshop)

    def fault_of(outcome):
        counts = pair.counts or (outcome.value and outcome.value.counts)
        return fault(outcome, replace(pair, counts=counts))

    ours = case.launch(pair, patched=True)
    if found := fault_of(ours):
        assert fault_of(case.launch(pair, patched=False)) == found, ours.log
    return ours
