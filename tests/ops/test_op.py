"""The op's kernels against a row-by-row statement of the rules."""

import random
import shutil
import subprocess
from pathlib import Path

import pytest
import torch

from eagle_patch_ops import library, live_kernel, portable, selection
from eagle_patch_ops.registration import KUNLUN_NAME
from support.interpreter import evaluate

OPS = torch.ops.eagle_patch
VOCAB = 50
on_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
each_device = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=on_gpu)])


@pytest.fixture(params=["compiled", "portable"])
def kernel(request, monkeypatch, device):
    placed = torch.empty(0, device=device).device
    monkeypatch.setattr(
        selection, "_chosen", {placed: portable.prepare} if request.param == "portable" else {}
    )
    assert live_kernel(device) == request.param


def by_the_rules(rows, discarded, backup, form):
    tokens, counts = [], []
    for i, row in enumerate(rows):
        row = [-1] * len(row) if i in discarded else row
        valid = [t for t in row if (t != -1 and t < VOCAB) or (form == "kunlun" and len(row) == 1)]
        chosen = valid if form == "mask" else row[: len(valid)]
        tokens.append(chosen[-1] if valid else backup[i])
        counts.append(len(valid))
    return tokens, counts


def strided(rng, values, shape, dtype, device):
    """A tensor of these values that may be offset, spread out or transposed in its storage."""
    tensor = torch.tensor(values, dtype=dtype, device=device).view(shape)
    step = rng.choice([1, 1, 2, 3])
    order = rng.choice([1, -1])
    storage = tensor.new_full([size * step + 1 for size in shape[::order]], 1)
    view = storage[(slice(1, None, step),) * len(shape)]
    return (view if order == 1 else view.t()).copy_(tensor)


@each_device
@pytest.mark.parametrize("form", ["mask", "index", "kunlun"])
def test_results(kernel, device, form):
    rng = random.Random(0)
    for _ in range(300):
        rows, columns = rng.choice([0, 1, 2, 7, 130]), rng.choice([0, 1, 1, 2, 4, 9])
        values = [rng.choices([-1, -1, -2, 0, 3, 17, 49, 50, 99], k=columns) for _ in range(rows)]
        backups = list(range(100, 100 + rows + rng.randint(0, 2)))
        discarded = rng.choices(range(rows), k=rng.randint(0, 3)) if rows else []
        types = rng.choices([torch.int32, torch.int64], k=3)
        sampled = strided(rng, values, (rows, columns), types[0], device)
        backup = strided(rng, backups, (len(backups),), types[1], device)
        if form == "mask":
            mask = strided(
                rng, [i in discarded for i in range(rows + 1)], (rows + 1,), torch.bool, device
            )
            tokens, counts = OPS.next_tokens_by_mask(sampled, mask, backup, VOCAB)
            dtypes = torch.int32, torch.int32
        else:
            # What lies past the count is never looked at.
            indices = strided(rng, [*discarded, 10**6], (len(discarded) + 1,), types[2], device)
            op = OPS.next_tokens_by_index if form == "index" else getattr(torch.ops._C, KUNLUN_NAME)
            tokens, counts = op(sampled, indices, len(discarded), backup, VOCAB)
            dtypes = torch.promote_types(*types[:2]), torch.int64
        assert (tokens.tolist(), counts.tolist()) == by_the_rules(values, discarded, backups, form)
        assert (tokens.dtype, counts.dtype) == dtypes
        assert sampled.tolist() == values


def arguments(device="cpu", **changes):
    return {
        "sampled_token_ids": torch.tensor([[1, 2], [3, -1], [4, 5]], device=device),
        "discard_request_indices": torch.tensor([2, 0], device=device),
        "num_discarded_requests": 1,
        "backup_next_token_ids": torch.tensor([7, 8, 9], device=device),
        "vocab_size": VOCAB,
    } | changes


@pytest.mark.parametrize("device", ["cpu"])
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sampled_token_ids": torch.tensor([1])}, "sampled_token_ids must be 2-D"),
        ({"sampled_token_ids": torch.ones(3, 2)}, "sampled_token_ids must be torch.int32 or"),
        ({"discard_request_indices": torch.tensor([True])}, "indices must be torch.int32 or"),
        ({"discard_request_indices": torch.tensor(0)}, "indices must be 1-D"),
        ({"backup_next_token_ids": torch.tensor([[7, 8, 9]])}, "ids must be 1-D"),
        ({"backup_next_token_ids": torch.tensor([7, 8])}, "has 2 entries for 3 requests"),
        ({"backup_next_token_ids": torch.tensor([7, 8, 9], device="meta")}, "is on meta"),
        ({"num_discarded_requests": 3}, "num_discarded_requests is 3, not 0 to 2"),
        ({"num_discarded_requests": -1}, "num_discarded_requests is -1"),
        ({"discard_request_indices": torch.tensor([3])}, "outside the batch of 3"),
        ({"discard_request_indices": torch.tensor([-1])}, "outside the batch of 3"),
    ],
)
def test_bad_input(kernel, device, changes, message):
    with pytest.raises((ValueError, TypeError, IndexError), match=message):
        OPS.next_tokens_by_index(**arguments(**changes))


