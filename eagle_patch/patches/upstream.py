"""What a record's ``upstream`` holds."""

_REPOSITORY = "https://github.com/vllm-project/vllm"

UNREPORTED = "No upstream report or fix is known."


def pull(number: int) -> str:
    return f"{_REPOSITORY}/pull/{number}"


def issue(number: int) -> str:
    return f"{_REPOSITORY}/issues/{number}"


def fixed_file(release: str, path: str) -> str:
    """For a fix whose pull request is not known: the file, in a release that has it."""
    return f"{_REPOSITORY}/blob/v{release}/vllm/{path}"
