"""Pairs that need the most patches on the release under test."""

from support import release


def supported(family):
    return not (family.startswith("deepseek") and release.before("0.11.0"))


def hardest_family():
    return "deepseek_v3" if supported("deepseek_v3") else "qwen2_moe"
