"""A compiler that is found and fails costs its libraries, and never the install."""

import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from scripts import environments
from support.interpreter import run
from support.marks import slow

CPU, LINEAR, CUDA = "prepare-cpu", "linear-x86", "prepare-cuda"
needs_nvcc = pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")


def refusing(folder, compiler, pattern):
    """The real compiler, except that it fails if its arguments match the shell pattern."""
    script = folder / compiler
    script.write_text(
        f'#!/bin/sh\ncase "$*" in {pattern}) echo "unsupported: $*" >&2; exit 1;; esac\n'
        f'exec {shutil.which(compiler)} "$@"\n'
    )
    script.chmod(0o755)
    return str(script)


def libraries_built(folder, *options, **env):
    clone = folder / "clone"
    shutil.copytree(environments.ROOT, clone, symlinks=True, ignore=shutil.ignore_patterns(".*"))
    uv = environments.tools() / "uv"
    command = "build", "--wheel", "--python", sys.executable, "--out-dir", folder, *options, clone
    run(*command, python=uv, env={"UV_SYSTEM_CERTS": "1", "CUDACXX": "/none", **env})
    (wheel,) = folder.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {"eagle_patch.pth", "eagle_patch/__init__.py"} <= {*names}
    return {Path(name).stem for name in names if name.endswith(".so")}


@pytest.mark.parametrize(
    ("pattern", "built"),
    [
        pytest.param("*avx2.cpp*", {CPU}, id="one file"),
        pytest.param("*", set(), id="everything"),
        pytest.param("*-shared*", set(), id="linking", marks=slow),
    ],
)
def test_a_cxx_compiler_that_fails(tmp_path, pattern, built):
    assert libraries_built(tmp_path, CXX=refusing(tmp_path, "c++", pattern)) == built


def test_a_compiler_named_in_cmakes_settings_is_the_one_used(tmp_path):
    compiler = refusing(tmp_path, "c++", "*csrc*")
    assert not libraries_built(tmp_path, f"-Ccmake.define.CMAKE_CXX_COMPILER={compiler}")


@needs_nvcc
def test_an_nvcc_that_predates_hopper_builds_for_what_it_knows(tmp_path):
    nvcc = refusing(tmp_path, "nvcc", "*compute_90*|*sm_90*")
    assert {CPU, CUDA} <= libraries_built(tmp_path, CUDACXX=nvcc)


@needs_nvcc
@pytest.mark.parametrize(
    ("pattern", "architectures"),
    [("*prepare_cuda*", "80"), pytest.param("never", "12", marks=slow)],
    ids=["the kernel", "an unknown architecture"],
)
def test_an_nvcc_that_fails(tmp_path, pattern, architectures):
    nvcc = refusing(tmp_path, "nvcc", pattern)
    assert libraries_built(tmp_path, CUDACXX=nvcc, CUDAARCHS=architectures) - {LINEAR} == {CPU}
