"""Scenarios that each run in a process of their own. They import eagle_patch late on purpose."""

import functools
import importlib
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import wrapt


def states():
    import eagle_patch

    return {patch.name: patch.state for patch in eagle_patch.status()}


def _hooks(names=None):
    """Those that this release is to get, each with its patch."""
    from eagle_patch.core import gate
    from eagle_patch.runtime.process import PATCHES, REGISTRY

    patches = (patch for patch in PATCHES if names is None or patch.name in names)
    return [(x, hook) for x in patches for hook in gate.decide(x, REGISTRY.install).hooks]


def import_targets():
    for _, hook in _hooks():
        importlib.import_module(hook.module)


def _stock():
    import eagle_patch

    eagle_patch.deactivate()
    import_targets()
    return eagle_patch


def _snapshot():
    """What stands under every hook's name, in its owner's own namespace."""
    from vllm import ModelRegistry

    from eagle_patch.core.wrapping import definer_of

    found = {"registered": set(ModelRegistry.get_supported_archs())}
    for _, hook in _hooks():
        *owners, name = hook.path.split(".")
        owner = functools.reduce(getattr, owners, sys.modules[hook.module])
        found[hook.where] = id(vars(definer_of(owner, name)).get(name))
    return found


def run_without(name, function, args):
    """As if that patch did not exist."""
    import eagle_patch
    from eagle_patch.runtime.process import REGISTRY

    eagle_patch.deactivate()
    assert name in {patch.name for patch in REGISTRY.patches}
    REGISTRY.patches = tuple(patch for patch in REGISTRY.patches if patch.name != name)
    eagle_patch.activate()
    return function(*args)


def run_without_adapter(function, args):
    """As with a version of the vendor's package that has none."""
    import eagle_patch
    from eagle_patch.runtime.process import PATCHES, REGISTRY

    eagle_patch.deactivate()
    REGISTRY.patches = PATCHES
    REGISTRY.install = replace(REGISTRY.install, plugin="", bypassed=())
    eagle_patch.activate()
    return function(*args)


def launch_without(name, pair, prepare=None, **options):
    from eagle_patch_reference import engine
    from eagle_patch_reference.process import in_child

    work = engine.arguments(pair, **options), pair.prompts, len(pair.completions[0]), 1, prepare
    return in_child(run_without, name, engine.generate, work, env={"EAGLE_PATCH": "1"})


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
    """The patches that do not fail when something that they attach to has been taken away."""
    from eagle_patch.core.hooks import resolve

    eagle_patch = _stock()
    applied = [name for name, state in activate_late().items() if state == "applied"]
    unmoved = []
    for patch, hook in _hooks(applied):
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
                unmoved.append((patch.name, hook.where))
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


def _wrapped_places():
    from eagle_patch.core.hooks import Wrap
    from eagle_patch.core.seam import Subscription

    hooks = _hooks([name for name, state in states().items() if state == "applied"])
    return {(hook.module, hook.path) for _, hook in hooks if type(hook) in (Wrap, Subscription)}


def _ours(place):
    from eagle_patch.core.wrapping import chain

    links = chain(wrapt.resolve_path(*place)[2])
    return [x for x in links if "proxy.<locals>" in repr(getattr(x, "_self_wrapper", None))]


def wrappers_by_function():
    _stock().activate()
    return {":".join(place): len(_ours(place)) for place in _wrapped_places()}


def _undo_under(wrap):
    eagle_patch = _stock()
    eagle_patch.activate()
    before, places = states(), _wrapped_places()
    theirs = {place: wrapt.wrap_object(*place, wrap) for place in places}
    assert states() == before

    eagle_patch.deactivate()
    for place, wrapper in theirs.items():
        assert wrapt.resolve_path(*place)[2] is wrapper
        assert [link._self_enabled() for link in _ours(place)] == [False]
    return len(theirs)


def undo_after_races():
    """Threads switch it on and off at once. The last word is "off"."""
    eagle_patch = _stock()
    stock = _snapshot()
    sys.setswitchinterval(1e-5)
    actions = eagle_patch.activate, eagle_patch.status, eagle_patch.deactivate
    with ThreadPoolExecutor(len(actions)) as pool:
        for _ in range(5):
            for future in [pool.submit(action) for action in actions]:
                future.result()
            eagle_patch.deactivate()
            assert _snapshot() == stock
    return set(states().values())


def undo_after_reloading_the_package():
    eagle_patch = _stock()
    stock = _snapshot()
    for name in ("eagle_patch", "eagle_patch.runtime.process"):
        eagle_patch.activate()
        importlib.reload(sys.modules[name])
        eagle_patch.deactivate()
        assert _snapshot() == stock
    return set(states().values())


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
