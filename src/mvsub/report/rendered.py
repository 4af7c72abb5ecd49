"""A finished output, in each format and as files."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from mvsub.atomic import write_together
from mvsub.report.citations import BIBLIOGRAPHY, bibliography
from mvsub.report.formats import table_to_csv, table_to_markdown
from mvsub.report.latex import table_to_latex
from mvsub.report.picture import Picture
from mvsub.report.table import Table
from mvsub.report.templating import render_template


@dataclass(frozen=True)
class Rendered:
    """An output's tables, by the names of their files, and its figure. A notebook shows it."""

    name: str
    tables: dict[str, Table] = field(default_factory=dict, repr=False)
    picture: Picture | None = field(default=None, repr=False)

    def latex(self) -> str:
        return "\n".join(map(table_to_latex, self._tables()))

    def markdown(self) -> str:
        return "\n".join(map(table_to_markdown, self._tables()))

    def csv(self) -> str:
        return "\r\n".join(map(table_to_csv, self._tables()))

    def html(self) -> str:
        """A fragment that needs no other file."""
        return render_template("fragment.html", output=self)

    def __str__(self) -> str:
        return self.markdown() if self.tables else repr(self)

    _repr_html_ = html

    def save(self, path: str | PathLike[str]) -> None:
        """Write one file in the format of its suffix. LaTeX gets its bibliography beside it."""
        path = Path(path).expanduser()
        contents = self._as(path.suffix.lower())
        beside = self._bibliography() if path.suffix.lower() == ".tex" else {}
        write_together({path: contents} | {path.with_name(n): it for n, it in beside.items()})

    def files(self) -> dict[str, bytes]:
        contents = {f"{self.name}.md": self._as(".md")} if self.tables else {}
        for name, table in self.tables.items():
            alone = Rendered(name, {name: table})
            contents |= {name + suffix: alone._as(suffix) for suffix in (".csv", ".tex")}
        if self.picture:
            contents |= {f"{self.name}.{end}": file for end, file in self.picture.files.items()}
        return contents | self._bibliography()

    def write(self, folder: str | PathLike[str]) -> list[Path]:
        """Write every format into a folder."""
        contents = {Path(folder).expanduser() / name: it for name, it in self.files().items()}
        write_together(contents)
        return list(contents)

    def _tables(self) -> list[Table]:
        if not self.tables:
            raise ValueError(f"{self.name} is a figure, and has no table. Save it as .pdf or .png.")
        return list(self.tables.values())

    def _as(self, suffix: str) -> bytes:
        pictures = {f".{end}": it for end, it in self.picture.files.items()} if self.picture else {}
        tables = {".tex": self.latex, ".md": self.markdown, ".csv": self.csv} if self.tables else {}
        texts = tables | {".html": self.html}
        if suffix in pictures:
            return pictures[suffix]
        if suffix not in texts:
            choices = ", ".join([*pictures, *texts])
            raise ValueError(f"{self.name} cannot be saved as '{suffix}'. Choose from {choices}.")
        # Excel reads UTF-8 only after a byte-order mark.
        return texts[suffix]().encode("utf-8-sig" if suffix == ".csv" else "utf-8")

    def _bibliography(self) -> dict[str, bytes]:
        cites = any(table.citations for table in self.tables.values())
        return {BIBLIOGRAPHY: bibliography().encode()} if cites else {}
