"""A finished table or figure, and the files that it is saved as."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from mvsub.atomic import write_together
from mvsub.report.latex import FloatHeading, figure_to_latex, table_to_latex
from mvsub.report.literature import BIBLIOGRAPHY, bibliography
from mvsub.report.markup import figure_to_markdown, render_template, table_to_csv, table_to_markdown
from mvsub.report.specs import IMAGE_FORMATS
from mvsub.report.tables.table import ReportTable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from mvsub.report.figures.draw import Picture


@dataclass(frozen=True)
class Rendered:
    """A table or a figure, as `Results.table` and `Results.figure` return it. Notebooks show it.

    Attributes:
        name: What its files are called.

    Examples:
        >>> import mvsub, numpy as np, tempfile
        >>> y = np.repeat([0, 1], 10)
        >>> X = np.random.default_rng(0).normal(10 * y[:, None], size=(20, 3))
        >>> data, here = mvsub.paired_data([X, -X], y), {"hydra/launcher": "basic"}
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     results = mvsub.run(data, "concat_kmeans", here, repeats=2, output_dir=folder)
        >>> results.table(metrics="accuracy", digits=0).csv().splitlines()[:2]
        ['Method,Accuracy', 'Concatenated k-means,100±0']
        >>> bars = results.figure("bars", x="method", size=(3, 2))
        >>> bars.figure.axes[0].get_ylabel()
        'Accuracy (%)'
    """

    name: str
    # Both are by the name of a float's file.
    tables: dict[str, ReportTable] = field(repr=False)
    headings: dict[str, FloatHeading] = field(repr=False)
    picture: "Picture | None" = field(default=None, repr=False)

    @property
    def figure(self) -> "Figure":
        """The Matplotlib figure. What you change in it shows in whatever is saved afterwards."""
        return self._picture().figure

    @property
    def caption(self) -> str:
        """The figure's caption, with the notes that a reader needs."""
        return self._picture().caption

    def latex(self) -> str:
        """The LaTeX floats. That of a figure expects `<name>.pdf` beside it."""
        return "\n".join(self._floats(f"{self.name}.pdf").values())

    def markdown(self) -> str:
        """The tables as Markdown."""
        return "\n".join(map(table_to_markdown, self._tables()))

    def csv(self) -> str:
        """The tables as CSV, with their marks and notes."""
        return "\r\n".join(map(table_to_csv, self._tables()))

    def html(self) -> str:
        """A fragment that needs no other file."""
        png = self.picture.images(["png"])["png"] if self.picture else None
        return render_template("fragment.html", output=self, png=png)

    def __str__(self) -> str:
        return self.markdown() if self.tables else repr(self)

    _repr_html_ = html

    def save(self, path: str | PathLike[str]) -> None:
        """Write one file in the format of its suffix. LaTeX gets the files it needs beside it."""
        path = Path(path).expanduser()
        suffix = path.suffix.lower().removeprefix(".")
        choices = [*IMAGE_FORMATS] if self.picture else []
        choices += ["tex", "md", "csv", "html"] if self.tables else ["tex", "html"]
        if suffix not in choices:
            listed = ", ".join(f".{choice}" for choice in choices)
            raise ValueError(
                f"{self.name} cannot be saved as '{path.suffix}'. Choose from {listed}."
            )
        if suffix == "tex":
            files = self.latex_files(path.name)
        elif suffix in IMAGE_FORMATS:
            files = {path.name: self._picture().images([suffix])[suffix]}
        elif suffix == "csv":
            files = {path.name: _for_excel(self.csv())}
        else:
            files = {path.name: (self.markdown() if suffix == "md" else self.html()).encode()}
        write_files(files, path.parent)

    def write(self, folder: str | PathLike[str]) -> list[Path]:
        """Write every format into a folder."""
        return write_files(self.files(), Path(folder).expanduser())

    def files(self) -> dict[str, bytes]:
        """The content of each file that `write` writes, by its name."""
        files = {f"{name}.csv": _for_excel(table_to_csv(it)) for name, it in self.tables.items()}
        markdown = [self.markdown()] if self.tables else []
        for_latex = f"{self.name}.pdf"
        if self.picture:
            images = self.picture.images(self.picture.output.formats)
            files |= {f"{self.name}.{suffix}": image for suffix, image in images.items()}
            for_screen = min(images, key=["png", "svg", "pdf"].index)
            markdown.append(figure_to_markdown(f"{self.name}.{for_screen}", self.caption))
            for_latex = f"{self.name}.{min(images, key=['pdf', 'png', 'svg'].index)}"
        files[f"{self.name}.md"] = "\n".join(markdown).encode()
        files |= {f"{name}.tex": text.encode() for name, text in self._floats(for_latex).items()}
        return files | self._bibliography()

    def latex_files(self, name: str) -> dict[str, bytes]:
        """All floats in one file of this name, and the image and bibliography that they need."""
        image = f"{Path(name).stem}.pdf"
        files = {name: "\n".join(self._floats(image).values()).encode()}
        if self.picture:
            files[image] = self.picture.images(["pdf"])["pdf"]
        return files | self._bibliography()

    def _floats(self, image: str) -> dict[str, str]:
        floats = {}
        for name, heading in self.headings.items():
            if name in self.tables:
                floats[name] = table_to_latex(self.tables[name], heading)
            elif not image.endswith(".svg"):  # LaTeX cannot include it.
                floats[name] = figure_to_latex(image, self.figure.get_figwidth(), heading)
        return floats

    def _tables(self) -> list[ReportTable]:
        if not self.tables:
            raise ValueError(f"{self.name} is a figure, and has no table. Save it as .pdf or .png.")
        return list(self.tables.values())

    def _picture(self) -> "Picture":
        if not self.picture:
            raise ValueError(f"{self.name} is a table, and has no figure.")
        return self.picture

    def _bibliography(self) -> dict[str, bytes]:
        cites = any(table.citations for table in self.tables.values())
        return {BIBLIOGRAPHY: bibliography().encode()} if cites else {}


def write_files(files: dict[str, bytes], folder: Path) -> list[Path]:
    contents = {folder / name: content for name, content in files.items()}
    write_together(contents)
    return list(contents)


def _for_excel(text: str) -> bytes:
    """Excel reads UTF-8 only after a byte-order mark."""
    return text.encode("utf-8-sig")
