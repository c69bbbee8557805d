"""Says when the matrix's result for stock vLLM still holds, so that it is not launched again.

Stock vLLM runs none of the patches. Its result depends only on the case and on the platform.
"""

import functools
import hashlib
import inspect
import json

from eagle_patch import code_digest
from scripts.environments import ROOT
from support import vendor


@functools.cache
def _platform():
    files = [*ROOT.glob("eagle_patch_reference/**/*.py"), ROOT / "tests/support/capabilities.py"]
    if vendor.NAME:
        files += [*ROOT.glob("tests/vendors/devices/**/*.py"), ROOT / "tests/support/vendor.py"]
    return code_digest.of(files)


def _checkpoint(folder):
    """Weights count by their size, since their last bits differ between processors."""
    files = sorted(path for path in folder.iterdir() if path.is_file())
    return {
        x.name: repr(x.read_bytes()) if x.suffix == ".json" else x.stat().st_size for x in files
    }


def _module_source(function):
    return inspect.getsource(inspect.getmodule(getattr(function, "func", function)))


def digest(row, case, pair, result):
    """``row`` is the release's in the matrix, and ``result`` is the case's with the patches."""
    inputs = pair.method, pair.steps, pair.prompts, *map(_checkpoint, (pair.target, pair.draft))
    facts = _platform(), row.install, case.name, case.options, inputs, result
    text = json.dumps(facts, default=_module_source).replace(str(pair.target), "")
    return hashlib.sha256(text.encode()).hexdigest()[:8]
