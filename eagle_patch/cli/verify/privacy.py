"""Keeps what identifies a machine or its user out of a report that is to be published."""

import getpass
import os
import re
import socket
import sysconfig
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import _eagle_patch_boot
import eagle_patch
import eagle_patch_reference
from eagle_patch.core import Install

HIDDEN = "<hidden>"

#: The only variables and options whose values are shown. Any option may also show a number.
_PUBLIC = re.compile(
    r"""EAGLE_PATCH(_(DRAFT_LENGTH|LOOKUP|AUX_LAYERS|TARGET|ROTARY|NORM_OUTPUT|REFERENCE(_GPU)?))?
    | VLLM_(USE_V1|USE_V2_MODEL_RUNNER|ATTENTION_BACKEND|FLASH_ATTN_VERSION|MLA_DISABLE
        |USE_FLASHINFER_SAMPLER|ENABLE_V1_MULTIPROCESSING|WORKER_MULTIPROC_METHOD|BATCH_INVARIANT
        |DISABLE_COMPILE_CACHE|USE_AOT_COMPILE|PP_LAYER_PARTITION|CPU_KVCACHE_SPACE
        |CPU_OMP_THREADS_BIND|TARGET_DEVICE|LOGGING_LEVEL|ROCM_USE_AITER)
    | --(dtype|kv-cache-dtype|quantization|load-format|attention-backend
        |distributed-executor-backend|compilation-config(\..*)?) | -(q|cc|O)(\..*)?""",
    re.VERBOSE,
)
#: Kubernetes names variables after each of the cluster's services, so those are left out.
_REPORTED = re.compile(r"(VLLM_|EAGLE_PATCH)(?!(.*_)?(PORT|SERVICE)(_|$))")
#: A word of a name whose value is private, however short it is.
_SENSITIVE = (
    r"(?:token|key|secret|pass(?:word|wd)?|credentials?|auth(?:orization)?|cookie"
    r"|user(?:name)?|host(?:name)?|addr(?:ess)?|ip|port|endpoint|url|proxy|dir|path)"
)
_IS_SENSITIVE = re.compile(rf"(?i)(?<![a-z]){_SENSITIVE}(?![a-z])").search
_IS_NUMBER = re.compile(r"-?\d+(\.\d+)?[kKmMgG]?").fullmatch
#: Any shorter value is more likely to be one of the log's own words.
_SHORTEST, _SHORTEST_SENSITIVE = 8, 3
_COMMON = {"root", "user", "vllm", "ray", "torch", "python", "auto", "true", "false", "none", "off"}

_START = r"(?:(?<!\w)|(?<=\\[nt])|(?<=-[IL]))"  # also after an escape, and in a compiler's flag
_REST = r"""[^\s'"`,;)\]}]*"""
_DOMAINS = "com|net|org|edu|gov|io|ai|dev|cloud|cn|de|uk|local|internal|svc|lan|corp|invalid"
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_ADDRESSES = (
    r"\b[a-z][a-z\d+]*://[^\s'\"`]*",
    r"(?<![\w.+-])[\w.+-]+(?::[^\s@]+)?@\w[\w.-]*",
    # IPv6 and MAC addresses, and not times or C++ names.
    r"(?<!\w)(?=[\da-f:]*::[\da-f]|[\da-f:]+::|(?:[\da-f]+:){5})"
    r"(?:[\da-f]{0,4}:){2,}[\da-f.]*(?:%\w+)?(?![\w:])",
    r"(?<![\d.])[1-9]\d{0,2}(?:\.\d{1,3}){3}(?::\d+)?",  # 0.10.1.1 is a release
    rf"(?<![\w.-])(?:[a-z\d-]+\.)+(?:{_DOMAINS})(?::\d+)?(?![\w(-]|\.\w)",
    # A host and its port, and not a source file and its line.
    r"(?<![\w.-])(?![\w.-]*\.(?:py|c|cc|cpp|cu|cuh|h|hpp|rs):)[a-z][a-z\d.-]*:\d{2,5}\b",
)
_PATHS = (
    r"""(?<=['"])~?/\w[^'"\n]*(?=['"])""",
    rf"{_START}(?:(?:~\w*|\.\.?)?/+(?=[\w.])|[a-z]:\\(?![nt]\b)){_REST}",
)
_CREDENTIALS = (
    r"\b(?:bearer|basic) [\w.~+/=-]{8,}",
    r"\b(?:hf_[a-z\d]{20}|sk-[\w-]{16}|(?-i:A[KS]IA[A-Z\d]{16}|eyJ[\w-]{8}))[\w.-]*",
    r"(?<![a-z\d])(?=(?:[a-z]*\d){3})[a-z\d]{24,}",
)
#: Only its group, the value, is private.
_ASSIGNED = (
    rf"""(?<![a-z])(?:api)?{_SENSITIVE}(?:['"]: ?|=|: (?=\S+$))(?!None\b|True\b|False\b|''|"")"""
    r"""('[^'\n]*'|"[^"\n]*"|\[[^]\n]*]|[^\s,)}]+)"""
)


