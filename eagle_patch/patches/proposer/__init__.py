"""Each round of drafting."""

from . import backend_dispatch, in_process, later_steps, next_token, rejected_tokens

PATCHES = [
    x.PATCH for x in (rejected_tokens, later_steps, in_process, next_token, backend_dispatch)
]
