"""Turns a GPU run's JSON Lines into the manual's results page, and judges the speed targets.

Usage: results.py TOOLKIT < run.jsonl > Blogs/manual/results.md
Exits with 1 if a step failed, a target was missed, or a ladder goes down and does not say why.
"""

import math
import sys

from targets import KEPT_AT_ANY_SIZE, Ladder, Row, one_larger, read_ladders, read_targets

METHOD = """# Results

One run of every exercise on an {device}, built with {toolkit}. This page is generated:

<!-- not run: they need a GPU -->
```sh
python3 scripts/benchmarks/measure.py > run.jsonl
python3 scripts/benchmarks/results.py "{toolkit}" < run.jsonl > Blogs/manual/results.md
python3 scripts/benchmarks/chart.py < run.jsonl > Blogs/manual/ladders.svg
```

[How steps are timed](trust.md#timing) explains each column. "Of peak" is against the copy rate
for memory-bound work, the rsqrt rate for potential and the FMA rate for the rest, all measured in
the same run. A copy is half writes, so a job that mostly reads can pass 100%. A step marked * is
slower than the one above it in at least one case; the cause stands below its table.
"""


def figure(value: float, field: str, row: Row) -> str:
    if math.isnan(value):
        return ""
    if field.startswith("of_"):
        return f"{value:.1%}"
    if field == "vs_library":
        return f"{value:.3f}x"
    digits = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return digits + {"rate": f" {row.get('unit')}", "ms": "", "tokens_a_second": ""}.get(field, "x")


def print_table(head: list[str], rows: list[list[str]]) -> None:
    for cells in [head, ["---"] * len(head), *rows]:
        print("| " + " | ".join(cells) + " |")


def print_targets(ladders: list[Ladder], others: dict[tuple[str, str], Ladder]) -> bool:
    lines = []
    for target in read_targets():
        absent = Ladder(target.exercise, "", "", [])
        judged = [
            others.get((each.title, target.setting), absent)
            for each in ladders
            if each.exercise == target.exercise and target.only in ("", each.case, target.setting)
        ]
        for ladder in judged or [absent]:
            larger = absent
            if target.any_size and ladder is not absent:
                larger = others.get((ladder.title, one_larger(target.setting, ladder.size)), absent)
            value = ladder.measure(target.step, target.measure)
            odd = larger.measure(target.step, target.measure)
            met = value >= target.least and (not target.any_size or odd >= KEPT_AT_ANY_SIZE * value)
            row = ladder.row(target.step)
            figures = [figure(each, target.measure, row) for each in (target.least, value, odd)]
            measure = target.measure.replace("_", " ")
            verdict = "met" if met else "missed"
            note = larger.row("library").get("note")
            if note and target.measure == "vs_library":
                verdict += f"; `library`: {note}"
            title = f"{ladder.title}, {target.setting}" if target.setting else ladder.title
            lines.append([title, f"`{target.step}`", measure, *figures, verdict])
    print("## Targets\n")
    print("A figure for a size one larger in each dimension must keep four fifths of the first.\n")
    print_table(["exercise", "step", "measure", "at least", "measured", "one larger", ""], lines)
    return all(line[-1].startswith("met") for line in lines)


def print_ladder(ladder: Ladder) -> None:
    rows = ladder.rows
    fields = ["ms", "rate", "of_peak", "vs_cpu", "vs_library"]
    print(f"\n## {ladder.title}\n\nSize {ladder.size}, block {rows[0]['block']}.\n")
    print_table(
        ["step", "check", "ms", "rate", "of peak", "vs CPU", "vs library"],
        [
            [f"`{row['step']}`" + (" *" if "slower" in row else ""), row["status"]]
            + [figure(row.get(field, math.nan), field, row) for field in fields]
            for row in rows
        ],
    )
    notes = [f"`{row['step']}`: {row['note']}." for row in rows if "note" in row]
    notes += [f"`{row['step']}`: {row['reason']}." for row in rows if "reason" in row]
    notes += [f"\\* `{row['step']}`: {row['slower']}." for row in rows if "slower" in row]
    notes += {row["sampling"] for row in rows if "sampling" in row}
    for row in rows:
        if "ms_with_copies" in row and "starts_from" not in rows[0]:
            time = figure(row["ms_with_copies"], "ms", row)
            notes.append(f"With copies, `{row['step']}` takes {time} ms.")
    print("", *notes, sep="\n")


def main() -> int:
    ladders, others = read_ladders(sys.stdin)
    rows = [row for ladder in others.values() for row in ladder.rows]
    if len(sys.argv) != 2 or not rows or any(row["backend"] != "gpu" for row in rows):
        sys.exit(__doc__)
    print(METHOD.format(device=rows[0]["device"], toolkit=sys.argv[1]))
    met = print_targets(ladders, others)
    for ladder in ladders:
        print_ladder(ladder)
        for step in ladder.unmarked_descents():
            print(f"{ladder.title}: {step} is slower than the step above", file=sys.stderr)
            met = False
    return 0 if met and all(row["status"] != "fail" for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
