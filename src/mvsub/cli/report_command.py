"""`mvsub report`: tables, figures and an HTML page from the records of earlier runs."""

import argparse
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.console import Console

    from mvsub.report.overview import Report, ReportOptions

_MAX_PRINTED_ENTRIES = 600
_MAX_NAMED_FILES = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("folders", nargs="+", metavar="DIR", help="the output_dir of a run")
    lists = {
        "--rows": ("KEY", "the keys down the tables, such as dataset split.label_ratio"),
        "--columns": ("KEY", "the keys across the tables, such as method metric"),
        "--metric": (
            "NAME",
            "the scores, or your own as file.py:function; figures show them side by side",
        ),
        "--where": ("KEY=VALUE", "keep only these runs, such as dataset=orl,yale"),
    }
    for flag, (metavar, summary) in lists.items():
        parser.add_argument(
            flag, nargs="+", action="extend", default=[], metavar=metavar, help=summary
        )
    parser.add_argument(
        "--against", metavar="METHOD", help="mark significant differences from this method"
    )
    parser.add_argument(
        "--published",
        metavar="FILE",
        help="figures to quote in the tables: a CSV of method, data set, setting, metric, value "
        "and source",
    )
    parser.add_argument(
        "--oracle", action="store_true", help="add the best grid point on the test labels"
    )
    parser.add_argument(
        "--full", action="store_true", help="draw every figure and panel, however long it takes"
    )
    parser.add_argument("--tsne", action="store_true", help="draw t-SNE of views and embeddings")
    parser.add_argument(
        "--size", nargs="+", type=float, metavar="INCHES", help="the figures' width, and height"
    )
    parser.add_argument("--font-size", type=float, metavar="POINTS", help="default: 8")
    parser.add_argument("--svg", action="store_true", help="write the figures as SVG too")
    parser.add_argument("--pdf", action="store_true", help="compile everything into report.pdf")
    parser.add_argument("--caption", metavar="TEXT", help="the caption of the LaTeX table")
    parser.add_argument("--label", help=r"its \label (default: tab: and the file's name)")
    parser.add_argument("--no-cite", action="store_true", help=r"leave \cite out of LaTeX")
    parser.add_argument("--digits", type=int, metavar="N", help="decimals of a score (default: 2)")
    parser.add_argument("--no-std", action="store_true", help="show the means alone")
    parser.add_argument("--out", metavar="DIR", help="default: report/ in the first folder")


def run(args: argparse.Namespace) -> int:
    """Print the tables and write the report. A ValueError is left for the caller to print."""
    from mvsub.records.rescoring import own_scores, rescored
    from mvsub.report.cells import collect
    from mvsub.report.document import PDF_NAME, compile_pdf, require_latex
    from mvsub.report.overview import build_report
    from mvsub.report.page import report_to_html
    from mvsub.report.rendered import write_files
    from mvsub.report.spreadsheet import write_cells
    from mvsub.report.tables.terminal import table_console

    metrics, functions = own_scores(_names(args.metric))
    options = _options(args, metrics)
    folders = [Path(folder).expanduser() for folder in dict.fromkeys(args.folders)]
    out = Path(args.out).expanduser() if args.out else folders[0] / "report"
    if out.exists() and not out.is_dir():
        raise ValueError(f"{out} is a file. Give --out a folder to write into.")
    if args.pdf:
        require_latex()
    collection = collect(folders, lambda records: rescored(records, metrics, functions))
    report = build_report(collection.cells, options)

    files = {name: file for output in report.outputs for name, file in output.files().items()}
    files["report.html"] = report_to_html(report, files, collection, _command(args)).encode()
    write_files(files, out)
    write_cells(report.cells, out / "results.csv")

    console = table_console()
    _print_tables(console, report)
    console.print()
    _name_files(console, collection.damaged, "damaged")
    _name_files(console, collection.superseded, "superseded by runs on other data or code")
    if report.omitted:
        console.print(f"Not drawn, to save time: {', '.join(report.omitted)}. --full draws all.")
    console.print(f"Report: {out / 'report.html'}", soft_wrap=True)
    if args.pdf:
        (pdf,) = write_files({PDF_NAME: compile_pdf(report.outputs)}, out)
        console.print(f"PDF: {pdf}", soft_wrap=True)
    return 0


def _options(args: argparse.Namespace, metrics: list[str]) -> "ReportOptions":
    from mvsub.report.overview import FULL_BUDGET, ReportOptions
    from mvsub.runner.outputs import read_quotes

    table = {"caption": args.caption, "label": args.label, "digits": args.digits}
    table |= {"cite": not args.no_cite, "std": not args.no_std}
    figure = {"size": args.size, "font_size": args.font_size}
    return ReportOptions(
        rows=_names(args.rows),
        columns=_names(args.columns),
        metrics=metrics,
        against=args.against,
        where=_conditions(args.where),
        quotes=read_quotes(args.published),
        oracle=args.oracle,
        tsne=args.tsne,
        svg=args.svg,
        budget=FULL_BUDGET if args.full else None,
        table={field: value for field, value in table.items() if value is not None},
        figure={field: value for field, value in figure.items() if value is not None},
    )


def _names(words: Sequence[str]) -> list[str]:
    return [name.strip() for word in words for name in word.split(",") if name.strip()]


def _conditions(words: Sequence[str]) -> dict[str, list[Any]]:
    from mvsub.config.overrides import parse_values

    conditions: dict[str, list[Any]] = {}
    for word in words:
        key, _, text = word.partition("=")
        if not key or not text:
            raise ValueError(f"--where takes KEY=VALUE, not '{word}'. Folders go before it.")
        conditions.setdefault(key, []).extend(parse_values(text))
    return conditions


def _command(args: argparse.Namespace) -> str:
    words = ["mvsub", "report", *args.folders]
    for name, value in vars(args).items():
        if name not in ("command", "folders") and value is not False and value not in (None, []):
            words.append(f"--{name.replace('_', '-')}")
            if value is not True:
                words += map(str, value if isinstance(value, list) else [value])
    return shlex.join(words)


def _print_tables(console: "Console", report: "Report") -> None:
    from mvsub.report.tables.terminal import print_table

    outputs = [output for section in report.sections for output in section.outputs]
    for name, table in (item for output in outputs for item in output.tables.items()):
        if len(table.rows) * len(table.columns) <= _MAX_PRINTED_ENTRIES:
            print_table(table, console)
        else:
            console.print(f"\n{table.title}: too large to print. See {name}.csv, or use --where.")


def _name_files(console: "Console", paths: Sequence[Path], reason: str) -> None:
    if paths:
        console.print(f"Records left out as {reason}: {len(paths)}")
        for path in paths[:_MAX_NAMED_FILES]:
            console.print(f"  {path}", soft_wrap=True)
        if len(paths) > _MAX_NAMED_FILES:
            console.print("  …")
