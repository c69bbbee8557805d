"""The patch core, on a small module of the test's own. No patch is proved here."""

import functools
import importlib
import itertools
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import wrapt

import _eagle_patch_boot
from eagle_patch.core.hooks import Hook, OnInstance, Provide, Wrap
from eagle_patch.core.install import Install
from eagle_patch.core.patch import Gap, Harm, Patch, Variant
from eagle_patch.core.registry import Registry
from eagle_patch.core.seam import Event, Seam
from eagle_patch.core.signs import Contains
from eagle_patch.core.sources import Sources
from eagle_patch.core.wrapping import chain

SOURCE = """
def double(x):
    return 2 * x

class Base:
    @classmethod
    def size(cls):
        return 1

    @staticmethod
    def count():
        return 1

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
    monkeypatch.setattr(_eagle_patch_boot.WATCHER, "registry", None)
    monkeypatch.setattr(sys, "meta_path", [_eagle_patch_boot.WATCHER, *sys.meta_path])
    yield name
    sys.modules.pop(name, None)


def add_one(call):
    return call.proceed() + 1


def record(*hooks, name="p", **fields):
    return Patch(name=name, gives="", without_it=Harm.CRASH, hooks=hooks, **fields)


def registry_of(*patches, version="0.13.0", root=Path(sys.prefix), code=""):
    install = Install(root, version, Sources({"vllm/__init__.py": code.encode()}))
    registry = _eagle_patch_boot.WATCHER.registry = Registry(patches, install)
    registry.activate()
    return registry


def activated(*hooks, **install):
    return registry_of(record(*hooks), **install)


def verdict(registry):
    (status,) = registry.status()
    return status.state, status.reason


def test_waits_for_its_module_and_applies_once(module):
    registry = activated(Wrap(f"{module}:double", add_one))
    assert verdict(registry) == ("waiting", f"not imported yet: {module}")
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
    assert made[0].half_loaded == {module}
    made[0].refresh()  # as after the next import of a vLLM module
    assert subject.double(2) == 5


class Exploding(Hook):
    def attach(self, owner):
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
    assert reason in registry.failures()[registry.patches[0]]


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


def test_a_reloaded_module_is_patched_again_and_both_copies_are_undone(module):
    subject = importlib.import_module(module)
    registry = activated(Wrap(f"{module}:Base.name", lambda call: "patched"))
    old = subject.Base
    importlib.reload(subject)
    assert (old().name(), subject.Base().name()) == ("base", "patched")
    registry.deactivate()
    assert len(list(chain(vars(old)["name"]))) == len(list(chain(vars(subject.Base)["name"]))) == 1


def test_a_seam_has_one_wrapper_and_runs_steps_in_the_catalogues_order(module, tmp_path):
    late = f"{module}_late"
    (tmp_path / f"{late}.py").write_text("x = 1")
    subject = importlib.import_module(module)
    event = Event(Seam(Wrap(f"{module}:double", lambda call: event.steps(call["x"]))))
    first = replace(event.on("first"), where=f"{late}:x")  # so that it is attached last
    registry = registry_of(record(first, name="a"), record(event.on("second"), name="b"))
    assert subject.double("ab") == ["second"]
    importlib.import_module(late)
    assert (subject.double("ab"), subject.double("a")) == (["first", "second"], ["first"])
    assert len(list(chain(subject.double))) == 2
    registry.deactivate()
    assert subject.double(2) == 4


def test_a_swap_is_on_one_instance_and_for_its_block(module):
    cls = importlib.import_module(module).Base
    one, other, name = cls(), cls(), OnInstance(f"{module}:Base.name")
    with pytest.raises(OSError), name.wrapped(one, lambda call: call.proceed().upper()):
        assert (one.name(), other.name()) == ("BASE", "base")
        raise OSError
    assert vars(one) == {}


@pytest.mark.parametrize("place", ["instance", "subclass"])
def test_arguments_keep_their_names_behind_a_wrapper_that_has_none(place):
    """As vLLM 0.36 has around a model's ``load_weights``."""

    class Model:
        def load(self, weights):
            return weights

    class Vendors(Model):
        def load(self, *args, **kwargs):
            return super().load(*args, **kwargs)

    def double(call):
        call["weights"] *= 2
        return call.proceed()

    model = Vendors() if place == "subclass" else Model()
    if place == "instance":
        model.load = lambda *args, **kwargs: Model.load(model, *args, **kwargs)
    for _ in range(2):
        OnInstance("subject:Model.load").wrap(model, double)
    assert (model.load(1), model.load(weights=3)) == (4, 12)


PROBLEM, FIX = "total = a", "total = a - b"


