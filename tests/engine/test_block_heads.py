"""DFlash, DSpark and DFlash2 heads give the counts of the plain-PyTorch ones, whoever drafts."""

import re
from dataclasses import replace

import pytest

from eagle_patch.launch.drafting import LENGTH
from eagle_patch_reference import engine
from eagle_patch_reference.engine import launch, with_graphs
from eagle_patch_reference.models.blocks import KINDS
from eagle_patch_reference.process import in_child
from support import draft_oracle, release
from support.attention_cases import DENSE, LATENT, on
from support.block_cases import block_pair, fitted
from support.capabilities import assert_right, fault
from support.checkpoints import DROP, read, with_draft, with_target
from support.marks import every_release, needs, slow

#: The last kind that vLLM has gained, and so the one for which our drafter is used the longest.
OURS = "dflash2"
with_our_drafter = needs("0", "0.28.0")


@pytest.mark.parametrize("kind", KINDS)
@every_release
def test_eagerly(workshop, kind):
    pair = block_pair(workshop, kind)
    outcome = launch(pair, patched=True)
    assert_right(outcome, pair)
    is_ours = release.before({"dflash": "0.20.0", "dspark": "0.25.0", "dflash2": "0.28.0"}[kind])
    assert is_ours == bool(re.search("is active for this launch: .*block-drafts", outcome.log))


@needs("0.10.1")
@pytest.mark.parametrize("kind", [pytest.param(x, marks=[slow] * (x != OURS)) for x in KINDS])
@every_release
def test_with_graphs_cached_prefixes_and_chunks(workshop, kind):
    pair = block_pair(workshop, kind)
    options = {"enable_prefix_caching": True, "max_num_batched_tokens": 40, "block_size": 16}
    outcome = launch(pair, patched=True, rounds=2, **options, **with_graphs())
    assert outcome.error is None, outcome.log
    assert outcome.value.cached_tokens and "target" in outcome.replayed
    for made in (outcome.value.previous, outcome.value):
        # Old schedulers also test, and reject, a draft that was made in the middle of a prompt.
        assert made.completions == pair.completions and made.counts[1] == pair.counts[1]


@needs("0.10.1")
@pytest.mark.parametrize(
    ("gpu", "backend", "ran"),
    [
        ("hopper", "FLASH_ATTN", "FlashAttention"),
        pytest.param("ampere", "FLASHINFER", "FlashInfer", marks=needs("0.11.0")),
        pytest.param("blackwell", "FLASHINFER", "FlashInfer", marks=[needs("0.11.0"), slow]),
        pytest.param("ampere", "TRITON_ATTN", "TritonAttention", marks=[needs("0.11.0"), slow]),
    ],
)
def test_on_vllms_own_backends(workshop, gpu, backend, ran):
    """The head has twice its target's attention heads."""
    pair = block_pair(workshop, OURS, target=DENSE, num_attention_heads=8, **DENSE)
    outcome = launch(pair, patched=True, **on(gpu, backend))
    assert_right(outcome, pair)
    assert outcome.backends == {ran}


@needs("0.11.1")
def test_for_deepseek_on_hopper(workshop):
    pair = block_pair(workshop, "dspark", "deepseek_v3", target=LATENT, **DENSE)
    outcome = launch(pair, patched=True, **on("hopper"))
    assert_right(outcome, pair)
    assert outcome.backends == {"FlashAttnMLA", "FlashAttention"}


@pytest.mark.parametrize(
    ("head", "options"),
    [
        pytest.param({"windows": (8, 0), "outputs": 256}, {}, id="window-and-vocabulary"),
        pytest.param({"family": "gemma3_text"}, {}, id="windowed-target", marks=slow),
        pytest.param({"family": "deepseek_v3"}, {}, id="deepseek", marks=every_release),
        pytest.param({}, {"async_scheduling": True}, id="async", marks=needs("0.11.1")),
        pytest.param({}, {"tensor_parallel_size": 2}, id="two-ranks", marks=slow),
        pytest.param(
            {}, {"pipeline_parallel_size": 2, "env": release.STAGED_RUNNER}, id="stages", marks=slow
        ),
    ],
)
def test_further(workshop, head, options):
    pair = block_pair(workshop, "dspark", **head)
    assert_right(launch(pair, patched=True, **options), pair)


@slow
@needs("0.13.0")
def test_for_a_recurrent_target(workshop):
    layers = ["linear_attention", *["full_attention"] * 3] * 2
    target = {"decisive": True, "same_experts": True, "layer_types": layers}
    pair = block_pair(workshop, OURS, "qwen3_next", target=target, lead=None, num_key_value_heads=1)
    half = with_target(pair, config={"dtype": "float16"})
    assert_right(launch(half, patched=True, dtype="float16"), pair)


def test_a_block_that_ends_past_max_model_len(workshop):
    pair = block_pair(workshop, "dflash")
    limit = max(map(len, pair.prompts)) + len(pair.completions[0])
    outcome = launch(pair, patched=True, max_model_len=limit)
    assert outcome.value and outcome.value.completions == pair.completions, outcome.log


