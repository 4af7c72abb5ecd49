"""`mvsub`: everything but running experiments."""

import argparse
import sys
import warnings
from collections.abc import Sequence
from importlib.metadata import version

from mvsub.cli import (
    data_command,
    fit_command,
    import_command,
    inspect_command,
    predict_command,
    report_command,
)
from mvsub.cli.exits import exit_code

_COMMANDS = {
    "data": (data_command, "list, download or verify the named data sets"),
    "inspect": (inspect_command, "show how a data file is understood"),
    "fit": (fit_command, "label or cluster a file's samples, and save the model"),
    "predict": (predict_command, "apply a saved model to new data"),
    "import": (import_command, "score the predictions of a program elsewhere"),
    "report": (report_command, "make tables, figures and an HTML page from records"),
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="mvsub",
        description="Multi-view subspace learning. To run experiments, see `mvsub-run --help`.",
    )
    parser.add_argument("--version", action="version", version=f"mvsub {version('mvsub')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (module, summary) in _COMMANDS.items():
        module.add_arguments(commands.add_parser(name, help=summary, description=summary))
    args, later = parser.parse_known_args(words)
    if later:
        # key=value words may follow options, which only a command's own parser allows.
        own = commands.choices[args.command].parse_intermixed_args(words[1:])
        args = argparse.Namespace(command=args.command, **vars(own))
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(
            f"warning: {message}", file=sys.stderr
        )
        return exit_code(lambda: _COMMANDS[args.command][0].run(args))


if __name__ == "__main__":
    sys.exit(main())
