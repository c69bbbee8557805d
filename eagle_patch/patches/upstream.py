"""What a record's ``upstream`` holds."""

_REPOSITORY = "https://github.com/vllm-project/vllm"

OUR_OWN = "It is part of eagle-patch, and corrects nothing in vLLM."


def pull(number: int) -> str:
    return f"{_REPOSITORY}/pull/{number}"


def issue(number: int) -> str:
    return f"{_REPOSITORY}/issues/{number}"


def fixed_file(release: str, path: str) -> str:
    """For a fix whose pull request is not known: the file, in a release that has it."""
    return f"{_REPOSITORY}/blob/v{release}/vllm/{path}"
