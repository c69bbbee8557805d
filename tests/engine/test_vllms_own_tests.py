"""vLLM's own unit tests of speculative decoding, from this release's source archive.

Each one that passes on stock vLLM must pass with the patches, unless it is listed here.
"""

import re
import shutil
import subprocess
import sys
import tarfile
from xml.etree import ElementTree

from scripts import environments
from support import release
from support.checkpoints import with_target
from support.marks import slow
from support.target_cases import keyed

SUITE = "tests/v1/spec_decode"
#: These launch whole engines with published weights.
NOT_UNIT_TESTS = "max_len", "acceptance_length", "speculators_eagle3", "speculators_correctness"
#: By a pattern for their names, why they cannot pass with the patches.
EXPECTED_FAILURES = {}
if release.before("0.11.1"):
    EXPECTED_FAILURES[r"test_eagle:test_load_model\[(True-|False-2)"] = (
        "They expect a mocked head to keep its embedding. The head's files have none, so the "
        "patch own-weights gives it the target's."
    )


def unpack_tests(folder):
    command = environments.tools() / "python", "-m", "scripts.sources", str(release.INSTALL.release)
    path = subprocess.check_output(command, cwd=environments.ROOT, text=True).strip()
    with tarfile.open(path) as archive:
        tests = [member for member in archive if member.name.split("/")[1:2] == ["tests"]]
        archive.extractall(folder, tests, filter="data")
    [root] = folder.iterdir()
    with (root / "tests/utils.py").open("a") as file:  # its own raises for an unknown platform
        print('get_attn_backend_list_based_on_platform = lambda: ["FLASH_ATTN"]', file=file)
    return root


def add_tiny_models(root, workshop):
    """The tests name models on the Hub. A folder with the same relative path is found first."""
    target = workshop.target("llama")
    llama = {"architectures": ["LlamaForCausalLM"], "model_type": "llama"}
    for name in ("meta-llama/Llama-3.1-8B-Instruct", "facebook/opt-125m", "Qwen/Qwen3-0.6B"):
        shutil.copytree(target.folder, root / name)
    mimo = {"architectures": ["MiMoForCausalLM"], "num_nextn_predict_layers": 1}
    with_mtp = with_target(keyed(workshop, "qwen2"), config=mimo).target
    shutil.copytree(with_mtp, root / "XiaomiMiMo/MiMo-7B-Base")
    target.eagle1_head(llama, biases=False).save(root / "yuhuili/EAGLE-LLaMA3.1-Instruct-8B")
    shutil.copytree(keyed(workshop, "llama").draft, root / "yuhuili/EAGLE3-LLaMA3.1-Instruct-8B")


def passing(root, is_patched, monkeypatch):
    """The names of the tests that pass, and pytest's output."""
    monkeypatch.setenv("EAGLE_PATCH", str(int(is_patched)))
    report = root / f"patched-{is_patched}.xml"
    command = [sys.executable, "-m", "pytest", SUITE, f"--junitxml={report}", "--tb=short"]
    command += ["--continue-on-collection-errors"]
    command += [f"--ignore={SUITE}/test_{name}.py" for name in NOT_UNIT_TESTS]
    log = subprocess.run(command, cwd=root, capture_output=True, text=True).stdout
    report.with_suffix(".log").write_text(log)
    cases = ElementTree.parse(report).iter("testcase")
    return {f"{x.get('classname').split('.')[-1]}:{x.get('name')}" for x in cases if not len(x)}


@slow
def test_those_that_pass_on_stock_vllm_pass_with_the_patches(workshop, tmp_path, monkeypatch):
    root = unpack_tests(tmp_path)
    add_tiny_models(root, workshop)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("PYTHONPATH", str(environments.package("tblib==3.1.0")))
    stock, patched = (passing(root, is_patched, monkeypatch) for is_patched in (False, True))
    print(f"{len(stock)} pass on stock vLLM, and {len(stock & patched)} of them with the patches.")
    assert stock, f"None passes on stock vLLM. See {root}."
    lost = stock - patched
    assert {x for x in lost if not any(re.match(y, x) for y in EXPECTED_FAILURES)} == set(), root
