import json
from dataclasses import replace

import pytest

from eagle_patch import EaglePatchError, code_digest, matrix
from eagle_patch.core import published
from eagle_patch.runtime.process import PATCHES
from support.cases import CAPABILITIES
from support.interpreter import cli, run
from support.records import by_the_record
from support.release import INSTALL

#: Capabilities that are patched exactly where one of these patches' records says that it is needed.
CAUSES = {
    "eagle3-deepseek-v3": {"eagle3-deepseek"},
    "eagle3-qwen2": {"eagle3-qwen2"},
    "eagle3-qwen2-moe": {"eagle3-qwen2-moe"},
    "eagle1-qwen2": {"eagle-qwen2"},
    "deepseek-float16": {"deepseek-float16"},
    "pipeline-deepseek": {"pipeline-v1", "pipeline-relay"},
    "three-draft-tokens": {"later-draft-steps", "rejected-tokens"},
    "in-process-engine": {"in-process-drafts"},
    "quantised-target": {"draft-quantisation"},
    "fc-norm": {"head-input"},
    "norm-output": {"head-norm-output"},
    "attention-bias": {"head-attention-bias"},
    "short-rotary-table": {"rotary-table"},
    "config-with-bom": {"config-encoding"},
}

HEAD = "format: 1\nreleases:\n  0.13.0:\n    install: {}\n    capabilities:\n      x: "


def test_every_release_has_every_capability():
    for version, release in matrix.load().items():
        assert release.capabilities.keys() == CAPABILITIES.keys(), version


@pytest.mark.parametrize("capability", CAUSES)
def test_the_results_agree_with_the_patch_records(capability):
    patches = [patch for patch in PATCHES if patch.name in CAUSES[capability]]
    assert len(patches) == len(CAUSES[capability])
    for version, release in matrix.load().items():
        is_needed = any(by_the_record(patch, version).state == "acts" for patch in patches)
        allowed = ("patched", "refused") if is_needed else ("native", "refused")
        assert release.result(capability) in allowed, version


@pytest.mark.parametrize("capability", matrix.HEADLINES)
def test_what_is_promised_works(capability):
    for version, release in matrix.load().items():
        assert release.result(capability) in ("native", "patched"), version


def test_the_command_marks_the_installed_release():
    rows = [line.split() for line in cli("matrix").stdout.splitlines()[1:]]
    listed = [row for row in rows if {"native", "patched"} & {*row[2:3]}]
    assert len(listed) == len(matrix.load())
    assert [row[1] for row in listed if row[0] == "*"] == [str(INSTALL.release)]


def test_the_command_for_one_release():
    assert "stock: Eagle3 is only supported for" in cli("matrix", "0.13.0+cpu").stdout
    report = json.loads(cli("matrix", "0.13.0", "--json").stdout)
    assert (report["tested"], list(report["releases"])) == (True, ["0.13.0"])
    assert report["releases"]["0.13.0"]["capabilities"]["eagle1-qwen2"]["result"] == "patched"
    unknown = cli("matrix", "0.9.2")
    assert unknown.returncode == 2
    assert "vLLM 0.9.2 was not tested. These were: 0.10.0, " in unknown.stderr


def test_results_of_other_code_are_stale():
    cells = {"x": matrix.Cell("native")}
    rows = {
        "1.0": matrix.Release({}, cells, code_digest=code_digest.current(with_platforms=False)),
        "now": matrix.Release({}, cells, code_digest=code_digest.current()),
        "adapter": matrix.Release({}, cells, code_digest=code_digest.current(with_platforms=False)),
        "other": matrix.Release({}, cells, code_digest="0" * 12),
        "format 1": matrix.Release({}, cells),
        "unmeasured": matrix.Release({}, {}),
    }
    assert matrix.stale(rows) == ["adapter", "other", "format 1"]


