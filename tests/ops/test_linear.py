"""The matmul for vLLM's CPU build, on each instruction set that this machine has."""

import platform
import random
import subprocess
from pathlib import Path

import pytest
import torch

from eagle_patch_ops import linear as ours
from eagle_patch_ops.linear import BEST, DTYPES, INSTRUCTION_SETS, linear
from support.interpreter import evaluate

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the kernel is for x86-64")
each_set = pytest.mark.parametrize(
    "instructions", range(1, BEST + 1), ids=INSTRUCTION_SETS.__getitem__
)
each_dtype = pytest.mark.parametrize("dtype", DTYPES, ids=str)
OP = torch.ops.eagle_patch.linear
#: Empty ones, and those that take several slices of the width and several blocks of rows.
EDGES = (0, 5, 7), (3, 0, 7), (3, 5, 0), (0, 0, 0), (1, 1, 1), (7, 9, 4099), (230, 10, 2181)


@pytest.fixture(autouse=True)
def every_batch(monkeypatch):
    """Also on a CPU with AMX, which leaves the larger ones to torch."""
    monkeypatch.setattr(ours, "MOST_ROWS", dict.fromkeys(DTYPES, 10**9))


def problem(rows, outputs, width, dtype):
    torch.manual_seed(rows + outputs + width)
    return [torch.randn(shape).to(dtype) for shape in ((rows, width), (outputs, width), (outputs,))]


def test_the_kernel_was_built_and_knows_this_cpu():
    flags = set(Path("/proc/cpuinfo").read_text().split())
    assert sum(flag in flags for flag in ("avx2", "avx512f", "avx512_bf16")) == BEST


@each_set
@each_dtype
def test_it_agrees_with_float64(instructions, dtype, monkeypatch):
    monkeypatch.delattr(torch.nn.functional, "linear")  # so that it is our kernel that answers
    rng = random.Random(0)
    shapes = [[rng.randint(1, most) for most in (20, 70, 200)] for _ in range(60)]
    for number, shape in enumerate((*EDGES, *shapes)):
        x, weight, bias = problem(*shape, dtype)
        bias = bias if number % 3 else None
        wanted = x.double() @ weight.double().T + (0 if bias is None else bias.double())
        got = linear(x, weight, bias, instructions)
        # One rounding of the result, and float32's in the sums.
        tolerances = {"rtol": torch.finfo(dtype).eps / 2, "atol": 4e-7 * (shape[2] + 8)}
        assert got.dtype == dtype
        torch.testing.assert_close(got.double(), wanted, **tolerances)


@each_set
@each_dtype
@pytest.mark.parametrize("width", [576, 77, 4500])
def test_a_rows_result_depends_on_neither_the_batch_nor_the_threads(instructions, dtype, width):
    x, weight, bias = problem(400, 37, width, dtype)
    whole, threads = linear(x, weight, bias, instructions), torch.get_num_threads()
    for size in (*range(1, 14), 50):
        rows = slice(3 * size, 4 * size)
        assert torch.equal(linear(x[rows], weight, bias, instructions), whole[rows])
    torch.set_num_threads(3)
    try:
        assert torch.equal(linear(x, weight, bias, instructions), whole)
    finally:
        torch.set_num_threads(threads)


@each_set
@each_dtype
def test_what_is_not_finite_stays_in_its_own_row_and_output(instructions, dtype):
    x, weight, _ = problem(3, 6, 45, dtype)
    x[1, 44], weight[2, 0] = torch.nan, torch.inf
    got, wanted = linear(x, weight, None, instructions), x.double() @ weight.double().T
    assert torch.equal(got.isnan(), wanted.isnan()) and torch.equal(got.isinf(), wanted.isinf())


def test_it_takes_what_torch_takes():
    x, weight, bias = problem(12, 10, 16, torch.float32)
    for arguments in (
        (x.view(3, 4, 16), weight, bias),
        (x[0], weight, None),
        (x[::2, :8], weight[:, ::2], bias),
        (x[:, ::2], weight[:5, :8].contiguous(), bias[::2]),
        (x.double(), weight.double(), None),
    ):
        torch.testing.assert_close(OP(*arguments), torch.nn.functional.linear(*arguments))


def test_it_refuses_what_torch_refuses():
    x, weight, bias = problem(2, 10, 16, torch.float32)
    for arguments in ((x[:, :8], weight, None), (x, weight, bias[:3]), (x.half(), weight, None)):
        with pytest.raises(RuntimeError):
            OP(*arguments)


def test_it_compiles_for_any_number_of_rows():
    x, weight, bias = problem(9, 10, 16, torch.bfloat16)
    compiled = torch.compile(lambda x: OP(x, weight, bias) * 2, backend="aot_eager", fullgraph=True)
    for rows in (9, 4, 2):
        assert torch.equal(compiled(x[:rows]), linear(x[:rows], weight, bias) * 2)


def test_it_runs_on_torchs_threads():
    code = """
        import os, torch
        from eagle_patch_ops.linear import linear
        torch.set_num_threads(3)
        x, before = torch.empty(8, 512), len(os.listdir("/proc/self/task"))
        linear(x, torch.empty(512, 512), None)
        ours = len(os.listdir("/proc/self/task"))
        torch.ones(1 << 20).sum()
        result = ours - before, len(os.listdir("/proc/self/task")) - ours
    """
    assert evaluate(code) == [2, 0]


@pytest.mark.parametrize(
    ("best", "dtype", "beside_onednn", "is_ours"),
    [
        (0, torch.bfloat16, False, False),
        (1, torch.float64, False, False),
        (1, torch.float32, False, True),
        (1, torch.float32, True, False),
        (2, torch.bfloat16, True, True),
        (3, torch.bfloat16, True, False),
        (3, torch.bfloat16, False, True),
    ],
)
def test_onednn_keeps_what_the_cpu_multiplies_as_it_is(
    monkeypatch, best, dtype, beside_onednn, is_ours
):
    monkeypatch.setattr(ours, "BEST", best)
    monkeypatch.setattr(ours, "HAS_BFLOAT16", best == 3)
    assert ours.suits(dtype, beside_onednn=beside_onednn) == is_ours


def test_the_kernel_under_sanitizers(tmp_path):
    source = Path(__file__).parents[2] / "csrc/linear"
    common = "-std=c++17 -Og -fopenmp -fsanitize=address,undefined -fno-sanitize-recover"
    flags = {
        "entry": "",
        "avx2": "-mavx2 -mfma",
        "avx512": "-mavx512f",
        "avx512_bf16": "-mavx512bf16",
    }
    for name, own in flags.items():
        words = f"{common} {own} {'-mf16c' * bool(own)} -c".split()
        subprocess.run(["c++", *words, source / f"{name}.cpp"], cwd=tmp_path, check=True)
    files = Path(__file__).with_name("sanitized_linear.cpp"), *tmp_path.glob("*.o")
    subprocess.run(["c++", *common.split(), "-I", source, *files], cwd=tmp_path, check=True)
    done = subprocess.run([tmp_path / "a.out"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (f"{BEST * 3 * 400} passed\n", "")
