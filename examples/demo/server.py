"""`vllm serve` on loopback, on the reference platform."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from eagle_patch_reference import ENVIRONMENT

_START_TIMEOUT = 600
_NO_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Exited(Exception):
    """The server did not come up. The argument is its log."""


class Server:
    def __init__(self, port: int) -> None:
        self.url = f"http://127.0.0.1:{port}"

    def get(self, path: str) -> str:
        with _NO_PROXY.open(self.url + path, timeout=60) as response:
            return str(response.read().decode())

    def post(self, path: str, body: Mapping[str, Any]) -> Any:
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(self.url + path, json.dumps(body).encode(), headers)
        with _NO_PROXY.open(request, timeout=600) as response:
            return json.load(response)

    def counts(self) -> tuple[int, int]:
        """Drafts made and tokens accepted so far."""
        metrics = self.get("/metrics")
        drafts, accepted = (
            int(
                sum(
                    map(
                        float,
                        re.findall(rf"^vllm:spec_decode_num_{name}_total\S* (\S+)", metrics, re.M),
                    )
                )
            )
            for name in ("drafts", "accepted_tokens")
        )
        return drafts, accepted


@contextmanager
def serve(arguments: list[str], env: Mapping[str, str], log: Path) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    vllm = str(Path(sys.executable).with_name("vllm"))
    command = [vllm, "serve", *arguments, "--host", "127.0.0.1", "--port", str(port)]
    with log.open("w") as file:
        process = subprocess.Popen(
            command,
            env={**os.environ, **ENVIRONMENT, **env},
            stdout=file,
            stderr=file,
            start_new_session=True,
        )
    try:
        server, deadline = Server(port), time.monotonic() + _START_TIMEOUT
        while not _is_up(server):
            if process.poll() is not None or time.monotonic() > deadline:
                raise Exited(log.read_text())
            time.sleep(0.5)
        yield server
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _is_up(server: Server) -> bool:
    try:
        server.get("/health")
    except OSError:
        return False
    return True
