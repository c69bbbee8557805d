"""A user's script that imports eagle_patch only under its main guard."""

import importlib
import json
import os
import sys

if __name__ == "__main__":
    import eagle_patch  # noqa: F401

    importlib.import_module("vllm")
    from eagle_patch_reference.engine import generate
    from support import vendors

    options, prompts, new_tokens, worker_setting, *plugins = json.loads(sys.argv[1])
    if worker_setting is None:  # as for workers that do not inherit the environment
        del os.environ["EAGLE_PATCH"]
    else:
        os.environ["EAGLE_PATCH"] = worker_setting
    for name in plugins:
        getattr(vendors, name)()
    result = generate(options, prompts, new_tokens)
    print("\nRESULT", json.dumps([result.completions, result.counts]))