def test_the_command_says_when_they_are():
    script = (
        "from eagle_patch import cli, code_digest; code_digest.for_row = lambda name: {!r};"
        "cli.main(['matrix', '0.13.0'])"
    )
    recorded = matrix.load()["0.13.0"].code_digest
    assert "Stale: " not in run("-c", script.format(recorded)).stdout
    assert "Stale: " in run("-c", script.format("other")).stdout


def test_the_digest_follows_the_code_and_not_its_prose(tmp_path):
    def digest(text):
        (tmp_path / "a.py").write_bytes(text.encode())
        return code_digest.of([tmp_path / "a.py"])

    plain = digest("def f():\n    return 1\n")
    assert (
        digest('''"Two"\r\n\r\n# a\r\ndef f():\r\n    """b\r\n    c"""\r\n    return 1''') == plain
    )
    assert digest("def f():\n    return 2\n") != plain


def test_moving_code_leaves_the_digest(tmp_path):
    one, other = "@cache\ndef f():\n    import a\n    return 1\n", "X = 2\n"
    for name, text in {
        "a": f"import b\n{one}{other}",
        "b": other,
        "c": one.replace("t a", "t c"),
    }.items():
        (tmp_path / name).write_text(text)
    assert code_digest.of([tmp_path / "a"]) == code_digest.of([tmp_path / "b", tmp_path / "c"])


def test_a_launch_knows_the_tested_releases_without_the_matrix():
    assert list(published.listed()["digests"]) == list(matrix.load())
    assert INSTALL.is_as_published and INSTALL.was_tested()
    code = "import eagle_patch, sys; eagle_patch.status(); print('yaml' in sys.modules)"
    assert run("-c", code).stdout.strip() == "False"


def test_format_1(tmp_path):
    (tmp_path / "m").write_text(HEAD + "{result: patched, stock: boom}")
    assert matrix.load(tmp_path / "m")["0.13.0"].capabilities == {
        "x": matrix.Cell("patched", "boom")
    }


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        ("format: 2", "format must be 1"),
        ("format: [", "the file cannot be read"),
        (HEAD + "{result: fine}", "releases.0.13.0.capabilities.x has a result other than"),
        (HEAD + "{result: refused}", "releases.0.13.0.capabilities.x is refused, and so needs"),
        (HEAD + "native", "releases.0.13.0.capabilities.x is malformed"),
        ("format: 1\nreleases: {0.13.0: {}}", "releases.0.13.0 is malformed"),
    ],
)
def test_a_malformed_file_names_the_entry(tmp_path, text, entry):
    (tmp_path / "m").write_text(text)
    with pytest.raises(EaglePatchError, match=entry):
        matrix.load(tmp_path / "m")


def test_every_vendors_row_speculates_for_deepseek():
    for name, row in matrix.load_vendors().items():
        assert row.result("eagle3-deepseek-v3") in ("patched", "native"), name


def test_every_cpu_build_speculates():
    failing = {
        (name, case): row.result(case)
        for name, row in matrix.load_cpu_builds().items()
        for case in ("eagle3-qwen2", "eagle1-three-tokens", "three-draft-tokens", "compiled")
        if row.result(case) not in ("patched", "native")
    }
    # That build cannot compile the target, even without a head.
    assert failing == {("cpu-0.11.2", "compiled"): "not applicable"}


def test_the_command_says_whether_a_cpu_builds_kernels_were_real():
    assert "with real kernels" in cli("matrix", "cpu-0.13.0").stdout
    assert "with stand-in kernels" in cli("matrix", "cpu-0.19.1").stdout
    assert list(json.loads(cli("matrix", "cpu-0.13.0", "--json").stdout)["cpu_builds"]) == [
        "cpu-0.13.0"
    ]


def test_a_vendors_own_vllm_counts_as_tested_only_beside_it():
    install = replace(INSTALL, version="0.17.0")
    assert install.was_tested("vllm-ascend 0.17.0rc1")
    assert not install.was_tested("vllm-ascend 0.18.0")
    assert not install.was_tested()


def test_the_command_for_one_vendor():
    assert "over a stand-in device" in cli("matrix", "ascend-0.13.0").stdout
