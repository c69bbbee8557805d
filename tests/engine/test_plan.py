"""One plan for a launch and for ``check``, and none for a launch that does not need us."""

import copy
import json
from dataclasses import replace

import pytest

from eagle_patch_reference.engine import arguments, launch
from eagle_patch_reference.process import in_child
from support import fork, interpreter, release
from support.capabilities import assert_right
from support.cases import CAPABILITIES
from support.interpreter import cli
from support.marks import every_release, needs
from support.target_cases import keyed

ON = {"EAGLE_PATCH": "1"}


def configure(options):
    from vllm import EngineArgs

    return EngineArgs(**options).create_engine_config()


def method_of(options):
    return configure(options).speculative_config.method


@every_release
@pytest.mark.parametrize("folder", ["beagle", "eagle"])
def test_a_medusa_head_in_a_folder_named_like_ours(workshop, tmp_path, folder):
    medusa = {"architectures": ["MedusaModel"], "model_type": "medusa", "num_heads": 2}
    (tmp_path / folder).mkdir()
    config = medusa | {"hidden_size": 128, "vocab_size": 512, "num_hidden_layers": 1}
    (tmp_path / folder / "config.json").write_text(json.dumps(config))
    pair = replace(keyed(workshop, "llama"), draft=tmp_path / folder)
    options = arguments(pair, speculative_config={"method": None})
    stock, patched = (in_child(method_of, options, env={"EAGLE_PATCH": x}) for x in "01")
    assert (patched.value, patched.error) == (stock.value, stock.error), patched.log
    assert stock.value == "medusa" or not release.before("0.34.0")  # which dropped it


def describe_deepseek():
    from eagle_patch.targets import register_target

    register_target("DeepseekV3ForCausalLM", stream="hidden_states + residual")


@every_release
@needs("0.11.0")
def test_register_target_keeps_deepseeks_corrections(workshop):
    pair = CAPABILITIES["deepseek-float16"].build(workshop)
    assert_right(launch(pair, patched=True, prepare=describe_deepseek, dtype="float16"), pair)


def planned_patches(options):
    from eagle_patch.launch import manifest

    describe_deepseek()
    return manifest.plan_of(configure(options)).patches


@needs("0.11.0")
def test_register_target_keeps_the_sum_over_ranks(workshop):
    options = arguments(keyed(workshop, "deepseek_v3"), tensor_parallel_size=2)
    assert "deepseek-v32-sum" in in_child(planned_patches, options, env=ON).value


def after_a_round_trip(options):
    from eagle_patch import EaglePatchError
    from eagle_patch.launch import manifest

    config = configure(options)
    assert manifest.plan_of(copy.deepcopy(config)).patches
    target = config.model_config.hf_config
    target.eagle_patch = json.loads(target.to_json_string())["eagle_patch"]
    with pytest.raises(EaglePatchError, match="has lost the plan") as raised:
        config.__post_init__()
    config.speculative_config = None
    return raised.value.code, manifest.plan_of(config)


def test_a_manifest_that_has_been_through_json_stops_only_a_launch_that_speculates(workshop):
    outcome = in_child(after_a_round_trip, arguments(keyed(workshop, "qwen2")), env=ON)
    assert outcome.value == ("plan-lost", None), outcome.log


def on_the_fork(folder):
    return {"PYTHONPATH": f"{folder}:{interpreter.TESTS}"}


def launch_problems(options, folder):
    """The fork's files beside the stock modules that are loaded: only probes read the files."""
    import eagle_patch
    from eagle_patch.runtime.process import REGISTRY

    eagle_patch.deactivate()
    REGISTRY.install = replace(REGISTRY.install, root=folder / "vllm")
    eagle_patch.activate()
    return method_of(options)


HEAD = "model_executor/models/llama_eagle3.py"
RUNNER = "v1/worker/gpu_model_runner.py"
RETURN = "return hidden_states, hidden_prenorm"


