import pytest

from support import release

slow = pytest.mark.slow
every_release = pytest.mark.every_release


def needs(since, until="99"):
    """For what vLLM has only in these releases."""
    reason = f"only from vLLM {since}, and before {until}"
    return pytest.mark.skipif(not release.within(since, until), reason=reason)
