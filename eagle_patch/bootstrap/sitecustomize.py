"""For an install made with ``pip install --target``: put this folder alone on ``PYTHONPATH``.

The install then comes last on the path, so it hides none of the environment's own packages, and its
``.pth`` file is read. With the install itself on ``PYTHONPATH``, neither would hold.
"""

import os
import site
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

# Every Python process runs this, and importing pathlib would slow each of them.
_HERE = os.path.dirname(__file__)  # noqa: PTH120
_later = sys.path[sys.path.index(_HERE) + 1 :]
site.addsitedir(f"{_HERE}/../..")

# Python imports only the first module of this name, and the environment may have its own.
if (_spec := PathFinder.find_spec(__name__, _later)) and _spec.loader:
    sys.modules[__name__] = module_from_spec(_spec)
    _spec.loader.exec_module(sys.modules[__name__])
