"""Options that ``bench`` and ``train`` share."""

import argparse


def positive(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def add_prompt_options(
    parser: argparse.ArgumentParser, are_required: bool, max_tokens: int
) -> None:
    add = parser.add_argument
    add(
        "--prompts",
        required=are_required,
        metavar="FILE",
        help="a prompt on each line, as text or JSON; - is stdin",
    )
    add("--raw", action="store_true", help="do not put text prompts in the chat template")
    add(
        "--max-tokens",
        type=positive,
        default=max_tokens,
        metavar="N",
        help=f"the most tokens in each answer (default: {max_tokens})",
    )
