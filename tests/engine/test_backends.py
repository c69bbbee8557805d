"""``eagle_patch.backends`` on each runner of the release, and life beside a vendor's patches."""

import json
import re
from pathlib import Path

import pytest

from eagle_patch import EaglePatchError
from eagle_patch.backends import DraftBackend, Phase, limitations, register_backend, use_backend
from eagle_patch_reference.engine import arguments, launch
from eagle_patch_reference.process import in_child
from support import backend_scenarios, interpreter, release, vendors
from support.capabilities import assert_right, fault
from support.cases import CAPABILITIES
from support.draft_cases import qwen2_eagle
from support.marks import every_release, slow
from support.target_cases import EDGE_IDS, attentive, keyed

EXAMPLE = Path(__file__).parents[2] / "examples/backend"
IN_PROCESS = {"EAGLE_PATCH": "1", "VLLM_ENABLE_V1_MULTIPROCESSING": "0"}
#: The first V2 runners can speculate only with asynchronous scheduling.
OPTIONS = {"v1": {}, "v2": {"async_scheduling": True}}
each_runner = pytest.mark.parametrize("runner", release.RUNNERS)


def pair_for(workshop, runner):
    if runner == "v2" and release.before("0.17.0"):  # it passes no aux states
        return qwen2_eagle(workshop, steps=3)
    return attentive(workshop, "qwen2")


@each_runner
def test_the_example_backend_needs_its_swap(workshop, runner):
    pair = pair_for(workshop, runner)
    options = {"patched": True, "env": release.RUNNERS[runner], **OPTIONS[runner]}
    assert_right(launch(pair, prepare=vendors.example_backend, **options), pair)
    without = launch(pair, prepare=vendors.example_platform, **options)
    assert fault(without, pair) not in (None, "wrong tokens")
    assert without.began_loading


@each_runner
@every_release
def test_phases_scoping_and_look_ups(workshop, runner):
    pair = pair_for(workshop, runner)
    work = arguments(pair, **OPTIONS[runner]), pair, runner == "v2"
    outcome = in_child(backend_scenarios.run_all, *work, env=IN_PROCESS | release.RUNNERS[runner])
    assert outcome.error is None, outcome.log
    unreachable = runner == "v2" and any("dummy runs" in text for text in limitations())
    assert outcome.value == (set() if unreachable else {Phase.DUMMY})
    assert all(f"Draft backend Recorder: {text}" in outcome.log for text in limitations())


def run_script(pair, *imports, env):
    work = [arguments(pair), pair.prompts, len(pair.completions[0]), "1", *imports]
    process = interpreter.run("-m", "support.script", json.dumps(work), env=env)
    assert interpreter.reported(process) == [pair.completions, list(pair.counts)]
    return process.stdout + process.stderr


@slow
@pytest.mark.parametrize("way", ["entry point", "register_backend"])
def test_the_installed_example_reaches_a_spawned_engine(workshop, tmp_path, way):
    declared = r'entry-points."(.*)"]\nhost_lengths = "(.*)"'
    groups = dict(re.findall(declared, (EXAMPLE / "pyproject.toml").read_text()))
    if way == "register_backend":
        del groups["eagle_patch.backends"]
    info = tmp_path / "host_lengths-0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: host-lengths\nVersion: 0\n")
    sections = (f"[{group}]\nhost_lengths = {value}\n" for group, value in groups.items())
    (info / "entry_points.txt").write_text("".join(sections))

    env = {
        "PYTHONPATH": f"{interpreter.TESTS}:{EXAMPLE}:{tmp_path}",
        "VLLM_WORKER_MULTIPROC_METHOD": "spawn",
    }
    prepare = ["example_backend"] if way == "register_backend" else []
    log = run_script(attentive(workshop, "qwen2"), *prepare, env=env)
    # The reference platform was asked for too, and gave way.
    assert "the platform plugin 'host_lengths' is active" in log


def test_what_cannot_be_a_backend():
    class Local(DraftBackend):
        pass

    with pytest.raises(TypeError, match="instance of a DraftBackend"):
        use_backend(DraftBackend)
    with pytest.raises(EaglePatchError, match="Local cannot be sent to vLLM's workers"):
        register_backend(Local())


def test_a_dense_draft_has_its_own_builder_and_page_size(workshop):
    options = arguments(keyed(workshop, "deepseek_v3"), block_size=16)
    outcome = in_child(backend_scenarios.latent_look_ups, options, env=IN_PROCESS)
    pages = [16 * 48 * 4, 16 * 2 * 2 * 32 * 4]
    assert outcome.value == ([True, False], ["LatentBuilder", "DenseBuilder"], pages), outcome.log


@pytest.mark.parametrize("vendor", [vendors.deepseek_subclass, vendors.deepseek_unrelated_class])
def test_a_vendors_class_under_upstreams_name_gets_capture(workshop, vendor):
    pair = keyed(workshop, "deepseek_v3", EDGE_IDS)
    outcome = launch(pair, patched=True, prepare=vendor)
    assert_right(outcome, pair)
    assert "the vendor's class ran" in outcome.log


@pytest.mark.parametrize(
    "order", [vendors.replace_post_init_before_us, vendors.replace_post_init_after_us]
)
def test_the_config_patches_survive_being_replaced(workshop, order):
    pair = CAPABILITIES["layout-angelslim"].build(workshop)
    assert_right(launch(pair, patched=True, prepare=order), pair)


def status_beside_a_vendor():
    from vllm.config import SpeculativeConfig
    from vllm.model_executor.model_loader.base_loader import BaseModelLoader

    import eagle_patch

    eagle_patch.activate()
    SpeculativeConfig.__post_init__ = vendors.example_platform
    BaseModelLoader.load_model = vendors.example_platform
    return {patch.name: (patch.state, patch.reason) for patch in eagle_patch.status()}


def test_status_names_the_other_owner():
    states = in_child(status_beside_a_vendor, env={"EAGLE_PATCH": "1"}).value
    assert states["launch-check"] == ("applied", "it wraps support.vendors's replacement")
    assert states["aux-ids"][0] == "not needed"
    assert states["aux-ids"][1].startswith("support.vendors has replaced")