@pytest.mark.parametrize("device", ["cpu"])
def test_a_bad_mask(kernel, device):
    sampled, _, _, backup, _ = arguments().values()
    with pytest.raises(ValueError, match="discard_request_mask has 2 entries for 3"):
        OPS.next_tokens_by_mask(sampled, torch.tensor([True, False]), backup, VOCAB)
    with pytest.raises(TypeError, match=r"discard_request_mask must be torch\.bool"):
        OPS.next_tokens_by_mask(sampled, torch.tensor([0, 1, 0]), backup, VOCAB)


@each_device
def test_opcheck_and_fullgraph(device):
    sampled, indices, count, backup, _ = arguments(device).values()
    for op, discard in (
        (OPS.next_tokens_by_mask, (backup == 9,)),
        (OPS.next_tokens_by_index, (indices, count)),
        (getattr(torch.ops._C, KUNLUN_NAME), (indices, count)),
    ):
        torch.library.opcheck(op, (sampled, *discard, backup, VOCAB))
        traced = torch.compile(lambda *a, op=op: op(*a), fullgraph=True, backend="aot_eager")
        assert [t.tolist() for t in traced(sampled, *discard, backup, VOCAB)] == [
            [2, 3, 9],
            [2, 1, 0],
        ]


def test_the_portable_kernel_reads_nothing_back():
    """A meta tensor has no values, so any transfer or data-dependent branch would fail."""
    sampled, indices, count, backup, _ = arguments("meta").values()
    assert portable.prepare(sampled, indices, count, backup, VOCAB)[0].shape == (3,)
    assert portable.prepare(sampled, backup == 9, None, backup, VOCAB)[0].shape == (3,)


@pytest.mark.parametrize(
    ("sabotage", "cause"),
    [
        (
            lambda patch: patch.setattr(library, "_places", lambda name: ()),
            "without a C++ compiler",
        ),
        (lambda patch: patch.setattr(library, "ABI", 0), "from another version"),
        (lambda patch: patch.setattr(library, "_places", lambda name: [Path(__file__)]), "ELF"),
        (
            lambda patch: patch.setattr(selection.compiled, "kernel", lambda *_: wrong),
            "results are wrong",
        ),
    ],
)
def test_a_missing_stale_or_wrong_library_falls_back_with_one_warning(monkeypatch, sabotage, cause):
    warnings = []
    monkeypatch.setattr(selection, "_chosen", {})
    monkeypatch.setattr(
        selection.logger, "warning", lambda text, *args: warnings.append(text % args)
    )
    sabotage(monkeypatch)
    for _ in range(2):
        assert OPS.next_tokens_by_index(**arguments())[0].tolist() == [2, 3, 9]
    assert live_kernel() == "portable"
    assert len(warnings) == 1
    assert cause in warnings[0]


def wrong(*args):
    tokens, counts = portable.prepare(*args)
    return tokens + 1, counts


@pytest.mark.parametrize("ours_first", [True, False])
def test_a_vendors_own_op_wins_in_either_order(ours_first):
    ours = "import eagle_patch_ops"
    code = f"""
        import torch
        {ours if ours_first else ""}
        {f"torch.ops._C.{KUNLUN_NAME}" if ours_first else ""}
        vendor = torch.library.Library("_C", "DEF")
        vendor.define("{KUNLUN_NAME}() -> int")
        vendor.impl("{KUNLUN_NAME}", lambda: 42, "CompositeExplicitAutograd")
        {ours}
        result = torch.ops._C.{KUNLUN_NAME}(), hasattr(torch.ops._C, "no_such_op")
    """
    assert evaluate(code) == [42, False]


def test_the_op_alone_switches_nothing_on():
    code = """
        import os, sys, torch, eagle_patch_ops
        alone = "eagle_patch" in sys.modules, os.environ["EAGLE_PATCH"]
        has_op = hasattr(torch.ops.eagle_patch, "next_tokens_by_mask")
        import eagle_patch.ops
        result = *alone, has_op, os.environ["EAGLE_PATCH"]
    """
    assert evaluate(code, env={"EAGLE_PATCH": ""}) == [False, "", True, "1"]


def test_the_cpu_kernel_under_sanitizers(tmp_path):
    csrc = Path(__file__).parents[2] / "csrc"
    flags = (
        "-std=c++17 -O1 -g -Wall -Wextra -Werror -fsanitize=address,undefined -fno-sanitize-recover"
    )
    sources = csrc / "prepare_cpu.cpp", Path(__file__).with_name("sanitized.cpp")
    subprocess.run(["c++", *flags.split(), "-I", csrc, *sources, "-o", tmp_path / "a"], check=True)
    assert (
        subprocess.run([tmp_path / "a"], capture_output=True, text=True).stdout == "20000 passed\n"
    )


@pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")
def test_the_cuda_kernel_was_built_and_loads():
    assert library.load("prepare-cuda").eagle_patch_prepare.__name__ == "eagle_patch_prepare"


@on_gpu
def test_an_index_out_of_range_is_ignored_on_a_device():
    changed = arguments("cuda", discard_request_indices=torch.tensor([3], device="cuda"))
    assert OPS.next_tokens_by_index(**changed)[0].tolist() == [2, 3, 5]


@on_gpu
def test_graph_capture_on_a_side_stream():
    assert live_kernel("cuda") == "compiled"
    sampled, _, _, backup, _ = arguments("cuda").values()
    mask, graph = backup == 9, torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        tokens, _ = OPS.next_tokens_by_mask(sampled, mask, backup, VOCAB)
    mask.logical_not_()
    graph.replay()
    assert tokens.tolist() == [7, 8, 5]
