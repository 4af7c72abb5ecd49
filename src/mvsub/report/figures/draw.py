"""Drawing any kind of figure, without touching pyplot or the user's Matplotlib settings."""

import io
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from mvsub.report.cells import Cell
from mvsub.report.figures import comparisons, embeddings, scores, training
from mvsub.report.figures.canvas import Drawing
from mvsub.report.figures.palette import Palette
from mvsub.report.figures.style import settings, wrap
from mvsub.report.formulas import split_at
from mvsub.report.specs import FigureOutput
from mvsub.report.words import sentences

_KINDS: dict[str, Callable[[Any, Sequence[Cell], Palette], Drawing]] = {
    "bars": scores.bars,
    "curve": scores.curve,
    "heatmap": scores.heatmap,
    "time": comparisons.time,
    "ranks": comparisons.ranks,
    "history": training.history,
    "tsne": embeddings.tsne,
    "affinity": embeddings.affinity,
}
# A file holds no date, so that the same records give the same bytes.
_SAVE_OPTIONS: dict[str, dict[str, Any]] = {
    "png": {"pil_kwargs": {"compress_level": 3}},
    "pdf": {"metadata": {"CreationDate": None}},
    "svg": {"metadata": {"Date": None}},
}
_MARGIN_INCHES = 0.08


@dataclass(frozen=True)
class Picture:
    """A finished figure. What a reader must know is in its caption, and not in the image."""

    output: FigureOutput
    figure: Figure
    caption: str
    omitted_panels: int

    def images(self, formats: Iterable[str]) -> dict[str, bytes]:
        """The figure as it is now, in each format."""
        images = {}
        engine = self.figure.get_layout_engine()
        with _figure_settings(self.output):
            for name in formats:
                file = io.BytesIO()
                self.figure.savefig(file, format=name, **_SAVE_OPTIONS[name])
                images[name] = file.getvalue()
                self.figure.set_layout_engine(None)  # The layout is slow, and one serves all.
        self.figure.set_layout_engine(engine)
        return images


def draw(
    kind: str,
    output: FigureOutput,
    cells: Sequence[Cell],
    palette: Palette,
    formulas: frozenset[str],
) -> Picture:
    with _figure_settings(output):
        drawing = _KINDS[kind](output, cells, palette)
        figure = drawing.figure
        FigureCanvasAgg(figure)
        frame: list[Any] = list(figure.legends)
        if output.title:
            frame.append(figure.suptitle(wrap(output.title, 0.8 * figure.get_figwidth())))
        _set_formulas(figure, formulas)
        if len(output.size) == 2:
            figure.set_figheight(output.size[1])
        else:
            heights = [it.get_window_extent().height / figure.dpi + _MARGIN_INCHES for it in frame]
            figure.set_figheight(figure.get_figheight() + sum(heights))
    caption = sentences(output.caption, drawing.description, *drawing.notes)
    return Picture(output, figure, caption, drawing.omitted_panels)


@contextmanager
def _figure_settings(output: FigureOutput) -> Iterator[None]:
    with rc_context(settings(output.font_size)), warnings.catch_warnings():
        # Without a font for its script a name shows as boxes, which is warning enough.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _set_formulas(figure: Figure, formulas: Collection[str]) -> None:
    """Have Matplotlib read these formulas as mathematics, and nothing else."""
    texts = figure.findobj(Text)  # This also makes the ticks, while our settings hold.
    if not formulas:
        return
    ticks = [it for axes in figure.axes for it in axes.get_xticklabels() + axes.get_yticklabels()]
    for text in texts + ticks:
        pieces = split_at(formulas, text.get_text())
        has_other_dollars = any("$" in plain for plain in pieces[::2])
        # An axis writes its ticks anew at each drawing, so their dollars cannot be escaped.
        if len(pieces) > 1 and not (has_other_dollars and text in ticks):
            pieces[::2] = [plain.replace("$", r"\$") for plain in pieces[::2]]
            text.set(text="".join(pieces), parse_math=True)
