"""Pairs that need the most patches on the release under test."""

from support import release


def supported(family):
    return release.cell(f"eagle3-{family.replace('_', '-')}").result != "refused"


def hardest_family():
    return "deepseek_v3" if supported("deepseek_v3") else "qwen2_moe"
