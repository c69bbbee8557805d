import random

from eagle_patch.draft_control.suffix import SuffixMatcher


def searched(tokens):
    matcher = SuffixMatcher()
    matcher.extend(tokens)
    matcher.search()
    return matcher


def following(matcher, count):
    return list(map(ord, matcher.continuation(count)))


def test_a_short_match_is_left_to_the_head():
    assert not searched([1, 2, 3, 9, 0, 1, 2, 3]).matched
    assert not searched([]).matched and not searched([5] * 4).matched


def test_a_longer_match_wins_over_a_later_one():
    ending = list(range(8))
    assert following(searched([*ending, 50, *ending[4:], 60, *ending]), 1) == [50]
    assert following(searched([*ending, 50, *ending, 60, *ending]), 1) == [60]


def test_a_match_that_reaches_the_end_repeats():
    assert following(searched([7, 8, 9] * 3), 7) == [7, 8, 9, 7, 8, 9, 7]


def test_a_match_grows_until_the_text_leaves_it():
    matcher = searched([*range(20), 99, *range(4)])
    matcher.extend([4, 5])
    assert (matcher.matched, following(matcher, 2)) == (6, [6, 7])
    matcher.extend([6, 0])
    assert not matcher.matched


def test_any_token_of_a_large_vocabulary_is_kept():
    rng = random.Random(0)
    tokens = [0, 0xD800, 0xDC00, 0xFFFF, *(rng.randrange(262_400) for _ in range(50))]
    assert following(searched([1, 2, 3, 4, *tokens, 1, 2, 3, 4]), 54) == tokens
