"""Draws rooflines. Names stand in a row or a column outside the plot, so none hides another."""

from __future__ import annotations

import math

from canvas import BASE, FAINT, INK, THIS_RUN, as_svg, label
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator
from roofline import Point, Roofline
from wording import rounded

COLOURS = ["#1769aa", "#c2410c", "#2e7d32", "#7b3fa0", "#00838f", "#ad1457", "#6d4c41"]
MARKERS = "osD^v"
NAME_INCHES, OVERVIEW_INCHES = 0.17, 3.6


def spread(wanted: list[float], gap: float) -> list[float]:
    """Moves ascending places in [0, 1] until they are `gap` apart."""
    places = list(wanted)
    for index in range(1, len(places)):
        places[index] = max(places[index], places[index - 1] + gap)
    limit = 1.0
    for index in reversed(range(len(places))):
        places[index] = min(places[index], limit)
        limit = places[index] - gap
    return places


def share(value: float, limits: tuple[float, float]) -> float:
    return math.log(value / limits[0]) / math.log(limits[1] / limits[0])


def with_flops(line: Roofline | None) -> list[Point]:
    return [point for point in line.points if point.intensity] if line else []


def without_flops(line: Roofline | None) -> list[Point]:
    return [point for point in line.points if not point.intensity] if line else []


def scale_heights(axes: Axes, heights: list[float], title: str) -> None:
    axes.set_yscale("log")
    axes.set_ylim(min(min(heights) / 2, max(heights) / 20), max(heights) * 2)
    if max(heights) / min(heights) < 100:
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: rounded(value)))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.set_ylabel(title)
    axes.grid(axis="y")


def draw_roofs(axes: Axes, line: Roofline, base: Roofline | None, with_ridge: bool) -> None:
    points = with_flops(line) + with_flops(base)
    roofs = [(line, INK, "-"), *([(base, BASE, "--")] if base else [])]
    ridges = [each.peak / each.slope for each, _, _ in roofs if each.peak and each.slope]
    intensities = [point.intensity for point in points] + (ridges if with_ridge else [])
    left, right = min(intensities) / 4, max(intensities) * 4
    bends = [left, *sorted(ridge for ridge in ridges if left < ridge < right), right]
    heights = [point.height for point in points]
    for each, colour, style in roofs:
        if each.slope or each.peak:
            roof = [each.roof(bend) for bend in bends]
            axes.plot(bends, roof, style, color=colour, linewidth=1.3)
            heights.append(roof[-1])
    axes.set_xscale("log")
    axes.set_xlim(left, right)
    if right / left < 100:
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: rounded(value)))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel("flops per byte" if line.measured else "flops per counted byte")
    axes.grid(axis="x")
    scale_heights(axes, heights, "GFLOP/s" if line.measured else "upper bound, % of peak")


def draw_marks(
    axes: Axes,
    places: list[tuple[float, float]],
    colour: str,
    marker: str = "o",
    base: bool = False,
) -> None:
    axes.plot(
        [place[0] for place in places],
        [place[1] for place in places],
        marker,
        color=BASE if base else colour,
        markerfacecolor="none" if base else colour,
        markersize=8 if base else 5,
        alpha=0.85,
    )


def draw_name(
    axes: Axes, text: str, mark: tuple[float, float], place: float, colour: str, above: bool
) -> None:
    start = (0.5, 0) if above else (0, 0.5)
    leader = {"arrowstyle": "-", "color": colour, "linewidth": 0.5, "alpha": 0.5, "relpos": start}
    axes.annotate(
        label(text),
        mark,
        xytext=(place, 1.03) if above else (1.04, place),
        textcoords="axes fraction",
        rotation=90 if above else 0,
        horizontalalignment="center" if above else "left",
        verticalalignment="bottom" if above else "center",
        color=colour,
        arrowprops=leader,
    )


def places_of(points: list[Point]) -> list[tuple[float, float]]:
    return [(point.intensity, point.height) for point in points]


