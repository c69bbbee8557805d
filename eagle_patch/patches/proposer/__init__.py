"""Each round of drafting."""

from . import backend_dispatch, later_steps, next_token, rejected_tokens

PATCHES = [x.PATCH for x in (rejected_tokens, later_steps, next_token, backend_dispatch)]
