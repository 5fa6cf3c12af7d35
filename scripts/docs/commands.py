"""The commands on the pages run, on the emulator, in a copy of the project."""

import os
import re
import shlex
import subprocess
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pages import Page, line_of
from sandbox import sandbox

TAKES_AN_EXERCISE = {"all", "run", "test", "check", "explain", "sweep", "report", "try", "hint"}
# CI runs these on every exercise, tries the bugs and builds the book.
RUN_ANYWAY = {"all", "run", "test", "check", "explain", "try", "book"}
# The lab's exit status, which make passes on only in its last line.
FOUND_A_FAULT, REFUSED = 1, 2
PLACEHOLDERS = {"EX=topic": "EX=vector-multiply", "BUG=name": "BUG=end-missing"}
SECONDS = 300
PREFIX = "build/installed"


@dataclass(frozen=True)
class Command:
    folder: str
    line: str
    statuses: frozenset[int]
    where: str = field(compare=False)


def shown_lines(page: Page) -> Iterator[tuple[int, str, str]]:
    """Each command with its line, and the words that say what to expect of it."""
    for fence in page.fences():
        if fence.language == "sh" and not fence.marker.startswith("not run: "):
            for line in fence.code.replace("\\\n", " ").splitlines():
                command, _, comment = line.partition(" #")
                yield fence.line, command.strip(), f"{fence.marker} {comment}"
    for paragraph, span in page.spans():
        if span.type == "code_inline" and span.content.startswith("make "):
            yield line_of(paragraph), span.content, "GPU" if "GPU" in paragraph.content else ""


def home_of(page: Page) -> tuple[str, str]:
    """The folder that the page's commands are typed in, and the exercise that they are about."""
    if re.fullmatch(r"Exercise\d+-.*", page.path.parent.name):
        folder = page.path.parent
        return folder.relative_to(page.root).as_posix(), folder.name.partition("-")[2]
    chapter = re.search(r"Chapter\d+", page.name)
    folders = sorted(page.root.glob(f"Exercises/{chapter[0]}/Exercise*")) if chapter else []
    return ".", folders[0].name.partition("-")[2] if folders else "vector-multiply"


def runs_anyway(root: Path, goal: str, variables: dict[str, str]) -> bool:
    if goal not in RUN_ANYWAY or variables.keys() - {"EX", "BUG"}:
        return False
    file = f"bugs/{variables['BUG']}.cu" if "BUG" in variables else "Makefile"
    return any(root.glob(f"Exercises/*/Exercise??-{variables['EX']}/{file}"))


def as_run(page: Page, line: str, remark: str, settings: list[str]) -> tuple[str, str]:
    """The folder and the make command to run, which is empty where that would show nothing."""
    folder, topic = home_of(page)
    words = shlex.split(line)[1:]
    variables = dict(word.split("=", 1) for word in words if "=" in word)
    rest = [word for word in words if "=" not in word]
    goal = rest[-1] if rest else "all"
    if goal in {"profile", "-C"} or any(value in {"", "...", "…"} for value in variables.values()):
        return folder, ""
    if goal in {"handout", "grade", "autograder"}:  # They need a class, which their tests make.
        return folder, ""
    if "NVCC" in variables:  # It is typed in another project.
        return folder, ""
    variables.pop("WATCH", None)
    if goal == "install":
        variables["PREFIX"] = PREFIX
    if "GPU" in remark or variables.get("BACKEND") == "gpu":
        variables = {name: variables[name] for name in variables if name not in {"SIZE", "BACKEND"}}
    if goal in TAKES_AN_EXERCISE and "-C" not in rest and "FILE" not in variables:
        variables.setdefault("EX", topic)
        if runs_anyway(page.root, goal, variables):
            return folder, ""
        if "INPUT" not in variables:  # The same as at the root, where another page may show it.
            folder = "."
        if goal in {"run", "sweep"}:
            variables["PREDICT"] = "0"
    typed = sorted(f"{name}={value}" for name, value in variables.items())
    return folder, shlex.join(["make", *rest, *typed, *settings])


def commands_of(page: Page, settings: list[str]) -> Iterator[Command]:
    for number, shown, remark in shown_lines(page):
        for placeholder, example in PLACEHOLDERS.items():
            shown = shown.replace(placeholder, example)
        folder, line = home_of(page)[0], shown
        if shown.startswith("make "):
            folder, line = as_run(page, shown, remark, settings)
        statuses = {REFUSED if "refused" in remark else FOUND_A_FAULT if "fails" in remark else 0}
        if shown.startswith("make try"):  # A starter fails, and so does a bug.
            statuses.add(FOUND_A_FAULT)
        if line:
            yield Command(folder, line, frozenset(statuses), page.fault(number, shown))


def failure_of(command: Command, root: Path) -> str | None:
    result = subprocess.run(
        ["timeout", str(SECONDS), "sh", "-c", command.line],
        cwd=root / command.folder,
        env={**os.environ, "PATH": f"{root / PREFIX}/bin:{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    passed_on = re.search(r"Error (\d+)\s*\Z", result.stderr)
    status = int(passed_on[1]) if passed_on else result.returncode
    if status in command.statuses:
        return None
    return f"{command.where}: exits with {status}\n{result.stderr[-600:]}"


def has_its_turn(command: Command) -> bool:
    """TURN=0, 1 or 2 keeps a third of the exercises. The manual's commands build on each other."""
    turn = os.environ.get("TURN", "all")
    topic = re.search(r"\bEX=(\S+)", command.line)
    if turn == "all" or not topic or command.where.startswith(("Blogs/manual/", "README.md")):
        return True
    return zlib.crc32(topic[1].encode()) % 3 == int(turn)


def check_commands(pages: list[Page], settings: list[str]) -> Iterator[str]:
    """Each runs once, in the order of the pages. Only an earlier build makes that quick."""
    shown = (command for page in pages for command in commands_of(page, settings))
    commands = dict.fromkeys(filter(has_its_turn, shown))
    with sandbox(pages[0].root, {(each.folder, each.line) for each in commands}) as root:
        for command in sorted(commands, key=lambda each: each.line.startswith("make clean")):
            if failure := failure_of(command, root):
                yield failure
