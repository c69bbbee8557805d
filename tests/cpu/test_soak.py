"""The soak, on vLLM's CPU build."""

from engine.test_soak import test_a_short_one, test_for_a_while, test_measure

__all__ = ["test_a_short_one", "test_for_a_while", "test_measure"]
