"""The published releases that were tested, known by the files that the records name.

``make drift`` has held every record against each of them, and writes the list. So where these files
are as published, a launch need not parse them.
"""

import functools
import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict

from eagle_patch.core.sources import Sources

PATH = Path(__file__).with_name("published.json")


class Listed(TypedDict):
    #: By release, of the modules below.
    digests: dict[str, str]
    #: By a vendor's package and version, the release that was tested only beside it.
    beside_vendors: dict[str, str]
    modules: list[str]


@functools.cache
def listed() -> Listed:
    found: Listed = json.loads(PATH.read_bytes())
    return found


def digest_of(sources: Sources, modules: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for path in filter(None, map(sources.path_of, modules)):
        digest.update(path.encode() + sources.files[path])
    return digest.hexdigest()[:16]
