"""The look that all figures share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from matplotlib import font_manager
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from mvsub.report.words import SUPERSCRIPTS

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#333333")
_MARKERS = "osD^vP<X>ph"
_DASHES = ("-", "--", ":", "-.")
_HATCHES = ("", "/////", ".....", "xxxxx")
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


@dataclass(frozen=True)
class SeriesStyle:
    """How the series with this index is drawn. Shape and pattern back up the colour."""

    index: int

    @property
    def colour(self) -> str:
        return _COLOURS[self.index % len(_COLOURS)]

    @property
    def marker(self) -> str:
        return _MARKERS[self.index % len(_MARKERS)]

    @property
    def dashes(self) -> str:
        return _DASHES[self.index // len(_COLOURS) % len(_DASHES)]

    @property
    def hatch(self) -> str:
        return _HATCHES[self.index // len(_COLOURS) % len(_HATCHES)]


@cache
def settings() -> dict[Any, Any]:
    installed = set(font_manager.get_font_names())
    return {
        "font.family": ["DejaVu Sans", *[name for name in _CJK_FONTS if name in installed][:1]],
        "font.size": 8,
        "axes.titlesize": 8.5,
        "figure.titlesize": 9.5,
        # A dollar sign in a user's name is a dollar sign.
        "text.parse_math": False,
        "text.usetex": False,
        "axes.formatter.useoffset": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": "#e4e4e4",
        "grid.linewidth": 0.6,
        "lines.linewidth": 1.2,
        "lines.markersize": 3.8,
        "hatch.linewidth": 0.5,
        "errorbar.capsize": 1.5,
        "legend.frameon": False,
        # Publishers refuse Type 3 fonts.
        "pdf.fonttype": 42,
        # With one resolution for both, drawing reuses the layout's measurements of text.
        "figure.dpi": 200,
        "savefig.dpi": 200,
    }


def spans_decades(values: Sequence[float]) -> bool:
    """Whether a logarithmic axis suits these values."""
    return min(values) > 0 and max(values) / min(values) >= 50


def label_log_axis(axis: Axis, low: float, high: float) -> None:
    """Plain-text ticks, in place of Matplotlib's mathtext ones."""
    steps = (1.0,) if high / low > 30 else (1.0, 2.0, 5.0)
    axis.set_major_locator(LogLocator(subs=steps, numticks=8))
    axis.set_minor_locator(NullLocator())
    as_powers = low < 1e-3 or high > 1e3
    axis.set_major_formatter(FuncFormatter(lambda value, _: number_text(value, as_powers)))


def number_text(value: float, as_power: bool) -> str:
    """A number, written as a power of ten if that is wanted and it is one."""
    if as_power and value > 0 and math.isclose(value, 10.0 ** round(math.log10(value))):
        return "10" + str(round(math.log10(value))).translate(SUPERSCRIPTS)
    return f"{value:g}"
