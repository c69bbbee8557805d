"""EAGLE with pipeline stages."""

from . import agreement, common, v1, v2

PATCHES = common.SCHEDULING, common.HEAD, v2.PATCH, v1.PATCH, agreement.ORDER, agreement.GRAPHS
