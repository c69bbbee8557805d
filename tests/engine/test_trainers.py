"""A head that a trainer exported is accepted as often as the trainer's own forward pass says."""

import json
import shutil
from types import SimpleNamespace

import pytest
import torch

from eagle_patch_reference.engine import launch, with_graphs
from eagle_patch_reference.models.fitting import counts_of
from eagle_patch_reference.pairs import Pair
from scripts import environments
from support import release
from support.capabilities import assert_right
from support.interpreter import TESTS, run
from support.marks import needs, slow
from support.trainers import VARIANTS

pytestmark = slow
ALL = [(trainer, variant) for trainer in VARIANTS for variant in VARIANTS[trainer]]


def exported(trainer, variant, module="support.trainers"):
    """It does not depend on the release, so it is kept with the environments."""
    python, root = environments.trainers() / "python", environments.ROOT
    folder = python.parents[1] / "exports" / f"{trainer}-{variant}"
    env = {"TORCHDYNAMO_DISABLE": "1", "HF_HUB_OFFLINE": "1", "PYTHONPATH": f"{root}:{TESTS}"}

    def export():
        shutil.rmtree(folder, ignore_errors=True)
        run("-m", module, trainer, variant, folder, python=python, env=env)

    code = (*TESTS.glob("support/trainers/*.py"), *root.glob("eagle_patch_reference/models/*.py"))
    environments.once(folder, sorted(path.read_text() for path in code), export)
    oracle = json.loads((folder / "oracle.json").read_text())
    prompts, completions = oracle["prompts"], oracle["completions"]
    trace = SimpleNamespace(prompt_lengths=list(map(len, prompts)), new_tokens=len(completions[0]))
    is_right = torch.tensor(oracle["is_right"])
    counts = counts_of(is_right, trace)
    method = oracle.get("method", "eagle3")
    return Pair(
        folder / "target", folder / "draft", method, len(is_right), prompts, completions, counts
    )


@pytest.mark.parametrize(("trainer", "variant"), ALL)
def test_the_trainers_counts(trainer, variant):
    pair = exported(trainer, variant)
    assert_right(launch(pair, patched=True), pair)


@needs("0.10.1")
@pytest.mark.parametrize("trainer", VARIANTS)
def test_with_graphs(trainer):
    pair = exported(trainer, "default")
    outcome = launch(pair, patched=True, **with_graphs())
    assert_right(outcome, pair)
    assert outcome.replayed == release.REPLAYED


@pytest.mark.parametrize("variant", ["dflash", "dflash-window", "dspark", "dflash2"])
def test_speculators_block_heads(variant):
    """The export has checked that their forward pass and our oracle agree."""
    pair = exported("speculators", variant, "support.trainers.blocks")
    assert_right(launch(pair, patched=True), pair)
