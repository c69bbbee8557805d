"""A one-node Ray cluster on loopback, whose environment knows nothing of eagle-patch."""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager


@contextmanager
def running(folder, on_start=""):
    """Yields a driver's settings. Each of the cluster's processes runs ``on_start`` first."""
    (folder / "sitecustomize.py").write_text(on_start)
    env = {key: value for key, value in os.environ.items() if key != "EAGLE_PATCH"}
    env |= {"PYTHONPATH": str(folder), "VLLM_PLUGINS": "eagle_patch_reference"}
    # pytest's folders are too long for the sockets that Ray keeps here.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as state:
        command = [sys.executable, __file__, state]
        head = subprocess.Popen(
            command, env=env, stdout=subprocess.PIPE, text=True, start_new_session=True
        )
        try:
            address = head.stdout.readline().strip()
            assert address.startswith("127.0.0.1:")
            yield {"RAY_ADDRESS": address}
        finally:
            os.killpg(head.pid, signal.SIGKILL)
            head.wait()


if __name__ == "__main__":
    import ray
    from ray._private.node import Node

    # Even with no dashboard and no statistics, this server asks clouds' metadata addresses.
    Node.start_api_server = lambda *args, **kwargs: None
    context = ray.init(
        num_cpus=1,
        num_gpus=0,
        resources={"NPU": 2},
        include_dashboard=False,
        object_store_memory=200 << 20,
        _temp_dir=sys.argv[1],
    )
    print(context.address_info["gcs_address"], flush=True)
    signal.pause()
