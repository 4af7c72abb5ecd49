"""A run as the terminal shows it."""

from dataclasses import dataclass

from rich.console import Console
from rich.text import Text

from mvsub.cli.exits import FAILED
from mvsub.cli.progress import ConsoleListener
from mvsub.config.composing import Options
from mvsub.report.tables.terminal import print_summary, print_table, table_console
from mvsub.runner.executing import execute
from mvsub.runner.planning import Plan
from mvsub.runner.results import PartResults


@dataclass(frozen=True)
class Execution:
    """Tables go to standard output, and everything else to standard error."""

    plan: Plan
    options: Options
    hydra_overrides: list[str]
    command: str

    def run(self) -> int:
        log = ConsoleListener(Console(stderr=True))
        for remark in self.plan.remarks:
            log.say(f"note: {remark}")
        results = execute(self.plan, self.options, self.hydra_overrides, self.command, log)
        for part in results.parts:
            _print(part, table_console())
        log.say(f"Wrote to {results.folder}: {', '.join(path.name for path in results.written)}")
        n_fits, n_failed = len(self.plan.jobs), sum(bool(it.failure) for it in results.records)
        if n_failed:
            log.say(
                f"error: {n_failed} of {n_fits} fits failed. Their records hold the details, and "
                "the same command retries them."
            )
        if results.n_unfinished:
            log.say(
                f"error: {results.n_unfinished} of {n_fits} fits did not run. Mend what stopped "
                "the launcher, and run the same command again."
            )
        return FAILED if n_failed or results.n_unfinished else 0


def _print(part: PartResults, console: Console) -> None:
    if not part.outputs and not part.left_out:
        print_summary(part.records, console)
    for output in part.outputs:
        for table in output.tables.values():
            print_table(table, console)
    for name, reason in part.left_out.items():
        console.print(Text(f"Skipped {name}: {reason}."))
