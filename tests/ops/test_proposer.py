"""The patched ``prepare_next_token_ids_padded`` against the installed release's own."""

import inspect

import pytest

from eagle_patch_reference.process import in_child
from support import release
from support.marks import every_release

pytestmark = pytest.mark.skipif(
    release.before("0.11.0") or not release.before("0.34.0"),
    reason="the release has no such method",
)


def compare(keep_upstreams_kernel):
    from vllm.v1.spec_decode.eagle import EagleProposer

    import eagle_patch
    from benchmarks.proposer_inputs import ProposerStep
    from eagle_patch_ops import selection

    eagle_patch.activate()
    if keep_upstreams_kernel:  # as on a device with Triton; the kernel is interpreted already
        selection.vllms_kernel_runs = lambda: True
    patched = EagleProposer.prepare_next_token_ids_padded
    stock = inspect.unwrap(patched)
    assert stock is not patched

    backups = 0
    for seed in range(40):
        step = ProposerStep(size=1 + seed % 9, columns=1 + seed % 4, seed=seed)
        want_tokens, want_counts = step.bind(stock)()
        want_backup = step.backup.gpu.clone()
        if step.sampled.shape[1] == 1 and release.before("0.11.1"):
            # Its defect: a discarded row gives token -1 and a count of 1.
            rows = step.discard_indices[: step.num_discarded]
            assert (want_tokens[rows] == -1).all()
            want_tokens[rows], want_counts[rows] = want_backup[rows], 0
        step.backup.cpu.zero_()
        step.backup.gpu.zero_()
        step.requests.clear()  # the loop over these is what the patch does without

        tokens, counts = step.bind(patched)()
        assert (tokens.tolist(), counts.tolist()) == (want_tokens.tolist(), want_counts.tolist())
        assert (tokens.dtype, counts.dtype) == (want_tokens.dtype, want_counts.dtype)
        assert step.backup.gpu.equal(want_backup)
        backups += step.num_discarded
    return backups


@pytest.mark.parametrize("keep_upstreams_kernel", [False, True])
@every_release
def test_same_results(keep_upstreams_kernel):
    outcome = in_child(compare, keep_upstreams_kernel, env={"EAGLE_PATCH": "1"})
    assert outcome.error is None, outcome.log
    assert outcome.value > 40
