"""A complete hardware backend, shaped like Ascend's, whose "device" is the reference platform's.

Its attention kernel takes sequence lengths from the host, and a flag that says what kind of batch
it has. ``drafting.py`` is all that EAGLE adds to it, and has no version check.
"""


def select_platform() -> str:
    return "host_lengths.platform.HostPlatform"
