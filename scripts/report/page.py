"""Puts the report together as one page that needs no other file."""

from __future__ import annotations

import base64
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import charts
from ladders import Ladder, group_ladders, job_settings
from markup import definitions, escape, heading, link, notices, tag, wrap
from pictures import Picture
from roofline import MODEL_GPU, MODEL_RIDGE, Roofline, counted_roofline, measured_roofline
from rows import REQUIRED, Row, is_emulated, is_step, ladder_name, machine_name, step_key
from tables import ladder_notes, ladder_table
from wording import counted, rounded

EMULATED = "This run is on the CPU emulator ({why}). Its times are predicted, not measured."
COUNTED = (
    "Nothing here is a measured speed. Each step sits on the roof of a GPU whose ridge point is "
    f"{MODEL_RIDGE:g} flops per byte, as on {MODEL_GPU}, at the job's flops over the bytes that "
    "its kernels move in global memory, counted in 32-byte sectors. Its height is an upper bound "
    "if every sector comes from the GPU's memory; a cache that serves some of them lifts it."
)
MEASURED = (
    "Each mark is a step: across, the job's flops over the least bytes it must move; up, its flops "
    "over its time. The gap to the roof is what the step leaves unused."
)


@dataclass
class Report:
    why_emulated: str
    facts: dict[str, str]
    rows: list[Row]
    base_name: str = ""
    base: list[Row] = field(default_factory=list)
    kernels: list[Row] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    @property
    def device(self) -> str:
        rows = [row for row in self.rows if is_step(row)] or self.rows
        unnamed = "the CPU emulator" if self.why_emulated else "a GPU"
        return machine_name(rows[0]) if rows else unnamed


def tally(rows: list[Row]) -> str:
    count = Counter(row["status"] for row in rows)
    return (
        f"{counted(count['pass'], 'step')} passed, {count['fail']} failed, {count['skip']} skipped"
    )


def opening(report: Report, ladders: list[Ladder]) -> str:
    failed = [row for row in report.rows if row["status"] == "fail"]
    names = ", ".join(" ".join(step_key(row)) for row in failed)
    problems = [f"Failed: {names}."] if failed else []
    remarks = [EMULATED.format(why=report.why_emulated)] if report.why_emulated else []
    if report.base:
        remarks.append(f"The base is {report.base_name}, run on {machine_name(report.base[0])}.")
        shared = {ladder.name for ladder in ladders}
        absent = dict.fromkeys(name for name in map(ladder_name, report.base) if name not in shared)
        if absent:
            remarks[-1] += f" Only in the base, and not shown: {', '.join(absent)}."
    remarks += filter(None, [charts.WHY_NO_CHARTS, *report.remarks])
    failing = {ladder_name(row) for row in failed}
    links = [
        link(ladder.name, f"ladder-{ladder.name}", "failed" if ladder.name in failing else "")
        for ladder in ladders
    ]
    return (
        tag("h1", f"PMPP Lab on {report.device}")
        + notices([tally(report.rows) + "."], "lead")
        + notices(problems + report.problems, "problem")
        + notices(remarks)
        + wrap("nav", links)
    )


def device_properties(row: Row) -> str:
    facts = {
        name.replace("_", " "): f"{value:,}" if isinstance(value, int) else str(value)
        for name, value in row.items()
        if name not in REQUIRED
    }
    return wrap("details", [tag("summary", f"Properties of {row['device']}"), definitions(facts)])


def machine_section(report: Report) -> str:
    return (
        heading(2, "Device and versions", "machine")
        + definitions({"device": report.device, **report.facts})
        + "".join(device_properties(row) for row in report.rows if not is_step(row))
    )


def describe_roofs(line: Roofline) -> str:
    copy = f"{rounded(line.slope)} GB/s" if line.slope else "not measured by these exercises"
    fma = f"{rounded(line.peak)} GFLOP/s" if line.peak else "not measured by these exercises"
    roofs = f"The sloping roof is the copy rate, {copy}; the flat one is the FMA rate, {fma}."
    if line.slope and line.peak:
        roofs += f" They meet at {rounded(line.peak / line.slope)} flops per byte."
    return roofs


