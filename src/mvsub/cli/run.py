"""`mvsub-run`: experiments, sweeps and presets."""

import argparse
import atexit
import gc
import shlex
import sys
import textwrap
from collections.abc import Sequence
from importlib.metadata import version

from omegaconf import OmegaConf

from mvsub.cli.exits import exit_code
from mvsub.config.composing import ConfigOptions
from mvsub.config.keys import GROUPS
from mvsub.config.overrides import parse_overrides

_EXAMPLES = """\
other keys:
  repeats, seed, threads, data_dir, output_dir, export_splits, max_samples,
  shuffle_labels, order, time_limit, memory_limit, published, pdf, and each
  option's own, such as method.lam (--cfg lists them)

examples:
  mvsub-run                                   IMSL on the embedded digits
  mvsub-run dataset=cmu_pie method=imsl split=task4 noise=pixels noise.rate=0.1
  mvsub-run dataset=hw method=smcc split.label_ratio=0.2 repeats=10
  mvsub-run dataset=cub method=nemo pairing=unaligned pairing.rate=0.5
  mvsub-run dataset=file dataset.path=mine.mat method=auto_cluster
  mvsub-run -m dataset=orl,yale method=smcc,amgl output_dir=outputs/faces
  mvsub-run -m dataset=cub method=nemo,snf published=quoted.csv pdf=true
  mvsub-run experiment=table1 repeats=1

A second run computes only what is missing. `mvsub --help` lists the other commands."""


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if argv is None:
        # Modules, plans and records last to the end, so scanning them for garbage wastes time.
        # The collector is switched on again for the fits.
        gc.disable()
        atexit.register(gc.freeze)
    return exit_code(lambda: _run(words), "Finished work is kept: run the same command to go on.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mvsub-run",
        description="Run multi-view learning experiments, and print mean±std tables.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        add_help=False,
    )
    add = parser.add_argument
    add("overrides", nargs="*", metavar="key=value", help="a group's option, or any other key")
    add("-m", "--multirun", action="store_true", help="sweep over comma-separated values")
    add("--config-dir", "-cd", action="append", default=[], metavar="DIR", help="your own configs")
    add("--published", metavar="FILE", help="figures to quote; the same as published=FILE")
    add("--cfg", nargs="?", const="job", choices=["job"], help="check and print the configs only")
    add("-h", "--help", action="store_true", help="show this help")
    add("--version", action="version", version=f"mvsub {version('mvsub')}")
    return parser


def _groups_help(options: ConfigOptions) -> str:
    lines = [
        textwrap.fill(
            ", ".join(options.names(group)),
            80,
            initial_indent=f"  {group:12}",
            subsequent_indent=" " * 14,
        )
        for group in (*GROUPS, "experiment")
    ]
    return "\n".join(["groups:", *lines])


def _run(words: list[str]) -> int:
    parser = _parser()
    # A bare --cfg must not swallow the override after it.
    args = parser.parse_intermixed_args(_with_cfg_value(words))
    options = ConfigOptions(args.config_dir)
    if args.help:
        parser.epilog = f"{_groups_help(options)}\n\n{_EXAMPLES}"
        parser.print_help()
        return 0
    multirun = args.multirun or any(word.lstrip("+").startswith("experiment=") for word in words)
    if args.published:
        args.overrides.append(f"published={args.published}")
    overrides = parse_overrides(args.overrides, multirun=multirun)

    # Imported late, so that --help need not wait for scikit-learn.
    from mvsub.cli.run_display import show_run
    from mvsub.runner.planning import make_plan

    with options:
        plan = make_plan(options, overrides, multirun)
        if args.cfg:
            configs = [it.config | {"repeats": it.repeats} for it in plan.experiments]
            print("---\n".join(map(OmegaConf.to_yaml, configs)), end="")
            return 0
        command = shlex.join(["mvsub-run", *words])
        return show_run(plan, command)


def _with_cfg_value(words: list[str]) -> list[str]:
    spelled: list[str] = []
    for word in words:
        if word != "job" or spelled[-1:] != ["--cfg=job"]:
            spelled.append("--cfg=job" if word == "--cfg" else word)
    return spelled


if __name__ == "__main__":
    sys.exit(main())
