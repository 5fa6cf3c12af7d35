"""Draws the ladders that end at a library or at the copy rate, as the README's chart.

Usage: chart.py < run.jsonl > Blogs/manual/ladders.svg
"""

import math
import sys
from html import escape

from targets import Ladder, Target, read_ladders, read_targets

WIDTH, LEFT, RIGHT, TOP, ROW = 820, 170, 640, 64, 22
SLOWEST, FASTEST = 1 / 1000, 2.0
INK, FAINT, GRID = "#1f2933", "#66707a", "#e4e7eb"
BOOK, MET, MISSED = "#9aa5b1", "#1769aa", "#b3261e"
YARDSTICKS = {"vs_library": "the library", "of_peak": "a copy"}


def x_of(speed: float) -> float:
    share = math.log(min(max(speed, SLOWEST), FASTEST) / SLOWEST) / math.log(FASTEST / SLOWEST)
    return round(LEFT + share * (RIGHT - LEFT), 1)


def text(x: float, y: float, words: str, anchor: str = "start", colour: str = INK) -> str:
    return (
        f'<text x="{x}" y="{y + 4}" text-anchor="{anchor}" fill="{colour}">{escape(words)}</text>'
    )


def line(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return f'<path d="M{x1} {y1}L{x2} {y2}" stroke="{colour}"/>'


def dot(x: float, y: float, radius: float, colour: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}"/>'


def draw_ladder(ladder: Ladder, target: Target, y: int) -> list[str]:
    steps = [row["step"] for row in ladder.rows if "ms" in row and row["step"] != "library"]
    places = [x_of(ladder.measure(step, target.measure)) for step in steps]
    top = ladder.measure(target.step, target.measure)
    colour = MET if top >= target.least else MISSED
    return [
        text(LEFT - 12, y, ladder.title, "end"),
        line(min(places), y, max(places), y, BOOK),
        *(dot(x, y, 3.5, BOOK) for x in places),
        dot(x_of(top), y, 5.5, colour),
        text(RIGHT + 14, y, f"{top:.2f}x {YARDSTICKS[target.measure]}", colour=colour),
    ]


def main() -> None:
    ladders, _ = read_ladders(sys.stdin)
    # Where an exercise has two targets, the last is for the step that does the library's job.
    drawn = [t for t in read_targets() if t.any_size and t.measure in YARDSTICKS and not t.setting]
    targets = {target.exercise: target for target in drawn}
    first_cases = {ladder.exercise: ladder for ladder in reversed(ladders)}
    bottom = TOP + ROW * len(targets)
    device = ladders[0].rows[0]["device"]
    shapes = [
        f'<rect width="{WIDTH}" height="{bottom + 30}" fill="white"/>',
        text(
            12, 16, f"Speed of each step against NVIDIA's library or a plain copy, on an {device}"
        ),
        dot(LEFT, 38, 3.5, BOOK),
        text(LEFT + 10, 38, "a step on the way", colour=FAINT),
        dot(LEFT + 150, 38, 5.5, MET),
        text(LEFT + 162, 38, "the top of the ladder", colour=FAINT),
    ]
    for speed in [0.001, 0.01, 0.1, 1]:
        shapes.append(
            line(x_of(speed), TOP - 12, x_of(speed), bottom - 6, INK if speed == 1 else GRID)
        )
        name = f"{speed}x or less" if speed == SLOWEST else f"{speed}x"
        shapes.append(text(x_of(speed), bottom + 8, name, "middle", FAINT))
    for number, target in enumerate(targets.values()):
        shapes += draw_ladder(first_cases[target.exercise], target, TOP + ROW * number)
    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 30}"'
        ' font-family="sans-serif" font-size="13">',
        *shapes,
        "</svg>",
        sep="\n",
    )


if __name__ == "__main__":
    main()
