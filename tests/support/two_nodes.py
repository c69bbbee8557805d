"""`vllm serve --nnodes 2` in two network namespaces, which are joined to each other and no more."""

import json
import os
import shlex
import subprocess
import sys
import threading
from pathlib import Path

from eagle_patch_reference.server import Exited, serve
from support import interpreter

#: The processes of a namespace of process ids all end with its first.
UNSHARE = "unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--fork", "--kill-child"
ADDRESSES = "192.0.2.1", "192.0.2.2"


def can_make_them():
    script = shlex.join([*UNSHARE, "ip", "link", "add", "type", "veth"])
    return subprocess.run(script, shell=True, capture_output=True).returncode == 0


def complete(command, request, variables, folder):
    """The texts and the counts of drafts, or None if a node ended. Also each node's log."""
    work = json.dumps([command, request, variables, str(folder)])
    process = interpreter.run(*UNSHARE[1:], sys.executable, "-m", __name__, work, python=UNSHARE[0])
    return interpreter.reported(process), [(folder / f"{x}.log").read_text() for x in (0, 1)]


def _join_another_namespace():
    """The command that enters it. It has shared memory of its own, as another machine would."""
    script = "mount -t tmpfs none /dev/shm && echo && exec sleep infinity"
    command = "unshare", "--net", "--mount", "sh", "-c", script
    holder = subprocess.Popen(command, stdout=subprocess.PIPE)
    assert holder.stdout.readline()
    enter = "nsenter", f"--target={holder.pid}", "--net", "--mount"
    veth = f"ip link add wire type veth peer name wire netns {holder.pid}"
    subprocess.run(veth.split(), check=True)
    for prefix, address in zip(((), enter), ADDRESSES, strict=True):
        script = f"ip address add {address}/24 dev wire && ip link set wire up && ip link set lo up"
        subprocess.run([*prefix, "sh", "-c", script], check=True)
    return enter


def _end_with(node):
    """Node 0 would wait for it for half an hour."""
    node.wait()
    print("\nRESULT null", flush=True)
    os._exit(0)


def _run(command, request, variables, folder):
    command += ["--nnodes=2", f"--master-addr={ADDRESSES[0]}"]
    first, second = (
        own | {"VLLM_HOST_IP": address, "GLOO_SOCKET_IFNAME": "wire"}
        for own, address in zip(variables, ADDRESSES, strict=True)
    )
    vllm = Path(sys.executable).with_name("vllm")
    headless = *_join_another_namespace(), vllm, "serve", *command, "--headless", "--node-rank=1"
    with Path(folder, "1.log").open("w") as log:
        node = subprocess.Popen(headless, env=os.environ | second, stdout=log, stderr=log)
    threading.Thread(target=_end_with, args=(node,), daemon=True).start()
    try:
        with serve(command, first, Path(folder, "0.log")) as server:
            choices = server.post("/v1/completions", request)["choices"]
            return [choice["text"] for choice in choices], server.counts()
    except Exited:
        return None


if __name__ == "__main__":
    print("\nRESULT", json.dumps(_run(*json.loads(sys.argv[1]))))
