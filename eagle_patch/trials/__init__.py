"""Launches on the user's own machine: what ``verify`` and ``bench`` run."""
