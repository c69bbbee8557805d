"""Triton's interpreter spends half its time on two things that change no result."""

import dataclasses
from typing import Any


def hasten() -> None:
    from triton.runtime import interpreter

    # Outside debug mode, these checks are computed and then ignored.
    builder = interpreter.interpreter_builder
    builder.options = dataclasses.replace(builder.options, sanitize_overflow=False)

    # Before each call from a kernel, it searches the whole language for what it has yet to adapt.
    search, launch = interpreter._patch_builtin, interpreter.GridExecutor.__call__
    searched: set[int] = set()

    def search_once(namespace: Any, *args: Any) -> None:
        if id(namespace) not in searched:
            searched.add(id(namespace))
            search(namespace, *args)

    def launch_afresh(*args: Any, **kwargs: Any) -> Any:
        searched.clear()
        return launch(*args, **kwargs)

    interpreter._patch_builtin, interpreter.GridExecutor.__call__ = search_once, launch_afresh
