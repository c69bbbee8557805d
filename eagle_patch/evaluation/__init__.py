"""Judges a pair or a machine for the user: the work behind ``check``, ``verify`` and ``bench``."""
