"""make report: runs the exercises and writes their page. lab starts it."""

import argparse
import json
import os
import shlex
import sys
from pathlib import Path

from destination import replace_page, save_run
from lab import ROOT, Outcome, call_lab, topic_of
from machine import describe_machine
from pictures import draw_pictures
from rows import is_step, read_base
from wording import Refusal, counted, printable, say

REFUSED, INTERRUPTED = 2, 130


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("make_folder", "folders", "variant", "why_emulated", "cc", "cxx", "nvcc"):
        parser.add_argument(name)
    parser.add_argument("typed", nargs="*", metavar="NAME=value")
    return parser.parse_args()


def passed_on(typed: dict[str, str]) -> dict[str, str]:
    variables = {name: value for name, value in typed.items() if name not in ("OUTPUT", "BASE")}
    # The lab's commands start in a Makefile's folder, which need not be where make was typed.
    if variables.get("INPUT"):
        variables["INPUT"] = os.path.join(os.getcwd(), variables["INPUT"])
    return variables


def unexplained(run: Outcome, folders: list[Path]) -> list[str]:
    """What went wrong that no failed row tells: a crash, or a refusal halfway."""
    if run.status == 0:
        return []
    heard = {row["exercise"] for row in run.rows}
    silent = [topic_of(folder) for folder in folders if topic_of(folder) not in heard]
    problems = [f"No result came from {', '.join(silent)}."] if silent else []
    if run.status == REFUSED or not any(row["status"] == "fail" for row in run.rows):
        problems.append(f"The run did not end well: {run.cause}")
    return problems


def make_report(arguments: argparse.Namespace) -> int:
    typed = dict(word.split("=", 1) for word in sorted(arguments.typed))
    base_name = typed.get("BASE", "")
    destination = Path(typed.get("OUTPUT") or ROOT / "build/report/report.html")
    destination.parent.mkdir(exist_ok=True)
    base = read_base(base_name) if base_name else []
    variables = passed_on(typed)
    folders = [ROOT / name for name in arguments.folders.split()]
    make_folder = ROOT / arguments.make_folder

    say(f"Building and running {counted(len(folders), 'exercise')} ...")
    run = call_lab("run", make_folder, variables, len(folders), relay=True)
    if run.status == REFUSED and not run.rows:
        return REFUSED
    saved = save_run(destination, run.rows) if run.rows else None
    problems = unexplained(run, folders)

    kernels = []
    passed = {row["exercise"] for row in run.rows if is_step(row) and row["status"] == "pass"}
    if arguments.why_emulated and passed:
        say("Counting memory traffic for the roofline ...")
        counts = call_lab("explain", make_folder, {**variables, "BACKEND": "cpu"}, len(passed))
        kernels = counts.rows
        if counts.status != 0 and run.status == 0:
            problems.append(f"Counting for the roofline did not end well: {counts.cause}")
    drawable = [folder for folder in folders if topic_of(folder) in passed]
    pictures = draw_pictures(drawable, arguments.variant, variables)

    say("Writing the page ...")
    # These load matplotlib, which is too slow to come before the refusals above.
    import charts
    import page

    command = shlex.join(["make", "report", *(f"{name}={value}" for name, value in typed.items())])
    facts = {**describe_machine(arguments.cc, arguments.cxx, arguments.nvcc), "command": command}
    report = page.Report(
        why_emulated=arguments.why_emulated,
        facts=facts,
        rows=run.rows,
        base_name=base_name,
        base=base,
        kernels=kernels,
        pictures=pictures,
        problems=problems,
        remarks=[line for line in run.messages if line.startswith("left out: ")],
    )
    replace_page(destination, page.render(report))

    for message in filter(None, [*problems, charts.WHY_NO_CHARTS]):
        say(printable(message))
    summary = f"{page.tally(run.rows)}. The report is {destination}"
    if saved:
        summary += (
            f"\nTo set this run beside a later one: make report BASE={shlex.quote(str(saved))}"
        )
    if typed.get("FORMAT") == "json":
        sys.stdout.writelines(json.dumps(row) + "\n" for row in run.rows)
        say(summary)
    else:
        sys.stdout.buffer.write(os.fsencode(summary + "\n"))
    return 1 if run.status or problems else 0


def main() -> int:
    try:
        return make_report(read_arguments())
    except Refusal as refusal:
        say(f"error: {printable(str(refusal))}")
        return REFUSED
    except OSError as error:
        say(f"error: the report was not written: {printable(str(error))}")
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED


if __name__ == "__main__":
    sys.exit(main())
