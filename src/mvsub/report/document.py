"""Tables and figures compiled into one PDF, from the same LaTeX that a paper would use."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mvsub.report.literature import BIBLIOGRAPHY, bibliography, bibtex_keys
from mvsub.report.rendered import Rendered, write_files
from mvsub.report.words import sentences

PDF_NAME = "report.pdf"
_PROGRAMS = ("pdflatex", "bibtex")
_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=0.75in]{geometry}
\usepackage{amsmath,amssymb,booktabs,graphicx}
\extrafloats{1000}
\begin{document}
"""


def require_latex() -> None:
    if absent := [program for program in _PROGRAMS if not shutil.which(program)]:
        raise ValueError(
            f"A PDF needs {' and '.join(absent)}, which cannot be found. Install TeX Live or "
            "MiKTeX, or do without the PDF: the tables and figures are written in any case."
        )


def compile_pdf(outputs: Sequence[Rendered]) -> bytes:
    """The outputs in their order, and the references that they cite."""
    if any(output.picture and f"{output.name}.pdf" == PDF_NAME for output in outputs):
        raise ValueError(f"A figure is saved as {PDF_NAME} already. Give it another name.")
    files: dict[str, bytes] = {}
    body = []
    for number, output in enumerate(outputs):
        # Plain names, since LaTeX cannot read every name that a file may have.
        files |= output.latex_files(f"output{number}.tex")
        body.append(f"\\input{{output{number}}}")
    body.append(r"\clearpage")
    tables = [table for output in outputs for table in output.tables.values()]
    keys = {key for table in tables for text in table.citations.values() for key in text.split(",")}
    if keys:
        files[BIBLIOGRAPHY] = (bibliography() + _entries_for_own_keys(keys)).encode()
        body.append(f"\\bibliographystyle{{plain}}\\bibliography{{{Path(BIBLIOGRAPHY).stem}}}")
    files["report.tex"] = (_PREAMBLE + "\n".join(body) + "\n\\end{document}\n").encode()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_files(files, folder)
        if keys:  # The first pass finds the citations, and the second numbers them.
            _pdflatex(folder, "-draftmode")
            _run(["bibtex", "report"], folder)
            _pdflatex(folder, "-draftmode")
        _pdflatex(folder)
        return (folder / PDF_NAME).read_bytes()


def _entries_for_own_keys(keys: set[str]) -> str:
    """A user's key is in the user's bibliography, so here it can only stand for itself."""
    packaged = {key.lower() for key in bibtex_keys()}
    entries = ""
    for key in sorted(keys):
        if key.lower() not in packaged:
            note = f"Your own entry \\texttt{{\\detokenize{{{key}}}}}"
            entries += f"\n@misc{{{key}, key = {{{key}}}, note = {{{note}}}}}\n"
    return entries


def _pdflatex(folder: Path, *options: str) -> None:
    safe = ["-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode"]
    _run(["pdflatex", *safe, *options, "report"], folder)


def _run(command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        log = done.stdout.decode(errors="replace")
        errors = re.findall(r"^! (.*)", log, re.MULTILINE) or log.strip().splitlines()[-1:]
        cure = "The tables and figures have been written, and you can compile them yourself."
        if "Unicode character" in log:
            cure = "It sets Latin and Greek letters only. Change that title, or use XeLaTeX."
        raise ValueError(f"{command[0]} could not make {PDF_NAME}: {sentences(*errors[:1], cure)}")
