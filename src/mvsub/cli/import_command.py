"""`mvsub import`: score the predictions of a program elsewhere, and store them as a method."""

import argparse
import shlex


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="predictions, repeats × samples: .mat, .npz, .csv")
    add("--name", required=True, help="the method's name in tables")
    add("--into", required=True, metavar="DIR", help="the output_dir of export_splits=true")
    add(
        "--protocol", metavar="NAME", help="a part of an exported file's name, if several could fit"
    )
    add("--classes", choices=["from0", "from1", "names"], help="how to read ambiguous classes")
    add("--own", action="store_true", help="it is your own method, which tables put last")
    add("--cite", metavar="KEY", help="its BibTeX key")


def run(args: argparse.Namespace) -> int:
    """Print the method beside the others. A ValueError is left for the caller to print."""
    from mvsub.exchange.importing import import_results
    from mvsub.report.tables.terminal import print_summary, table_console

    options = {name: getattr(args, name) for name in ("protocol", "classes", "own", "cite")}
    words = ["mvsub", "import", *args.files, "--name", args.name, "--into", args.into]
    results = import_results(
        *args.files, name=args.name, into=args.into, command=shlex.join(words), **options
    )
    console = table_console()
    print_summary(results.records, console)
    console.print(f"\nFor its tables and figures: {shlex.join(['mvsub', 'report', args.into])}")
    return 0
