"""Scenarios that each run in a process of their own. They import eagle_patch late on purpose."""

import functools
import importlib
import sys
from dataclasses import replace

import wrapt


def states():
    import eagle_patch

    return {patch.name: patch.state for patch in eagle_patch.status()}


def import_targets():
    from eagle_patch.runtime.process import PATCHES, REGISTRY

    for module in {module for patch in PATCHES for module in patch.modules}:
        if REGISTRY.install.has_module(module):
            importlib.import_module(module)


def _stock():
    import eagle_patch

    eagle_patch.deactivate()
    import_targets()
    return eagle_patch


def _snapshot():
    """What stands under every hook's name, in its owner's own namespace."""
    from vllm import ModelRegistry

    from eagle_patch.runtime.process import PATCHES

    found = {"registered": set(ModelRegistry.get_supported_archs())}
    for hook in (hook for patch in PATCHES for hook in patch.hooks):
        *owners, name = hook.path.split(".")
        owner = functools.reduce(
            lambda x, n: getattr(x, n, None), owners, sys.modules.get(hook.module)
        )
        found[hook.target] = id(vars(owner).get(name)) if owner else None
    return found


def activate_late():
    _stock().activate()
    return states()


def activate_as(version):
    eagle_patch = _stock()
    from eagle_patch.runtime.process import REGISTRY

    REGISTRY.install = replace(REGISTRY.install, version=version)
    eagle_patch.activate()
    return states()


def without_each_target():
    """The patches that do not fail when one of their targets has been taken away."""
    from eagle_patch.patching.hooks import resolve
    from eagle_patch.runtime.process import PATCHES

    eagle_patch = _stock()
    applied = [name for name, state in activate_late().items() if state == "applied"]
    unmoved = []
    for patch, hook in ((p, hook) for p in PATCHES if p.name in applied for hook in p.hooks):
        eagle_patch.deactivate()
        *path, name = hook.required.partition(":")[2].split(".")
        owner = resolve(f"{hook.module}:{'.'.join(path)}")
        owners = owner.__mro__[:-1] if isinstance(owner, type) else [owner, type(owner)]
        saved = [(each, vars(each)[name]) for each in owners if name in vars(each)]
        for each, _ in saved:
            delattr(each, name)
        if not hasattr(owner, name):  # else Python or torch has one of that name
            eagle_patch.activate()
            if states()[patch.name] != "failed":
                unmoved.append((patch.name, hook.target))
            eagle_patch.deactivate()
        for each, value in saved:
            setattr(each, name, value)
    return unmoved


def cycle():
    eagle_patch = _stock()
    stock = _snapshot()
    for _ in range(2):
        eagle_patch.activate()
        once = _snapshot()
        eagle_patch.activate()
        assert _snapshot() == once != stock
        active = states()
        eagle_patch.deactivate()
        eagle_patch.deactivate()
        assert _snapshot() == stock
        assert set(states().values()) == {"inactive"}
    return active


def _undo_under(wrap):
    from eagle_patch.patching.hooks import Wrap
    from eagle_patch.runtime.process import PATCHES

    eagle_patch = _stock()
    eagle_patch.activate()
    applied = [patch for patch in PATCHES if states()[patch.name] == "applied"]
    places = {(h.module, h.path) for patch in applied for h in patch.hooks if type(h) is Wrap}
    theirs = {place: wrapt.wrap_object(*place, wrap) for place in places}
    assert all(states()[patch.name] == "applied" for patch in applied)

    eagle_patch.deactivate()
    for place, wrapper in theirs.items():
        chain = list(wrapt.wrapper_chain(wrapt.resolve_path(*place)[2]))
        assert chain[0] is wrapper
        ours = [link for link in chain[1:] if isinstance(link, wrapt.FunctionWrapper)]
        assert not any(link._self_enabled() for link in ours)
    return len(theirs)


def undo_under_wrapt():
    return _undo_under(lambda f: wrapt.FunctionWrapper(f, lambda g, _, a, k: g(*a, **k)))


def undo_under_closure():
    return _undo_under(lambda f: functools.wraps(f)(lambda *a, **k: f(*a, **k)))


def supports_eagle3():
    _stock().activate()
    from vllm import ModelRegistry
    from vllm.model_executor.models import interfaces

    from eagle_patch.targets.families import DEEPSEEK, QWEN2, QWEN2_MOE

    names = [name for family in (DEEPSEEK, QWEN2, QWEN2_MOE) for name in family.architectures]
    classes = [ModelRegistry.models[n].load_model_cls() for n in names if n in ModelRegistry.models]
    # 0.10.0 has no protocol, and just calls the method.
    check = getattr(interfaces, "supports_eagle3", lambda cls: cls.set_aux_hidden_state_layers)
    return [bool(check(cls)) for cls in classes]