@pytest.mark.parametrize("kind", ["dflash", pytest.param("dspark", marks=slow)])
@every_release
def test_a_shorter_length_tests_the_start_of_the_block(workshop, kind):
    target, head = fitted(workshop, kind)
    pair, (drafts, accepted) = workshop.block_pair(target, head), head.counts(tested=2)
    outcome = launch(pair, patched=True, env={LENGTH: "2"})
    assert outcome.value and "needs the patch" not in outcome.log, outcome.log
    assert outcome.value.counts == (drafts, [*accepted, 0, 0])


def generate_twice(arguments, pair):
    """The second request can only repeat one token."""
    from vllm import SamplingParams

    llm = engine.start(arguments)
    assert engine.complete(llm, pair.prompts, 20).completions == pair.completions
    params = SamplingParams(temperature=0, max_tokens=20, detokenize=False, logit_bias={7: 100})
    [output] = llm.generate({"prompt_token_ids": pair.prompts[0]}, params)
    assert list(output.outputs[0].token_ids) == [7] * 20
    return llm.llm_engine.vllm_config.speculative_config.num_speculative_tokens, draft_oracle.ours(
        llm
    )


@needs("0.11.1")
@every_release
def test_its_name_is_enough(workshop):
    pair = block_pair(workshop, "dflash")
    arguments = engine.arguments(pair) | {"speculative_config": {"model": str(pair.draft)}}
    outcome = in_child(generate_twice, arguments, pair, env={"EAGLE_PATCH": "1"})
    assert outcome.value, outcome.log
    longest, metrics = outcome.value
    assert (
        longest == 4 and metrics["accepted_tokens", "head"] and metrics["accepted_tokens", "lookup"]
    )


def _causal():
    from eagle_patch.checkpoints.blocks import Block

    Block.is_causal = True, True


def _stale_key():
    """The newest token of each step's context is not stored."""
    from eagle_patch.patches.blocks import drafting

    find = drafting.newest_on_v1

    def without_its_slot(call):
        call["common_attn_metadata"].slot_mapping[len(call["target_token_ids"]) - 1] = -1
        return find(call)

    drafting.newest_on_v1 = without_its_slot


@with_our_drafter
@pytest.mark.parametrize(
    "mistake",
    [{"prepare": _causal}, {"prepare": _stale_key}, {"env": {"EAGLE_PATCH_AUX_LAYERS": "1,4,5,6"}}],
    ids=["causal", "stale-key", "shifted-id"],
)
def test_a_mistake_shows_in_the_counts(workshop, mistake):
    pair = block_pair(workshop, OURS)
    assert fault(launch(pair, patched=True, **mistake), pair) == "wrong drafts, silently"


def _nested(pair, **changes):
    own = read(pair.draft)[0]["dflash_config"] | changes
    return with_draft(
        pair, config={"dflash_config": {k: v for k, v in own.items() if v is not DROP}}
    )


_BAD = {
    "has no mask_token_id": lambda x: _nested(x, mask_token_id=DROP),
    "has the mask token 512": lambda x: _nested(x, mask_token_id=512),
    "trained to draft 4 tokens, not 5": lambda x: replace(x, steps=5),
    "out of range": lambda x: _nested(x, target_layer_ids=[0, 3, 4, 8]),
    "lacks hidden_norm.weight": lambda x: with_draft(x, tensors={"hidden_norm.weight": DROP}),
}


@pytest.mark.parametrize("text", _BAD)
@every_release
def test_a_bad_head_is_refused(workshop, text):
    outcome = launch(_BAD[text](block_pair(workshop, "dflash")), patched=True)
    assert text in outcome.error and not outcome.began_loading


@with_our_drafter
@pytest.mark.parametrize(
    ("text", "change", "env"),
    [
        ("does not have markov_head_type", {"markov_head_type": "gated"}, {}),
        ("does not have the architecture", {"architectures": ["DFlashLagunaModel"]}, {}),
        pytest.param("needs the V1", {}, {"VLLM_USE_V2_MODEL_RUNNER": "1"}, marks=needs("0.12.0")),
    ],
)
def test_what_our_drafter_lacks_is_refused(workshop, text, change, env):
    outcome = launch(with_draft(block_pair(workshop, OURS), config=change), patched=True, env=env)
    assert text in outcome.problems["unsupported"] and not outcome.began_loading


@needs("0.20.0")
@every_release
def test_vllms_own_drafter_gets_our_targets(workshop):
    pair = block_pair(workshop, "dflash", "mixtral")
    assert_right(launch(pair, patched=True), pair)
    assert fault(launch(pair, patched=False), pair)


@needs("0", "0.25.0")
def test_a_head_that_is_not_a_checkpoint_of_its_own(workshop):
    pair = replace(block_pair(workshop, "dflash"), method="dspark", draft="s3://heads/dspark")
    outcome = launch(pair, patched=True)
    assert not outcome.began_loading
    assert "needs vLLM 0.25.0" in outcome.problems["release-too-old"]
