"""vLLM's own attention backends, as its CUDA platform chooses them. The kernels are stand-ins."""

import pytest

from eagle_patch_reference.engine import launch, with_graphs
from support import release
from support.attention_cases import LATENT, dense_pair, latent_pair, on
from support.capabilities import assert_right
from support.compiling import assert_compiled_right
from support.marks import every_release, needs, slow
from support.target_cases import attentive, keyed

pytestmark = needs("0.10.1")


@needs("0.11.0")
@every_release
def test_deepseek_on_hopper(workshop):
    pair = latent_pair(workshop)
    # On 0.11.0 vLLM prefers FlashMLA, whose kernel has no stand-in.
    options = on("hopper", "FLASH_ATTN_MLA" if release.before("0.11.1") else None)
    outcome = launch(pair, patched=True, **options, **with_graphs())
    assert_compiled_right(outcome, pair)
    assert outcome.backends == {"FlashAttnMLA", "FlashAttention"}


@needs("0.11.0")
@pytest.mark.parametrize("forced", [None, pytest.param("CUTLASS_MLA", marks=slow)])
@every_release
def test_deepseek_on_blackwell(workshop, forced):
    pair = latent_pair(workshop)
    outcome = launch(pair, patched=True, **on("blackwell", forced))
    assert_right(outcome, pair)
    assert ("CutlassMLA" in outcome.log) == bool(forced or release.before("0.15.0"))
    assert outcome.backends


@slow
@needs("0.11.0")
def test_deepseek_on_ampere(workshop):
    pair = workshop.keyed(workshop.target("deepseek_v3", **LATENT))
    outcome = launch(pair, patched=True, **on("ampere"))
    assert_right(outcome, pair)
    assert outcome.backends == {"TritonMLA", "FlashAttention"}


@needs("0.11.1")
@pytest.mark.skipif(str(release.INSTALL.release) == "0.25.1", reason="fails without a draft too")
@every_release
def test_a_packed_latent_cache_beside_flash_attention(workshop):
    pair = attentive(workshop, "deepseek_v3")
    outcome = launch(pair, patched=True, kv_cache_dtype="fp8_ds_mla", **on("hopper"))
    assert_right(outcome, pair)
    assert outcome.backends == {"FlashAttention"}


@pytest.mark.parametrize(
    ("gpu", "backend", "ran"),
    [
        # Before, FlashInfer's builder cannot take any draft's batch.
        pytest.param("ampere", "FLASHINFER", "FlashInfer", marks=needs("0.11.0")),
        pytest.param("ampere", None, "FlashAttention", marks=slow),
        pytest.param("hopper", None, "FlashAttention", marks=slow),
        pytest.param("blackwell", None, "FlashInfer", marks=[slow, needs("0.11.0")]),
    ],
)
def test_a_draft_with_fewer_query_heads(workshop, gpu, backend, ran):
    pair = dense_pair(workshop, num_attention_heads=2)
    outcome = launch(pair, patched=True, **on(gpu, backend), **with_graphs())
    assert_compiled_right(outcome, pair)
    assert outcome.backends == {ran}


@needs("0.11.0")
def test_flashinfer_with_a_draft_of_another_cache_shape(workshop):
    pair = dense_pair(workshop, num_key_value_heads=4)
    assert_right(launch(pair, patched=True, **on("blackwell")), pair)


@slow
@needs("0.11.0")
def test_tritons_own_kernels(workshop):
    pair = keyed(workshop, "qwen2_moe")
    outcome = launch(pair, patched=True, **on("ampere", "TRITON_ATTN"))
    assert_right(outcome, pair)
    assert outcome.backends == {"TritonAttention"}


def test_an_unknown_gpu(workshop):
    outcome = launch(dense_pair(workshop), patched=True, **on("volta"))
    assert "'volta' is not one of: ampere, hopper, blackwell" in outcome.error
