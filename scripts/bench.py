"""`make bench`: speed and memory, as Markdown tables. Run it on an idle machine."""

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from benchmarks import (
    clustering,
    loading,
    million,
    peer_rivals,
    peers,
    recognition,
    reporting,
    scale,
    solvers,
    sparsity,
    spectral,
)
from benchmarks.measuring import isolated
from benchmarks.revisions import WORKING_TREE, source_at
from mvsub.cli.exits import exit_code

Row = dict[str, str]


def print_table(title: str, rows: Iterable[Row], columns: Sequence[str] = ()) -> None:
    """Print each row as soon as it is measured."""
    print(f"\n{title}\n")
    for index, row in enumerate(rows):
        columns = columns or list(row)
        if index == 0:
            print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
        print(f"| {' | '.join(row.get(column, '') for column in columns)} |", flush=True)


def bench_solvers(args: argparse.Namespace) -> None:
    names = [name for name in solvers.CASES if args.only.casefold() in name.casefold()]
    title = "Solvers. A literal time '(from k)' is extrapolated from its first k iterations."
    print_table(
        title, (isolated(args.threads, solvers.measure, name) for name in names), solvers.COLUMNS
    )


def bench_recognition(args: argparse.Namespace) -> None:
    rows = recognition.compare(args.revision, args.only, raw=args.raw, threads=args.threads)
    print_table("Recognition: CPU seconds of one fit each on CMU-PIE tasks 1, 4 and 9", rows)


def bench_clustering(args: argparse.Namespace) -> None:
    rows = clustering.compare(args.revision, args.only, args.threads)
    print_table("Clustering: CPU seconds of one fit on HW", rows)


def bench_scale(args: argparse.Namespace) -> None:
    runs = [(name, n) for name in scale.METHODS if args.only in name for n in scale.SIZES]
    print_table("Scale", (isolated(args.threads, scale.measure, *run) for run in runs))


def bench_million(args: argparse.Namespace) -> None:
    with source_at(args.revision) as source:
        sources = {"working tree": WORKING_TREE, args.revision: source}
        print_table("A million samples", million.compare(sources, args.only))


def bench_spectral(args: argparse.Namespace) -> None:
    print_table("Beside spectral clustering on HW", isolated(args.threads, spectral.measure))


def bench_sparsity(args: argparse.Namespace) -> None:
    rows = sparsity.compare(args.revision, args.only, args.threads)
    print_table("Full and wide sparse views: CPU seconds and peak memory of one fit", rows)


def bench_loading(args: argparse.Namespace) -> None:
    title = "Loading 50,000 cells × 20,000 genes at 5% density: CPU seconds and peak memory"
    print_table(title, loading.compare(args.only, args.threads))


def bench_records(args: argparse.Namespace) -> None:
    report, rerun = reporting.report_seconds(), reporting.rerun_seconds(args.table1)
    again = "run `make reproduce-table1` first" if rerun is None else f"{rerun:.1f}"
    rows = {"A report over 10,000 records": f"{report:.1f}", "A finished Table 1, run again": again}
    print_table("Records", ({"Command": name, "Seconds": taken} for name, taken in rows.items()))


def bench_resume(args: argparse.Namespace) -> None:
    rows = (
        {
            "Cells × repeats": f"{n_cells:,} × {repeats}",
            "CPU seconds": f"{reporting.resume_seconds(n_cells, repeats):.1f}",
        }
        for n_cells, repeats in [(500, 10), (1000, 5), (5000, 1)]
    )
    print_table("A finished sweep of 5,000 records, run again", rows)


def bench_peers(args: argparse.Namespace) -> None:
    rows = isolated(args.threads, peers.measure, args.peers, args.threads)
    print_table("Our own methods and other libraries on HW", rows)


def bench_rivals(args: argparse.Namespace) -> None:
    runs = [
        (name, data, args.peers, args.threads)
        for name, (_, sets) in peer_rivals.METHODS.items()
        if args.only.casefold() in name.casefold()
        for data in sets
    ]
    rows = (isolated(args.threads, peer_rivals.measure, *run) for run in runs)
    print_table("Published methods, here and in other libraries", rows)


PARTS: dict[str, Callable[[argparse.Namespace], None]] = {
    "solvers": bench_solvers,
    "recognition": bench_recognition,
    "clustering": bench_clustering,
    "scale": bench_scale,
    "million": bench_million,
    "spectral": bench_spectral,
    "sparsity": bench_sparsity,
    "loading": bench_loading,
    "records": bench_records,
    "resume": bench_resume,
    "peers": bench_peers,
    "rivals": bench_rivals,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--only", default="", help="only the methods whose name contains this")
    parser.add_argument("--revision", default="HEAD", help="the git revision to compare with")
    parser.add_argument("--raw", action="store_true", help="recognition on all 1,024 pixels")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--table1", type=Path, default=Path("outputs/table1"), help="its folder")
    parser.add_argument(
        "--peers", type=Path, default=Path(".venv-peers/bin/python"), help="their Python"
    )
    args = parser.parse_args()
    print(f"Wall times, with {args.threads} thread(s).")
    for part in args.parts:
        PARTS[part](args)
    return 0


if __name__ == "__main__":
    sys.exit(exit_code(main))
