"""The ``eagle-patch`` command. Each subcommand is a module with ``configure`` and ``run``."""

import argparse
import os
import sys

import eagle_patch
from eagle_patch.cli import autostart, bench, check, drift, matrix, status, train, verify
from eagle_patch.cli.errors import LaunchFailed

_COMMANDS = {
    "status": status,
    "check": check,
    "verify": verify,
    "bench": bench,
    "train": train,
    "autostart": autostart,
    "matrix": matrix,
    "drift": drift,
}

#: The exit code for input that cannot be read, as for argparse's own errors.
_BAD_INPUT = 2


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="eagle-patch", description="EAGLE speculative decoding for the vLLM that you have."
    )
    parser.add_argument(
        "--version", action="version", version=f"%(prog)s {eagle_patch.__version__}"
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module in _COMMANDS.items():
        module.configure(commands.add_parser(name, help=module.__doc__, description=module.__doc__))
    args, unknown = parser.parse_known_args(argv)
    if "engine_options" in args:
        args.engine_options = [word for word in unknown if word != "--"]
    elif unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    try:
        code: int = _COMMANDS[args.command].run(args)
        sys.stdout.flush()
    except (eagle_patch.EaglePatchError, LaunchFailed) as error:
        print(f"eagle-patch: {error}", file=sys.stderr)
        return 1 if isinstance(error, LaunchFailed) else _BAD_INPUT
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    return code