class Censor:
    """Make it before anything changes the environment."""

    def __init__(self, engine_options: Sequence[str] = ()) -> None:
        # Importing the package has set this one.
        given = os.environ | {_eagle_patch_boot.VARIABLE: _eagle_patch_boot.INHERITED or ""}
        options = list(_split(engine_options))
        named = [*given.items(), *((name, value) for name, _, value in options)]
        words = {x for name, value in named for x in _private_words(name, value)} | _own_names()
        known = _any_of({word for word in words if word.lower() not in _COMMON})
        shapes = known, *_ADDRESSES, *_PATHS, *_CREDENTIALS, _ASSIGNED
        self._private = [re.compile(shape, re.IGNORECASE | re.MULTILINE) for shape in shapes]
        self._code_folders = _code_folders()
        self.variables = {
            name: self._value(name, value)
            for name, value in sorted(given.items())
            if value and _REPORTED.match(name)
        }
        self.engine_options = tuple(
            before + (value and self._value(name, value)) for name, before, value in options
        )

    def clean(self, text: str) -> str:
        """A traceback keeps each file's place within its package."""
        text = _COLOUR.sub("", text)
        for folder, name in self._code_folders.items():
            text = re.sub(rf"{_START}{re.escape(folder)}/", name, text)
        # All are found before any is replaced, since they overlap.
        spans = (x.span(x.lastindex or 0) for shape in self._private for x in shape.finditer(text))
        kept, position = list[str](), 0
        for start, end in sorted(spans):
            if start > position or not kept:
                kept.append(text[position:start])
            position = max(position, end)
        return HIDDEN.join([*kept, text[position:]])

    def _value(self, name: str, value: str) -> str:
        if _is_plain_number(name, value):
            return value
        return self.clean(value) if _PUBLIC.fullmatch(name) else HIDDEN


def _split(words: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """For each word: the option that it belongs to, the part that names it, and the value."""
    option = "--"
    for word in words:
        if re.match(r"--?[a-zA-Z]", word):
            name, equals, value = word.partition("=")
            option = name.replace("_", "-")
            yield option, name + equals, value
        else:
            yield option, "", word


def _is_plain_number(name: str, value: str) -> bool:
    return name.startswith("-") and bool(_IS_NUMBER(value)) and not _IS_SENSITIVE(name)


def _private_words(name: str, value: str) -> list[str]:
    if _PUBLIC.fullmatch(name) or _is_plain_number(name, value):
        return []
    if not (_IS_SENSITIVE(name) or name.startswith(("-", "VLLM_"))):
        return [value] * (len(value) >= _SHORTEST)
    # A log may have one item of a list, or one value of a JSON object.
    parts = re.split(r"""[\s,;:=@'"{}\[\]]+""", re.sub(r'"[^"]*"\s*:', " ", value))
    least = _SHORTEST if value.isdecimal() else _SHORTEST_SENSITIVE
    return [value] * (len(value) >= least) + [x for x in parts if len(x) >= _SHORTEST]


def _own_names() -> set[str]:
    host = socket.gethostname()
    names = {host, host.partition(".")[0], tempfile.gettempdir()}
    for name in (getpass.getuser, Path.home, Path.cwd):
        with suppress(KeyError, OSError, RuntimeError):  # a container's user may have no name
            names.add(str(name()))
    return {name for name in names if len(name) > 1}


def _any_of(words: set[str]) -> str:
    """With the rest of a path or of a host's name. A short word must stand alone."""
    patterns = (
        re.escape(x) if len(x) >= _SHORTEST else rf"(?<![^\W_]){re.escape(x)}(?![^\W_])"
        for x in sorted(words, key=len, reverse=True)
    )
    return rf"(?:{'|'.join(patterns)})[\w-]*(?:[./@]\w{_REST})?"


def _code_folders() -> dict[str, str]:
    """Where public code is, longest first, and what stands for each folder."""
    folders = {sysconfig.get_path(x): "" for x in ("purelib", "platlib", "stdlib")}
    packages = [Path(x.__path__[0]) for x in (eagle_patch, eagle_patch_reference)]
    folders |= {str(x): f"{x.name}/" for x in (*packages, Install.find().root) if x}
    return dict(sorted(folders.items(), key=lambda item: -len(item[0])))
