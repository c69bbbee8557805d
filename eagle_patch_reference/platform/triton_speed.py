"""Triton's interpreter spends most of its time on work that changes no result."""

import dataclasses
import functools
from typing import Any

import numpy as np

#: Of Philox 4x32, from Salmon and others, "Parallel random numbers: as easy as 1, 2, 3" (2011).
_MULTIPLIERS, _KEY_STEPS = (0xD2511F53, 0xCD9E8D57), (0x9E3779B9, 0xBB67AE85)
_WORD = 2**32


def hasten() -> None:
    from triton.language import random, semantic
    from triton.runtime import interpreter

    # Outside debug mode, these checks are computed and then ignored.
    builder = interpreter.interpreter_builder
    builder.options = dataclasses.replace(builder.options, sanitize_overflow=False)

    rules = getattr(semantic, "TritonSemantic", semantic)
    rules.computation_type_impl = functools.cache(rules.computation_type_impl)
    random.philox_impl = functools.partial(philox, random.philox_impl)
    _search_once_in_a_launch(interpreter)


def philox(interpreted: Any, *arguments: Any) -> Any:
    """The same bits as ``interpreted`` gives, without its type checks for each operation."""
    from triton import language
    from triton.runtime.interpreter import TensorHandle

    *given, rounds = arguments
    if given[0].dtype != language.uint32:
        return interpreted(*arguments)
    *words, key, other_key = np.broadcast_arrays(*(x.handle.data.astype("uint64") for x in given))
    for _ in range(getattr(rounds, "value", rounds)):
        high, low = divmod(words[0] * _MULTIPLIERS[0], _WORD)
        other_high, other_low = divmod(words[2] * _MULTIPLIERS[1], _WORD)
        words = [other_high ^ words[1] ^ key, other_low, high ^ words[3] ^ other_key, low]
        key, other_key = (key + _KEY_STEPS[0]) % _WORD, (other_key + _KEY_STEPS[1]) % _WORD
    widest = max(given, key=lambda x: (x.handle.data.size, len(x.shape))).type
    handles = (TensorHandle(x.astype("uint32"), language.uint32) for x in words)
    return tuple(language.tensor(handle, widest) for handle in handles)


def _search_once_in_a_launch(interpreter: Any) -> None:
    """Before each call from a kernel, it searches the whole language for what it has to adapt."""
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
