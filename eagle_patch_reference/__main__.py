"""``python -m eagle_patch_reference COMMAND...`` runs a command on the reference platform."""

import os
import sys

from eagle_patch_reference import ENVIRONMENT

if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
    sys.exit("usage: python -m eagle_patch_reference COMMAND [ARGUMENT...]")
try:
    os.execvpe(sys.argv[1], sys.argv[1:], os.environ | ENVIRONMENT)
except OSError as error:
    sys.exit(f"cannot run {sys.argv[1]}: {error.strerror}")
