"""Runs an existing test as if one patch did not exist."""

import sys

from eagle_patch_reference.process import in_child
from support import lifecycle

_USERS = "engine.", "lifecycle.", "ops.", "support.", "eagle_patch_reference.engine"


def switch_off_in_children(name, monkeypatch):
    """In the launches of every test module that has been imported."""

    def without(function, *args, env, **options):
        if env.get("EAGLE_PATCH") == "0":
            return in_child(function, *args, env=env, **options)
        work = name, function, args
        return in_child(lifecycle.run_without, *work, env=env, **options | {"timeout": 120})

    for key, module in list(sys.modules.items()):
        is_user = key.startswith(_USERS) and key != __name__
        if is_user and getattr(module, "in_child", None) is in_child:
            monkeypatch.setattr(module, "in_child", without)
