"""Builds each target and fits each head once, for all of pytest-xdist's workers."""

import hashlib
import pickle
import tempfile
from pathlib import Path

from filelock import FileLock

from eagle_patch_reference.pairs import Workshop


class SharedWorkshop(Workshop):
    def __init__(self, root):
        root.mkdir(exist_ok=True)
        super().__init__(root)

    def folder(self, name):
        return Path(tempfile.mkdtemp(dir=self._root), name)

    def target(self, *args, **kwargs):
        return self.once(super().target, args, kwargs, key=args)

    def keyed(self, target, *args, **kwargs):
        return self.once(super().keyed, (target, *args), kwargs, key=(target.folder, args))

    def attentive(self, target, head, *args, **kwargs):
        weights = [(x.requires_grad, float(x.detach().sum())) for x in head.parameters()]
        key = target.folder, type(head), head.config, weights, float(head.embedding.sum()), args
        return self.once(super().attentive, (target, head, *args), kwargs, key)

    def once(self, build, args, kwargs, key):
        digest = hashlib.sha256(repr((build.__name__, key, kwargs)).encode()).hexdigest()
        path = self._root / f"{digest}.pickle"
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                path.write_bytes(pickle.dumps(build(*args, **kwargs)))
        return pickle.loads(path.read_bytes())
