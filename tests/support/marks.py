import pytest

from support import release

slow = pytest.mark.slow


def needs(since, until="99"):
    """For what vLLM has only in these releases."""
    is_missing = release.before(since) or not release.before(until)
    return pytest.mark.skipif(is_missing, reason=f"only from vLLM {since}, and before {until}")
