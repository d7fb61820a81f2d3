"""The paper's side-by-side panels as an image. Matplotlib draws them, since Plotly would need a browser."""

from collections.abc import Sequence
from io import BytesIO

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from fpc_core.evaluation.exploring.exploration import Exploration
from fpc_core.figures import style
from fpc_core.web.palette import SCORE_AXES

_ACROSS = 3
_LOOK = {
    "font.size": 15,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,  # A $ in a file's name is a $.
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
}


def panels(explorations: Sequence[tuple[str, Exploration]], as_rows: bool) -> Figure:
    """One panel for each named exploration, with support as rows or as a share."""
    across, down = min(len(explorations), _ACROSS), -(-len(explorations) // _ACROSS)
    figure = Figure((max(4.45 * across, 7), 4.4 * down + 0.6), layout="constrained")
    for at, (name, exploration) in enumerate(explorations):
        axes = figure.add_subplot(down, across, at + 1)
        _panel(axes, name, exploration, as_rows)
        if at % across == 0:
            axes.set_ylabel(SCORE_AXES[exploration.settings.measure])
    if all(exploration.settings.measure == "information_gain" for _, exploration in explorations):
        top = max(axes.get_ylim()[1] for axes in figure.axes)
        for axes in figure.axes:
            axes.set_ylim(0, top)
    keys = {str(key.get_label()): key for axes in figure.axes for key in axes.get_legend_handles_labels()[0]}
    legend = figure.legend(
        keys.values(), keys, loc="outside lower center", ncols=_ACROSS, frameon=False, markerscale=3
    )
    for key in filter(None, legend.legend_handles):
        key.set_alpha(1)
    return figure


def image(explorations: Sequence[tuple[str, Exploration]], as_rows: bool, format: str) -> bytes:
    content = BytesIO()
    with rc_context(_LOOK):  # type: ignore[arg-type]
        panels(explorations, as_rows).savefig(content, format=format, dpi=200)
    return content.getvalue()


def _panel(axes: Axes, name: str, exploration: Exploration, as_rows: bool) -> None:
    picture, whole = exploration.picture, exploration.patterns.table.total if as_rows else 1
    x, y, label = picture.bound
    axes.plot(whole * x, y, color="#333A45", linewidth=2, label=label, zorder=3)
    for label, patterns, colour in (
        ("Under min support", exploration.below, style.NEUTRAL),
        ("Frequent patterns", exploration.patterns, style.PATTERNS),
    ):
        if len(patterns):
            _, x, y, *_ = picture.points(patterns)
            # As pixels, so that a cloud of any size gives a small file with nothing thinned out.
            axes.scatter(whole * x, y, 8, colour, alpha=0.45, linewidths=0, label=label, rasterized=True)
    axes.set_title(name + " (incomplete)" * (not exploration.patterns.complete), fontweight="bold")
    axes.set(xlim=(0, whole), ylim=(0, 1.05 * picture.top))
    axes.set_xlabel("Support (rows)" if as_rows else "Support (share of rows)")
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10], integer=as_rows))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}") if as_rows else PercentFormatter(1, 0))
