"""Draws a ladder as bars: rates where every step has one, and else times."""

from __future__ import annotations

from canvas import BASE, FAILURE, FAINT, THIS_RUN, as_svg, label
from ladders import Ladder
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from rows import Row, is_timed, kind_of_times
from wording import rounded

COLOURS = {"this run": THIS_RUN, "base": BASE}


def measure(timed: list[Row]) -> tuple[str, str]:
    """The field that all of these rows have, and the title of its axis."""
    kind = kind_of_times(timed)
    if all("rate" in row and row.get("unit") == timed[0].get("unit") for row in timed):
        return "rate", f"{kind}{label(timed[0].get('unit', 'rate'))} (longer is faster)"
    return "ms", f"{kind}ms (shorter is faster)"


def draw_bar(axes: Axes, place: float, height: float, run: str, row: Row, field: str) -> None:
    length = row[field] if is_timed(row) else 0
    figure = "no prediction" if "unpredicted" in row else rounded(length)
    axes.barh(place, length, height, color=COLOURS[run])
    axes.annotate(
        {"fail": "failed", "skip": "skipped"}.get(row["status"], figure),
        (length, place),
        xytext=(3, 0),
        textcoords="offset points",
        verticalalignment="center",
        fontsize=8,
        color=FAILURE if row["status"] == "fail" else FAINT,
    )


def draw_bars(ladder: Ladder, runs: dict[str, dict[str, Row]]) -> str:
    timed = [row for rows in runs.values() for row in rows.values() if is_timed(row)]
    if not timed:
        return ""
    field, title = measure(timed)
    steps = ladder.steps
    figure = Figure(figsize=(3.9, len(steps) * (0.12 + 0.14 * len(runs))))
    axes = figure.add_axes((0, 0, 1, 1))
    height = 0.76 / len(runs)
    for order, (run, rows) in enumerate(runs.items()):
        for step, row in rows.items():
            place = steps.index(step) + (order - (len(runs) - 1) / 2) * height
            draw_bar(axes, place, height, run, row, field)
    axes.set_yticks(range(len(steps)), [label(step) for step in steps])
    axes.set_ylim(len(steps) - 0.5, -0.5)
    axes.set_xlim(0, 1.15 * max(row[field] for row in timed) or 1)
    axes.set_xlabel(title)
    axes.locator_params(axis="x", nbins=5)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    if ladder.base:
        keys = [Patch(color=COLOURS[run], label=run) for run in runs]
        axes.legend(handles=keys, loc="lower left", bbox_to_anchor=(0, 1), ncol=2, borderpad=0)
    return as_svg(figure, f"The steps of {ladder.name}: {' and '.join(runs)}")


def ladder_charts(ladder: Ladder) -> list[str]:
    """Times of different kinds never share an axis."""
    runs = {run: rows for run, rows in [("this run", ladder.rows), ("base", ladder.base)] if rows}
    if ladder.mixes_times:
        return [draw_bars(ladder, {run: rows}) for run, rows in runs.items()]
    return [draw_bars(ladder, runs)]