def ladder_roofline(line: Roofline, base: Roofline | None) -> str:
    """One ladder, with every step named."""
    points = sorted(with_flops(line), key=lambda point: (point.height, -point.intensity))
    if not points:
        return ""
    inches = max(1.7, NAME_INCHES * len(points))
    figure = Figure(figsize=(3.2, inches))
    axes = figure.add_axes((0, 0, 1, 1))
    # Measured steps share one intensity, and a distant ridge would squeeze them together.
    draw_roofs(axes, line, base, with_ridge=not line.measured)
    draw_marks(axes, places_of(with_flops(base)), BASE, base=True)
    draw_marks(axes, places_of(points), THIS_RUN)
    wanted = [share(point.height, axes.get_ylim()) for point in points]
    for index, place in enumerate(spread(wanted, NAME_INCHES / inches)):
        point = points[index]
        draw_name(axes, point.step, (point.intensity, point.height), place, INK, above=False)
    return as_svg(figure, f"The roofline of {points[0].ladder}")


def draw_all_measured(axes: Axes, inches: float, line: Roofline, base: Roofline | None) -> None:
    draw_roofs(axes, line, base, with_ridge=True)
    draw_marks(axes, places_of(with_flops(base)), BASE, base=True)
    ascending = sorted(with_flops(line), key=lambda point: (point.height, point.intensity))
    highest = {point.ladder: point for point in ascending}
    tops = sorted(highest.values(), key=lambda point: point.intensity)
    wanted = [share(top.intensity, axes.get_xlim()) for top in tops]
    for index, place in enumerate(spread(wanted, NAME_INCHES / inches)):
        top, colour = tops[index], COLOURS[index % len(COLOURS)]
        marks = places_of(with_flops(line.only(top.ladder)))
        draw_marks(axes, marks, colour, MARKERS[index % len(MARKERS)])
        draw_name(axes, top.ladder, (top.intensity, top.height), place, colour, above=True)


def draw_all_on_roof(axes: Axes, line: Roofline) -> None:
    """On the roof, marks hide each other, so each ladder repeats its own in a lane beneath."""
    draw_roofs(axes, line, None, with_ridge=True)
    names = list(dict.fromkeys(point.ladder for point in with_flops(line)))
    depth = 1.2 * NAME_INCHES * len(names) / OVERVIEW_INCHES
    lanes = axes.inset_axes((0, -0.08 - depth, 1, depth), sharex=axes)
    for index, name in enumerate(names):
        places = places_of(with_flops(line.only(name)))
        style = COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)]
        draw_marks(axes, places, *style)
        draw_marks(lanes, [(intensity, index) for intensity, _ in places], *style)
    lanes.set_yticks(range(len(names)), [label(name) for name in names])
    lanes.set_ylim(len(names) - 0.5, -0.5)
    lanes.set_xlabel(axes.get_xlabel())
    lanes.grid()
    axes.set_xlabel("")


def draw_all_without_flops(axes: Axes, line: Roofline, base: Roofline | None) -> None:
    points = without_flops(line)
    names = list(dict.fromkeys(point.ladder for point in points))
    others = [point for point in without_flops(base) if point.ladder in names]
    for group in (others, points):
        marks = [(float(names.index(point.ladder)), point.height) for point in group]
        draw_marks(axes, marks, FAINT, base=group is others)
    title = "% of the copy rate" if line.measured else "upper bound, % of the memory's rate"
    scale_heights(axes, [100, *(point.height for point in points + others)], title)
    axes.axhline(100, color=INK, linewidth=1.3)
    axes.set_xlim(-0.7, len(names) - 0.3)
    axes.set_xticks(range(len(names)), [label(name) for name in names], rotation=90)
    axes.tick_params(axis="x", length=0, pad=6)
    axes.set_title("no flops", fontsize=9)


def whole_roofline(line: Roofline, base: Roofline | None) -> str:
    """Every step, with each ladder named. Zero has no place on a logarithmic axis, so jobs
    without flops get a strip of their own."""
    if not line.points:
        return ""
    plotted = {point.ladder for point in with_flops(line)}
    aside = {point.ladder for point in without_flops(line)}
    main = max(6.5, NAME_INCHES * len(plotted)) if plotted else 0
    strip, gutter = 0.3 + 0.22 * len(aside), 0.9
    width = main + gutter + strip
    figure = Figure(figsize=(width, OVERVIEW_INCHES))
    if plotted:
        axes = figure.add_axes((0, 0, main / width, 1))
        if line.measured:
            draw_all_measured(axes, main, line, base)
        else:
            draw_all_on_roof(axes, line)
    if aside:
        axes = figure.add_axes((1 - strip / width, 0, strip / width, 1))
        draw_all_without_flops(axes, line, base)
    return as_svg(figure, "The roofline of every step")
