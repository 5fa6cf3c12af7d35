"""Sets a ladder as a table, with its reasons and notes beneath."""

from __future__ import annotations

from ladders import Ladder, speedup
from markup import notices, tag, wrap
from roofline import Roofline
from rows import Row, is_timed, kind_of_times
from wording import rounded

Column = dict[str, str]
CEILINGS = {"copy_rate": "copy", "fma_rate": "FMA", "rsqrt_rate": "rsqrt"}
VERDICTS = {"pass": "ok", "fail": "FAIL", "skip": "skip"}


def figures(rows: dict[str, Row], field: str, unit: str = "", scale: float = 1) -> Column:
    return {
        step: rounded(scale * row[field]) + unit
        for step, row in rows.items()
        if row["status"] == "pass" and field in row
    }


def speed_columns(rows: dict[str, Row], prefix: str = "") -> dict[str, Column]:
    prefix += kind_of_times(rows.values())
    unit = next((row["unit"] for row in rows.values() if "unit" in row), "rate")
    fields = {field for row in rows.values() for field in row}
    ceiling = next((name for field, name in CEILINGS.items() if field in fields), "peak")
    return {
        f"{prefix}ms": figures(rows, "ms"),
        f"{prefix}{unit}": figures(rows, "rate"),
        f"{prefix}of {ceiling} rate": figures(rows, "of_peak", "%", 100),
        f"{prefix}bound": {step: row["bound"] for step, row in rows.items() if "bound" in row},
    }


def roofline_columns(line: Roofline) -> dict[str, Column]:
    intensities = {point.step: rounded(point.intensity) for point in line.points}
    if line.measured:
        return {"flops per byte": intensities}
    limit = "peak" if any(point.intensity for point in line.points) else "the memory's rate"
    bounds = {point.step: f"{rounded(point.height)}%" for point in line.points}
    return {"flops per counted byte": intensities, f"at most, of {limit}": bounds}


def base_columns(ladder: Ladder) -> dict[str, Column]:
    ratios = {step: speedup(ladder.rows.get(step), row) for step, row in ladder.base.items()}
    title = f"{kind_of_times(ladder.base.values())}vs base"
    return {
        "base check": {step: VERDICTS[row["status"]] for step, row in ladder.base.items()},
        **speed_columns(ladder.base, "base "),
        title: {step: f"{rounded(ratio)}x" for step, ratio in ratios.items() if ratio},
    }


def ladder_table(ladder: Ladder, line: Roofline) -> str:
    rows = ladder.rows
    checks = {step: VERDICTS[row["status"]] for step, row in rows.items()}
    columns = {
        "check": {step: checks.get(step, "not run") for step in ladder.steps},
        **speed_columns(rows),
        "vs CPU": figures(rows, "vs_cpu", "x"),
        "vs library": figures(rows, "vs_library", "x"),
        **roofline_columns(line.only(ladder.name)),
        **base_columns(ladder),
    }
    columns = {title: column for title, column in columns.items() if column}
    lines = [wrap("tr", (tag("th", title) for title in ["step", *columns]))]
    for step in ladder.steps:
        texts = [column.get(step, "") for column in columns.values()]
        cells = [tag("td", text, "failed" if text == "FAIL" else "") for text in texts]
        lines.append("\n" + wrap("tr", [tag("th", step), *cells]))
    return wrap("div", [wrap("table", lines)], "scrolls") + "\n"


def reasons(rows: dict[str, Row], status: str, verb: str) -> list[str]:
    return [
        f"{step} {verb}: {row.get('reason', 'no reason is given')}"
        for step, row in rows.items()
        if row["status"] == status
    ]


def ladder_notes(ladder: Ladder) -> str:
    notes = reasons(ladder.rows, "skip", "was skipped")
    notes += reasons(ladder.base, "fail", "failed in the base")
    skipped_here = {step for step, row in ladder.rows.items() if row["status"] == "skip"}
    others = {step: row for step, row in ladder.base.items() if step not in skipped_here}
    notes += reasons(others, "skip", "was skipped in the base")
    for step, row in ladder.rows.items():
        if is_timed(row) and "note" in row:
            notes.append(f"{step}: {row['note']}.")
        if is_timed(row) and "slower" in row:
            notes.append(f"{step} can lose to the step above. On an H100, {row['slower']}.")
        if "unpredicted" in row:
            notes.append(f"{step} has no prediction: {row['unpredicted']}.")
        if "ms_with_copies" in row:
            time = rounded(row["ms_with_copies"])
            notes.append(f"With copies to and from the device, {step} takes {time} ms.")
    notes += {row["sampling"] for row in ladder.rows.values() if "sampling" in row}
    return notices(reasons(ladder.rows, "fail", "failed"), "problem") + notices(notes, "note")
