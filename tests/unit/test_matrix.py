import pytest

from eagle_patch import EaglePatchError, matrix
from support.cases import CAPABILITIES

HEAD = "format: 1\nreleases:\n  0.13.0:\n    install: {}\n    capabilities:\n      x: "


def test_every_release_has_every_capability():
    for version, release in matrix.load().items():
        assert release.capabilities.keys() == CAPABILITIES.keys(), version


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