@needs("0.11.0", until="0.14.0")
class TestForks:
    @pytest.fixture
    def pair(self, workshop):
        return CAPABILITIES["norm-output"].build(workshop)

    def judged(self, pair, folder):
        """By ``check``, by ``drift`` and by a launch."""
        report = cli("check", pair.target, pair.draft, "--json", env=on_the_fork(folder)).stdout
        drift = cli("drift", folder, "--release", str(release.INSTALL.release), "--json").stdout
        states = {patch["name"]: patch["state"] for patch in json.loads(drift)["patches"]}
        return (
            json.loads(report),
            states,
            in_child(launch_problems, arguments(pair), folder, env=ON),
        )

    def test_comments_change_nothing(self, pair, tmp_path):
        fork.edited(tmp_path, HEAD, RETURN, f"{RETURN}  # TODO: self.norm_output")
        first = "num_tokens = target_token_ids.shape[0]"
        comment = "# TODO: common_attn_metadata.seq_lens -= num_rejected_tokens"
        fork.edited(tmp_path, "v1/spec_decode/eagle.py", first, f"{first}  {comment}")
        report, states, outcome = self.judged(pair, tmp_path)
        for name in ("head-norm-output", "rejected-tokens"):
            assert name in report["patches"] and states[name] == "intact"
        assert report["fits"] and outcome.value == "eagle3" and "skips" not in outcome.log

    def test_a_fix_is_seen_and_logged(self, pair, tmp_path):
        fixed = "return hidden_states, hidden_states if self.norm_output else hidden_prenorm"
        report, states, outcome = self.judged(pair, fork.edited(tmp_path, HEAD, RETURN, fixed))
        assert "head-norm-output" not in report["patches"]
        assert states["head-norm-output"] == "native"
        assert "so eagle-patch skips: head-norm-output" in outcome.log

    def test_code_that_is_neither_costs_drafts_and_check_says_the_same(self, pair, tmp_path):
        changed = fork.edited(tmp_path, HEAD, RETURN, "return self.finish(hidden_states)")
        report, states, outcome = self.judged(pair, changed)
        [warning] = (x for x in report["warnings"] if "'head-norm-output'" in x)
        assert report["fits"] and "head-norm-output" not in report["patches"]
        assert outcome.value == "eagle3" and outcome.log.count(warning) == 1
        assert states["head-norm-output"] == "drifted"

    def test_a_lost_patch_for_the_answers_stops_the_launch_and_check_too(self, pair, tmp_path):
        changed = fork.edited(tmp_path, RUNNER, "def _may_reorder_batch(", "def _reorder(")
        report, states, outcome = self.judged(pair, changed)
        assert (report["fits"], report["codes"]) == (False, ["patch-failed"])
        assert outcome.problems == {"patch-failed": report["problems"][0]}
        assert states["allowed-token-masks"] == "drifted"

    def test_a_lost_patch_for_insight_is_not_mentioned(self, pair, tmp_path):
        changed = fork.edited(tmp_path, "v1/metrics/loggers.py", "def record(", "def note(")
        report, states, outcome = self.judged(pair, changed)
        assert report["fits"] and states["metrics"] == "drifted"
        assert outcome.value == "eagle3" and "'metrics'" not in outcome.log


def break_the_registry():
    import eagle_patch
    from eagle_patch.runtime.process import REGISTRY

    eagle_patch.deactivate()
    REGISTRY.patches = (None,)
    eagle_patch.activate()


def test_a_fault_of_ours_leaves_a_launch_without_eagle_alone(workshop):
    pair = replace(keyed(workshop, "qwen2"), counts=(0, []))
    outcome = launch(pair, patched=True, prepare=break_the_registry, speculative_config=None)
    assert_right(outcome, pair)
    assert outcome.log.count("eagle-patch cannot start") == 1


@pytest.mark.parametrize("method", [{}, {"method": "ngram", "model": None, "prompt_lookup_max": 2}])
def test_a_fault_of_ours_stops_a_launch_that_speculates(workshop, method):
    pair = keyed(workshop, "llama")
    outcome = launch(pair, patched=True, prepare=break_the_registry, speculative_config=method)
    assert "switched on but cannot start" in outcome.error and not outcome.began_loading
