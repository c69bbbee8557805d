"""Under vLLM's torch.compile, where a patch can be traced away or hidden by a cached graph."""

import re
import shutil
from dataclasses import replace

import pytest

from eagle_patch_reference.pairs import DEFAULT_IDS
from support import release
from support.capabilities import assert_right
from support.cases import CAPABILITIES
from support.compiling import DYNAMO, assert_compiled_right, compiled
from support.draft_cases import IDS, qwen2_eagle
from support.marks import slow
from support.target_cases import EDGE_IDS, keyed


@pytest.mark.parametrize("name", ["eagle1-qwen2-home-made", "every-head-option"])
def test_draft(workshop, tmp_path, name):
    pair = CAPABILITIES[name].build(workshop)
    assert_compiled_right(compiled(pair, tmp_path, compilation_config=DYNAMO), pair)


@slow
def test_without_speculation_the_graph_is_stocks(workshop, tmp_path):
    pair = replace(keyed(workshop, "qwen2_moe"), counts=(0, []))
    graphs = []
    for patched in (False, True):
        cache = tmp_path / str(patched)
        outcome = compiled(pair, cache, patched, speculative_config=None, compilation_config=DYNAMO)
        assert_compiled_right(outcome, pair)
        (graph,) = cache.rglob("computation_graph.py")
        graphs.append((graph.relative_to(cache), graph.read_text()))
    assert graphs[0] == graphs[1]


@slow
def test_one_warm_cache_serves_stock_and_patched_launches(workshop, tmp_path):
    """With Inductor and, from torch 2.10, the ahead-of-time cache: vLLM's defaults."""
    # The Transformers backend, which 0.35 runs Qwen2 on, does without the ahead-of-time cache.
    family = "qwen2" if release.before("0.18.0") else "deepseek_v2"
    target, cache, draft = workshop.target(family), tmp_path / "cache", tmp_path / "draft"

    def run(ids, patched):
        # One folder and one config throughout, so that vLLM's own key cannot tell them apart.
        pair = workshop.keyed(target, ids)
        pair = replace(pair, draft=shutil.copytree(pair.draft, draft, dirs_exist_ok=True))
        options = {"env": {"EAGLE_PATCH_AUX_LAYERS": ",".join(map(str, ids))}}
        if not patched and release.cell(f"eagle3-{family.replace('_', '-')}").result != "native":
            pair, options = replace(pair, counts=(0, [])), {"speculative_config": None}
        outcome = compiled(pair, cache, patched, **options)
        assert_right(outcome, pair)
        return re.findall(r"Directly load \w+", outcome.log)

    assert not run(DEFAULT_IDS, patched=False)
    assert not run(EDGE_IDS, patched=True)
    assert not run(IDS, patched=True)
    # Now from the cache, which from torch 2.10 holds our hooks' bytecode too.
    loaded = "Directly load the" if release.before("0.17.0") else "Directly load AOT"
    assert loaded in run(DEFAULT_IDS, patched=False)
    assert loaded in run(EDGE_IDS, patched=True)


@slow
def test_one_warm_cache_serves_drafts_of_different_depths(workshop, tmp_path):
    for layers in (1, 2):
        pair = qwen2_eagle(workshop, {"num_hidden_layers": layers})
        pair = replace(
            pair, draft=shutil.copytree(pair.draft, tmp_path / "draft", dirs_exist_ok=True)
        )
        outcome = compiled(pair, tmp_path / "cache", compilation_config=DYNAMO)
        assert_compiled_right(outcome, pair)
    # Where two drafts share a folder, the second is given the first's graph.
    assert len({path.parent for path in (tmp_path / "cache").rglob("rank_0_0")}) == 2
