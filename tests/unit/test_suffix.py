import random

import pytest

from eagle_patch.draft_control.matches import Matches
from eagle_patch.draft_control.suffix import Text


def following(tokens, count, shortest=4, first=0):
    text = Text(tokens, first)
    length, distance = text.search(shortest)
    return text.ahead(distance, count + 1)[1:].tolist() if length else None


def random_tokens(count, seed=0):
    rng = random.Random(seed)
    return [rng.randrange(262_400) for _ in range(count)]


def test_a_short_match_counts_only_if_asked_for():
    tokens = [1, 2, 3, 9, 0, 1, 2, 3]
    assert (following(tokens, 1), following(tokens, 1, shortest=1)) == (None, [9])
    assert following([5], 1, shortest=1) is None and following([5] * 4, 1) is None


def test_a_longer_match_wins_and_then_an_earlier_one():
    ending = list(range(8))
    assert following([*ending[4:], 50, *ending, 60, *ending], 1) == [60]
    assert following([*ending, 50, *ending, 60, *ending], 1) == [50]


def test_after_an_edit_the_text_goes_on_where_it_left_its_source():
    source = [1, 60, *range(20, 50), *range(10, 20), 1, 50]
    text = Text([*source, *range(10, 19), 99])
    text.leave(12)
    text.tokens += [1]
    assert text.ahead(text.search(1)[1], 2).tolist() == [1, 50]
    assert following(text.tokens, 1, shortest=1) == [60]


def test_a_match_that_reaches_the_end_repeats():
    assert following([7, 8, 9] * 3, 7) == [7, 8, 9, 7, 8, 9, 7]


def test_nothing_before_the_first_token_counts():
    tokens = [1, 2, 3, 4, 5, 1, 2, 3, 4]
    assert (following(tokens, 1), following(tokens, 1, first=1)) == ([5], None)


def test_bytes_that_match_across_two_tokens_are_no_match():
    assert following([7 << 8, 1 << 8, 7], 1, shortest=1) is None


@pytest.mark.parametrize("size", [2_100, 5_000, 200_000])
def test_a_long_text_is_searched_whole(size):
    """Two endings may share a place in the index, and then the next token finds the match."""
    tokens = random_tokens(size)
    text, found = Text(tokens), 0
    for start in range(0, size - 40, size // 50):
        tokens += tokens[start : start + 20]
        length, distance = text.search(4)
        found += bool(length) and len(tokens) - distance == start + 20
    assert found >= 47


def test_text_that_was_generated_long_ago_is_found():
    tokens = random_tokens(10)
    text = Text(tokens)
    for seed in range(1, 90):
        tokens += random_tokens(100, seed)
        assert not text.search(4)[0]
    tokens += tokens[500:520]
    assert text.search(4) == (16, len(tokens) - 520)


def test_matches_go_on_until_their_texts_leave_them():
    rng, sources = random.Random(0), {name: random_tokens(900, name) for name in "abc"}
    texts = {name: Text([*source, *source[:4]]) for name, source in sources.items()}
    matches, copied = Matches(longest=3), 4
    matches.search(texts, 4)
    while copied < 800:
        count = rng.randint(0, 4)
        for name, text in texts.items():
            text.tokens += sources[name][copied : copied + count]
        copied += count
        texts["b"].tokens += [1] * (copied > 400)
        matches.keep(matches.advance(*matches.newest()))
        offers = matches.offer(4, 11)
        assert offers.names == (["a", "c"] if copied > 400 else ["a", "b", "c"])
        assert offers.tokens.tolist() == [sources[x][copied : copied + 11] for x in offers.names]
        assert {*offers.starts, *(matches.lengths + 900)} == {900 + copied}