@pytest.mark.parametrize(
    ("version", "code", "state"),
    [
        ("0.10.2", PROBLEM, "not needed"),
        ("0.11.0", PROBLEM, "applied"),
        ("0.11.0+cpu", PROBLEM, "applied"),
        ("0.13.0.post2", PROBLEM, "applied"),
        ("0.13.0+vendor", FIX, "native"),
        ("0.13.0+vendor", f"{PROBLEM}  # {FIX}\n'{FIX}'", "applied"),
        ("0.13.0+vendor", "total = (\n a\n   - b)", "native"),
        ("0.13.0+vendor", f"total = c  # {PROBLEM}", "failed"),
        ("0.14.0", PROBLEM, "native"),
        ("0.14.0+empty", PROBLEM, "native"),
        ("9.0.0", PROBLEM, "native"),
        # Between releases, and without a usable version, the code decides.
        ("0.14.0rc1", PROBLEM, "applied"),
        ("0.14.0rc1", FIX, "native"),
        ("0.14.0.dev12+g1234567", PROBLEM, "applied"),
        ("0.1.dev9000+g1234567", PROBLEM, "applied"),
        ("0.1.dev9000+g1234567", FIX, "native"),
        ("0.1.dev9000+g1234567", "", "failed"),
        ("dev", PROBLEM, "applied"),
        ("", PROBLEM, "applied"),
    ],
)
def test_version_and_code_gate(module, version, code, state):
    subject = importlib.import_module(module)
    gap = Gap(">=0.11.0,<0.14.0", Contains("vllm", PROBLEM), Contains("vllm", "total = a - ..."))
    patch = record(Wrap(f"{module}:double", add_one), gap=gap)
    assert verdict(registry_of(patch, version=version, code=code))[0] == state
    assert subject.double(2) == (5 if state == "applied" else 4)


@pytest.mark.parametrize("version", ["0.13.0", "0.13.0+company", "0.13.0.post1", "0.1.dev1"])
def test_code_that_has_changed_is_not_corrected_again(module, version):
    subject = importlib.import_module(module)
    patch = record(Wrap(f"{module}:double", add_one), gap=Gap("<0.14.0", Contains("vllm", PROBLEM)))
    assert verdict(registry_of(patch, version=version, code=FIX))[0] in ("native", "not needed")
    assert subject.double(2) == 4


@pytest.mark.parametrize(("code", "result"), [("old", 5), ("new", 8)])
def test_the_code_chooses_the_variant(module, code, result):
    subject, where = importlib.import_module(module), f"{module}:double"
    old = Variant(Gap("<0.14.0", Contains("vllm", "old")), Wrap(where, add_one))
    new = Variant(Gap(">=0.14.0", Contains("vllm", "new")), Wrap(where, lambda x: 2 * x.proceed()))
    assert verdict(registry_of(record(old, new), version="0.14.0rc1", code=code))[0] == "applied"
    assert subject.double(2) == result


def test_a_later_module_that_does_not_fit_undoes_the_rest(module, tmp_path):
    (tmp_path / f"{module}_late.py").write_text("")
    subject = importlib.import_module(module)
    registry = activated(Wrap(f"{module}:double", add_one), Hook(f"{module}_late:gone"))
    assert (subject.double(2), verdict(registry)[0]) == (5, "waiting")
    importlib.import_module(f"{module}_late")
    assert (subject.double(2), verdict(registry)[0]) == (4, "failed")


def test_a_wrapper_hides_no_override_from_another_base(module):
    subject = importlib.import_module(module)
    activated(Wrap(f"{module}:Child.name", lambda call: f"patched {call.proceed()}"))

    class Vendors(subject.Base):
        def name(self, greeting):
            return f"{greeting} {super().name()}"

    class Both(subject.Child, Vendors):
        pass

    assert (Both().name("hello"), Vendors().name("hello")) == ("hello patched base", "hello base")


def test_an_inherited_class_method_is_wrapped_for_the_named_class_alone(module):
    subject = importlib.import_module(module)
    activated(Wrap(f"{module}:Child.size", add_one))
    assert (subject.Child.size(), subject.Child().size(), subject.Base.size()) == (2, 2, 1)


def test_an_inherited_static_method_is_wrapped(module):
    subject = importlib.import_module(module)
    activated(Wrap(f"{module}:Child.count", add_one))
    assert (subject.Child.count(), subject.Child().count()) == (2, 2)


def test_without_vllm(module):
    registry = activated(Wrap(f"{module}:double", add_one), root=None)
    assert verdict(registry) == ("not needed", "vLLM is not installed")


def test_traced_code_cannot_be_given_a_proxy():
    with pytest.raises(TypeError, match="may be compiled"):
        Wrap("models:Model.forward", add_one)
