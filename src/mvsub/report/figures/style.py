"""Matplotlib's settings for all figures, and the text on their axes."""

import math
import re
import textwrap
from collections.abc import Sequence
from functools import cache
from typing import Any

from matplotlib import font_manager, rcParams
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from mvsub.report.words import SUPERSCRIPTS

# In inches: one column of a two-column paper, and both.
COLUMN_WIDTH = 3.4
PAGE_WIDTH = 7.0
# At this font size, about 16 characters fit in an inch.
_BASE_FONT_SIZE = 8
_CHARACTERS_PER_INCH = 16
_CJK_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Source Han Sans SC",
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "SimHei",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
    "Arial Unicode MS",
)


@cache
def settings(font_size: float) -> dict[Any, Any]:
    installed = set(font_manager.get_font_names())
    return {
        "font.family": ["DejaVu Sans", *[name for name in _CJK_FONTS if name in installed][:1]],
        "font.size": font_size,
        "axes.titlesize": "medium",
        "figure.titlesize": "large",
        # A dollar sign in a user's name is a dollar sign.
        "text.parse_math": False,
        "text.usetex": False,
        "axes.formatter.useoffset": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": "#e4e4e4",
        "grid.linewidth": 0.6,
        "hatch.linewidth": 0.5,
        "errorbar.capsize": 1.5,
        "legend.frameon": False,
        "legend.handlelength": 2.6,
        "legend.columnspacing": 1.2,
        "legend.handletextpad": 0.5,
        # Publishers refuse Type 3 fonts.
        "pdf.fonttype": 42,
        # With one resolution for both, drawing reuses the layout's measurements of text.
        "figure.dpi": 200,
        "savefig.dpi": 200,
        "savefig.bbox": "standard",
        # The same records give the same file.
        "svg.hashsalt": "mvsub",
    }


def font_scale() -> float:
    """How much larger than usual the text of the figure being drawn is."""
    return rcParams["font.size"] / _BASE_FONT_SIZE


def text_inches(n_characters: int) -> float:
    return n_characters * font_scale() / _CHARACTERS_PER_INCH


def wrap(text: str, inches: float) -> str:
    """The text in lines of at most this width. A formula cannot span lines, so it stays whole."""
    width = max(int(inches / text_inches(1)), 8)
    if text.count("$") < 2:
        return textwrap.fill(text, width)
    tied = re.sub(r"\$[^$]+\$", lambda formula: formula[0].replace(" ", "\0"), text)
    lines = textwrap.fill(tied, width, break_long_words=False, break_on_hyphens=False)
    return lines.replace("\0", " ")


def spans_decades(values: Sequence[float], factor: float = 50) -> bool:
    """Whether a logarithmic axis suits these values."""
    return min(values) > 0 and max(values) / min(values) >= factor


def label_log_axis(axis: Axis, low: float, high: float) -> None:
    """Plain-text ticks, in place of Matplotlib's mathtext ones."""
    steps = (1.0,) if high / low > 30 else (1.0, 2.0, 5.0)
    axis.set_major_locator(LogLocator(subs=steps, numticks=8))
    axis.set_minor_locator(NullLocator())
    as_powers = len(steps) == 1 and (low < 1e-3 or high > 1e3)
    axis.set_major_formatter(FuncFormatter(lambda value, _: number_text(value, as_powers)))


def number_text(value: float, as_power: bool) -> str:
    """A number, written as a power of ten if that is wanted and it is one."""
    if as_power and value > 0 and math.isclose(value, 10.0 ** round(math.log10(value))):
        return "10" + str(round(math.log10(value))).translate(SUPERSCRIPTS)
    return f"{value:g}"
