"""Reads from a step's output how far its drafts were accepted."""

from collections import Counter
from collections.abc import Container, Set
from itertools import compress, islice

from eagle_patch.draft_control.acceptance import Results
from eagle_patch.seams.views import RunnerOutput, Scheduled

#: Enough for an estimate, and a step's cost does not grow with the load.
_SAMPLE = 32


def of_the_head(
    scheduled: Scheduled, output: RunnerOutput, length: int, looked_up: Container[str] = ()
) -> Results:
    """From a sample of the batch. The head drafted ``length`` tokens, and the rest is filler."""
    drafts = scheduled.scheduled_spec_decode_tokens
    rows = zip(output.req_ids, output.sampled_token_ids, strict=False) if drafts and length else ()
    sizes = Counter(
        (len(drafts[name]), len(tokens))
        for name, tokens in islice(rows, _SAMPLE)
        if name in drafts and name not in looked_up
    )
    results: Counter[tuple[int, int]] = Counter()
    for (tested, generated), count in sizes.items():
        if generated:
            results[min(tested, length), min(generated - 1, length)] += count
    return results


def of_lookup(scheduled: Scheduled, output: RunnerOutput, looked_up: Set[str]) -> tuple[int, int]:
    """The tokens that were tested for those requests, and those that were accepted."""
    drafts, is_theirs = scheduled.scheduled_spec_decode_tokens, looked_up.__contains__
    tested = compress(drafts.values(), map(is_theirs, drafts))
    generated = list(map(len, compress(output.sampled_token_ids, map(is_theirs, output.req_ids))))
    return sum(map(len, tested)), sum(generated) - len(generated) + generated.count(0)
