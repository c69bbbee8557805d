"""`vllm serve` on loopback, on the reference platform unless told otherwise."""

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

from eagle_patch_reference import ENVIRONMENT, LOCAL_ONLY

_START_TIMEOUT = 600
_NO_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Exited(Exception):
    """The server did not come up. The argument is its log."""


class Server:
    def __init__(self, port: int, pid: int) -> None:
        self.url, self.pid = f"http://127.0.0.1:{port}", pid

    def get(self, path: str) -> str:
        with _NO_PROXY.open(self.url + path, timeout=60) as response:
            return str(response.read().decode())

    def post(self, path: str, body: Mapping[str, Any]) -> Any:
        with self.open(path, body) as response:
            return json.load(response)

    def open(self, path: str, body: Mapping[str, Any]) -> Any:
        """The response to a POST, unread."""
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(self.url + path, json.dumps(body).encode(), headers)
        return _NO_PROXY.open(request, timeout=600)

    def metrics(self, *names: str) -> list[float]:
        text = self.get("/metrics")
        return [sum(map(float, re.findall(rf"(?m)^vllm:{x}{{.*}} (\S+)", text))) for x in names]

    def counts(self) -> tuple[int, int]:
        """Drafts made and tokens accepted so far."""
        names = "spec_decode_num_drafts_total", "spec_decode_num_accepted_tokens_total"
        drafts, accepted = map(int, self.metrics(*names))
        return drafts, accepted


@contextmanager
def serve(
    arguments: list[str], env: Mapping[str, str], log: Path, *, on_reference: bool = True
) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    vllm = str(Path(sys.executable).with_name("vllm"))
    command = [vllm, "serve", *arguments, "--host", "127.0.0.1", "--port", str(port)]
    with log.open("w") as file:
        process = subprocess.Popen(
            command,
            env={**os.environ, **(ENVIRONMENT if on_reference else LOCAL_ONLY), **env},
            stdout=file,
            stderr=file,
            start_new_session=True,
        )
    try:
        server, deadline = Server(port, process.pid), time.monotonic() + _START_TIMEOUT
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