def roofline_figure(line: Roofline, base: Roofline | None) -> str:
    chart = charts.of_roofline(line, base)
    text = f"{MEASURED} {describe_roofs(line)}" if line.measured else COUNTED
    if chart and base:
        text += " Rings and the dashed roof are the base."
    return tag("p", text) + (wrap("div", [chart], "scrolls overview") if chart else "")


def roofline_section(report: Report, line: Roofline, base: Roofline | None) -> str:
    placed = {(point.ladder, point.step) for point in line.points}
    passed = [step_key(row) for row in report.rows if is_step(row) and row["status"] == "pass"]
    unplaced = ", ".join(" ".join(key) for key in passed if key not in placed)
    section = heading(2, "Roofline", "roofline")
    section += roofline_figure(line, base if line.measured else None)
    if unplaced:
        section += tag("p", f"Not placed, for want of counted bytes or a time: {unplaced}.", "note")
    if base and base.points and not line.measured:
        section += heading(3, f"The base, measured on {machine_name(report.base[0])}", "base")
        section += roofline_figure(base, None)
    return section


def ladder_section(report: Report, ladder: Ladder, line: Roofline, base: Roofline | None) -> str:
    names = [*job_settings(ladder.first), "block"]
    settings = [f"{name} {ladder.first[name]}" for name in names]
    settings += {
        f"predicted for {row['predicted_for']} at size {row['predicted_size']}"
        for row in ladder.rows.values()
        if "predicted_for" in row
    }
    counted_at = {kernel["size"] for kernel in report.kernels if ladder_name(kernel) == ladder.name}
    settings += [f"bytes counted at size {size}" for size in counted_at - {ladder.first["size"]}]
    unmatched = ["The base does not have this exercise."] if report.base and not ladder.base else []
    drawn = charts.of_ladder(ladder, line, base if line.measured else None)
    return (
        heading(3, ladder.name, f"ladder-{ladder.name}")
        + tag("p", " · ".join(settings), "note")
        + notices(filter(None, [" ".join(ladder.differences() + unmatched)]))
        + wrap("div", drawn, "charts")
        + ladder_table(ladder, line)
        + ladder_notes(ladder)
    )


def picture_figure(picture: Picture) -> str:
    if not picture.data:
        return tag("p", f"No picture of {picture.topic}: {picture.caption}", "notice")
    source = f"data:image/{picture.kind};base64,{base64.b64encode(picture.data).decode()}"
    image = f'<img alt="The output of {escape(picture.topic)}" src="{source}">'
    return wrap("figure", [image, tag("figcaption", f"{picture.topic}, {picture.caption}")]) + "\n"


def render(report: Report) -> str:
    ladders = group_ladders(report.rows, report.base)
    if report.why_emulated:
        line = counted_roofline(report.rows, report.kernels)
    else:
        line = measured_roofline(report.rows)
    base = None
    if report.base and not is_emulated(report.base[0]):
        base = measured_roofline(report.base)
        names = {ladder.name for ladder in ladders}
        base.points = [point for point in base.points if point.ladder in names]

    body = [opening(report, ladders), machine_section(report)]
    if ladders:
        body += [roofline_section(report, line, base), heading(2, "Ladders", "ladders")]
        body += [ladder_section(report, ladder, line, base) for ladder in ladders]
    if report.pictures:
        body.append(heading(2, "Pictures", "pictures"))
        body.append(wrap("div", map(picture_figure, report.pictures), "pictures"))
    head = [
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        tag("title", f"PMPP Lab on {report.device}"),
        wrap("style", [Path(__file__).with_name("page.css").read_text(encoding="utf-8")]),
    ]
    return f'<!DOCTYPE html>\n<html lang="en">{wrap("head", head)}\n{wrap("body", body)}</html>\n'
