"""The patch core, on a small module of the test's own. No patch is proved here."""

import functools
import importlib
import itertools
import sys

import pytest
import wrapt

from eagle_patch.patching.hooks import Hook, Provide, Wrap
from eagle_patch.patching.install import Install
from eagle_patch.patching.patch import Patch
from eagle_patch.patching.registry import Registry

SOURCE = """
def double(x):
    return 2 * x

class Base:
    def name(self):
        return "base"

class Child(Base):
    pass
"""
serial = itertools.count()


@pytest.fixture
def module(tmp_path, monkeypatch):
    name = f"subject_{next(serial)}"
    (tmp_path / f"{name}.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    yield name
    sys.modules.pop(name, None)


def add_one(wrapped, instance, args, kwargs):
    return wrapped(*args, **kwargs) + 1


def activated(*hooks, version="0.13.0", root=sys.prefix, **record):
    patch = Patch(name="p", gives="", hooks=hooks, needed_by=bool, **record)
    registry = Registry([patch], Install(root, version))
    registry.activate()
    return registry


def verdict(registry):
    (status,) = registry.status()
    return status.state, status.reason


def test_waits_for_its_module_and_applies_once(module):
    registry = activated(Wrap(f"{module}:double", add_one))
    assert verdict(registry) == ("waiting", f"for {module}")
    subject = importlib.import_module(module)
    registry.activate()
    assert subject.double(2) == 5
    assert verdict(registry)[0] == "applied"


def test_applies_to_a_module_that_is_loaded_and_undoes_exactly(module):
    subject = importlib.import_module(module)
    original = subject.double
    hooks = (
        Wrap(f"{module}:double", add_one),
        Wrap(f"{module}:Child.name", lambda *_: "patched"),
        Provide(f"{module}:Child.extra", 1),
        Provide(f"{module}:Base.name", "must not replace"),
    )
    registry = activated(*hooks)
    for _ in range(2):
        assert (subject.Child().name(), subject.Base().name()) == ("patched", "base")
        assert subject.Child.extra == 1
        registry.deactivate()
        registry.deactivate()
        assert subject.double is original
        assert not {"name", "extra"} & vars(subject.Child).keys()
        registry.activate()


def test_an_import_after_deactivation_is_left_alone(module):
    activated(Wrap(f"{module}:double", add_one)).deactivate()
    assert importlib.import_module(module).double(2) == 4


def test_activation_in_the_middle_of_the_modules_import(module, tmp_path, monkeypatch):
    (tmp_path / f"{module}.py").write_text("import builtins; builtins.midway()\n" + SOURCE)
    made = []

    def midway():
        made.append(activated(Wrap(f"{module}:double", add_one)))

    monkeypatch.setattr("builtins.midway", midway, raising=False)
    subject = importlib.import_module(module)
    made[0].activate()  # as on the next import of a vLLM module
    assert subject.double(2) == 5


class Exploding(Hook):
    def attach(self):
        raise OSError("boom")


@pytest.mark.parametrize(
    ("second", "reason"),
    [
        (lambda m: Wrap(f"{m}:gone", add_one), ":gone is missing"),
        (lambda m: Hook(f"{m}:double", parameters=("y",)), ":double takes no y"),
        (lambda m: Exploding(f"{m}:double"), "boom"),
    ],
)
def test_all_or_nothing(module, second, reason):
    registry = activated(Wrap(f"{module}:double", add_one), second(module))
    assert importlib.import_module(module).double(2) == 4
    assert verdict(registry)[0] == "failed"
    assert reason in verdict(registry)[1]
    assert len(registry.failures(registry.candidates(True))) == 1
    assert not registry.failures(registry.candidates(False))


@pytest.mark.parametrize("kind", ["wrapt", "closure"])
def test_undo_leaves_another_partys_wrapper(module, kind):
    subject = importlib.import_module(module)
    registry = activated(Wrap(f"{module}:double", add_one))
    if kind == "wrapt":
        wrapt.wrap_function_wrapper(subject, "double", lambda f, _, a, k: 100 * f(*a, **k))
    else:
        inner = subject.double
        subject.double = functools.wraps(inner)(lambda x: 100 * inner(x))
    assert (subject.double(2), verdict(registry)[0]) == (500, "applied")
    registry.deactivate()
    assert subject.double(2) == 400
    registry.activate()
    assert subject.double(2) == 401


def test_a_replaced_target_is_wrapped_again(module):
    subject = importlib.import_module(module)
    registry = activated(Wrap(f"{module}:double", add_one))
    subject.double = lambda x: 10 * x
    assert verdict(registry)[0] == "applied"
    assert subject.double(2) == 21


@pytest.mark.parametrize(
    ("version", "has_gap", "state"),
    [
        ("0.10.2", True, "not needed"),
        ("0.11.0", True, "applied"),
        ("0.11.0+cpu", True, "applied"),
        ("0.13.0.post2", True, "applied"),
        ("0.13.0+vendor", False, "native"),
        ("0.14.0", True, "native"),
        ("0.14.0+empty", True, "native"),
        ("9.0.0", True, "native"),
        # Between releases, and without a usable version, the code decides.
        ("0.14.0rc1", True, "applied"),
        ("0.14.0rc1", False, "native"),
        ("0.14.0.dev12+g1234567", True, "applied"),
        ("0.1.dev9000+g1234567", True, "applied"),
        ("0.1.dev9000+g1234567", False, "native"),
        ("dev", True, "applied"),
        ("", True, "applied"),
    ],
)
def test_version_gate(module, version, has_gap, state):
    subject = importlib.import_module(module)
    record = {"since": "0.11.0", "until": "0.14.0", "has_gap": lambda: has_gap}
    registry = activated(Wrap(f"{module}:double", add_one), version=version, **record)
    assert verdict(registry)[0] == state
    assert subject.double(2) == (5 if state == "applied" else 4)


def test_without_vllm(module):
    registry = activated(Wrap(f"{module}:double", add_one), root=None)
    assert verdict(registry) == ("not needed", "vLLM is not installed")


def test_traced_code_cannot_be_given_a_proxy():
    with pytest.raises(TypeError, match="may be compiled"):
        Wrap("models:Model.forward", add_one)
