"""Bad input gets one short line, from a process that may use 1 GB."""

import zipfile

import pytest

from support.checkpoints import rewritten
from support.interpreter import run

_CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
{before}
from eagle_patch.cli import main
sys.exit(main(sys.argv[1:]))
"""
_LONGEST = 400


@pytest.fixture(scope="module")
def pair(workshop):
    return workshop.keyed(workshop.target("qwen2"))


def complaint(*arguments, before=""):
    """The line that says what is wrong."""
    result = run("-c", _CAPPED.format(before=before), *arguments, check=False)
    assert result.returncode in (1, 2), result.stdout + result.stderr
    [line] = result.stderr.splitlines() or result.stdout.splitlines()[-1:]
    assert len(line) < _LONGEST
    assert all(x.isprintable() for x in (result.stdout + result.stderr).replace("\n", ""))
    return line


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"num_hidden_layers": 80}, "num_hidden_layers is 80"),
        ({"num_hidden_layers": 10**9}, "num_hidden_layers is 1000000000"),
        ({"intermediate_size": "64"}, "intermediate_size is '64'"),
        ({"rope_theta": "1e4"}, "rope_theta is '1e4'"),
        ({"draft_vocab_size": [256] * 10**5}, "draft_vocab_size is"),
        ({"eagle_config": "yes"}, "eagle_config is 'yes'"),
        ({"eagle_config": [1, 2, 3]}, "eagle_config is [1, 2, 3]"),
        ({"architectures": ["\x1b[2JEagle\nHead"]}, r"\x1b[2JEagle\nHead"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_config(pair, config, cause):
    assert cause in complaint("check", pair.target, rewritten(pair.draft, config=config))


def _damage_inside(path, member):
    """The archive's list of files stays whole."""
    with zipfile.ZipFile(path) as archive:
        [info] = (x for x in archive.infolist() if x.filename.endswith(member))
    with path.open("r+b") as file:
        file.seek(info.header_offset + 30 + len(info.filename) + 100)
        file.write(b"\xff" * 40)


def test_a_damaged_bin_file(pair):
    path = rewritten(pair.draft, pickled=True) / "pytorch_model.bin"
    _damage_inside(path, "data.pkl")
    assert str(path) in complaint("check", pair.target, path.parent)


def test_a_damaged_wheel(tmp_path):
    path = tmp_path / "vllm-0.13.0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as wheel:
        wheel.writestr("vllm/__init__.py", "\n".join(f"x{i} = {i * i}" for i in range(999)))
    _damage_inside(path, "__init__.py")
    assert str(path) in complaint("drift", path)


def test_the_home_of_nobody(pair):
    assert "~nosuchuser/head" in complaint("check", pair.target, "~nosuchuser/head")


@pytest.mark.parametrize("depth", [900, 10**6])
def test_nested_prompts(pair, tmp_path, depth):
    path = tmp_path / "prompts.jsonl"
    path.write_text('{"prompt": ' + "[" * depth + "]" * depth + "}")
    assert "line 1" in complaint("bench", pair.target, pair.draft, "--prompts", path)


def test_bench_without_vllm(pair):
    hide = "sys.modules['vllm'] = None"
    assert "vLLM" in complaint("bench", pair.target, pair.draft, before=hide)
