"""``make test-gpu``: the evidence that only an NVIDIA GPU can give, written to ``docs/hardware``.

It runs in the Python that has vLLM, with this package and pytest installed beside it.
"""

import importlib.util
import json
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
REPORTS = ROOT / "docs/hardware"
FORMAT = 1
_SECONDS = 8.5 * 60
#: Each of verify's launches compiles, so they run side by side.
_LANES = 3
#: Left to size its cache, each launch would count its neighbours' memory as its own.
_CACHE = ("--kv-cache-memory-bytes", str(256 << 20))


class Run:
    def __init__(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds

    def op_tests(self, device: str) -> dict[str, Any]:
        # The suite's conftest selects the reference platform, which hides every GPU.
        chosen = "-k", f"{device} or on_a_device or graph_capture", "tests/ops/test_op.py"
        code, output = self._python("-m", "pytest", "--noconftest", "-q", *chosen)
        summary = _publishable(output).strip().rpartition("\n")[2]
        return {"passed": code == 0, "summary": re.sub(r",? \d+ deselected.*", "", summary)}

    def op_benchmark(self, device: str) -> dict[str, Any] | None:
        code, output = self._python(
            "-c", f"from benchmarks.next_token_cuda import main; main({device!r})"
        )
        return json.loads(output.splitlines()[-1]) if code == 0 else None

    def verify(self, names: list[str], lanes: int, *options: str) -> dict[str, Any]:
        """``verify --json``'s report, with the checks of all the lanes."""

        def lane(own: list[str]) -> Any:
            command = "-m", "eagle_patch.cli", "verify", "--json", "--only", *own, *options
            code, output = self._python(*command)
            if code in (0, 1) and output.startswith("{"):
                return json.loads(output)
            reason = _publishable(output)[-300:] or f"verify exited with {code}"
            return {"checks": [{"name": x, "result": "fail", "reason": reason} for x in own]}

        with ThreadPoolExecutor(lanes) as pool:
            reports = list(pool.map(lane, [names[i::lanes] for i in range(lanes)]))
        checks = [check for report in reports for check in report["checks"]]
        checks.sort(key=lambda check: names.index(check["name"]))
        return dict(max(reports, key=len), checks=checks)

    def _python(self, *arguments: str) -> tuple[int | None, str]:
        try:
            done = subprocess.run(
                [sys.executable, *arguments],
                cwd=ROOT,
                stdout=subprocess.PIPE,
                text=True,
                timeout=max(self._deadline - time.monotonic(), 0.1),
            )
        except subprocess.TimeoutExpired:
            return None, "out of time"
        return done.returncode, done.stdout


def _publishable(output: str) -> str:
    """As ``verify`` makes its own report."""
    from eagle_patch.cli.verify.privacy import Censor

    return Censor().clean(output)


def report(run: Run, device: str, names: list[str], lanes: int, *options: str) -> dict[str, Any]:
    """Without paths, addresses or logs, so that it can be committed."""
    op: dict[str, Any] = {"tests": run.op_tests(device), "benchmark": run.op_benchmark(device)}
    verified = run.verify(names, lanes, *options)
    for check in verified["checks"]:
        if check["result"] == "fail" or check.get("log"):
            print(f"===== {check['name']} =====\n{check.get('log') or check['reason']}")
    checks = {x["name"]: {"result": x["result"], "reason": x["reason"]} for x in verified["checks"]}
    results = {check["result"] for name, check in checks.items() if name != "next-token-op"}
    has_failed = any(check["result"] == "fail" for check in checks.values())
    return {
        "format": FORMAT,
        "date": time.strftime("%Y-%m-%d"),
        **{key: verified.get(key) for key in ("eagle_patch", "vllm", "host", "packages")},
        "op": op,
        "checks": checks,
        "passed": all((op["tests"]["passed"], op["benchmark"], "pass" in results, not has_failed)),
    }


def _card() -> str:
    """Exits, with the reason, unless this Python can run vLLM on an NVIDIA GPU."""
    if missing := [x for x in ("vllm", "pytest") if not importlib.util.find_spec(x)]:
        sys.exit(
            f"test-gpu needs an NVIDIA GPU, and {' and '.join(missing)} in {sys.executable}. "
            'Run `pip install ".[test]"` beside vLLM, or name that Python: make test-gpu PYTHON=...'
        )
    import torch

    if not (torch.version.cuda and torch.cuda.is_available()):
        sys.exit("test-gpu needs an NVIDIA GPU, and torch finds none. Nothing was run.")
    return str(torch.cuda.get_device_name())


def main() -> int:
    card = _card()
    os.environ.pop("EAGLE_PATCH_REFERENCE", None)
    from eagle_patch.cli.verify.checks import CHECKS
    from eagle_patch.core.install import Install
    from eagle_patch.core.signs import Contains

    install = Install.find()
    can_share = Contains("vllm.config:CacheConfig", "kv_cache_memory_bytes").is_in(install.code)
    lanes, options = (_LANES, _CACHE) if can_share else (1, ())
    found = report(Run(_SECONDS), "cuda", list(CHECKS), lanes, *options)
    found["card"] = card
    if (platform := (found["host"] or {}).get("device")) != card:
        sys.exit(f"vLLM did not run on the {card}, but on: {platform}. No report was written.")

    name = re.sub(r"[^a-z0-9.]+", "-", f"{card} vllm {install.version}".lower())
    REPORTS.mkdir(exist_ok=True)
    (REPORTS / f"{name}.json").write_text(json.dumps(found, indent=2) + "\n")
    print(f"{'Passed' if found['passed'] else 'FAILED'}. Wrote docs/hardware/{name}.json.")
    print("Run `make docs` to put it in the hardware table.")
    return int(not found["passed"])


if __name__ == "__main__":
    sys.exit(main())
