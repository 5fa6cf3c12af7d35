"""Code on a page is the code in the source."""

import re
from collections.abc import Iterator

from pages import Page

LANGUAGES = {"cuda", "c", "cpp"}
GAP = "..."


def significant_lines(code: str) -> list[str]:
    """Indentation and blank lines may differ, and a page has comments of its own."""
    lines = re.sub(r"//.*", "", code).splitlines()
    return [line.strip() for line in lines if line.strip()]


def first_stray_line(excerpt: list[str], source: list[str]) -> str | None:
    """None if each run of lines between gaps is in the source, in this order."""
    position = 0
    for text in "\n".join(excerpt).replace(f"\n{GAP}\n", "\0").split("\0"):
        run = [line for line in text.split("\n") if line != GAP]
        starts = list(range(position, len(source)))
        for offset, line in enumerate(run):
            starts = [at for at in starts if source[at + offset : at + offset + 1] == [line]]
            if not starts:
                return line
        position = starts[0] + len(run) if run else position
    return None


def check_excerpts(page: Page) -> Iterator[str]:
    for fence in page.fences():
        if fence.language not in LANGUAGES or fence.marker == "example":
            continue
        if not fence.marker.startswith("from "):
            yield page.fault(fence.line, "code needs <!-- from FILE --> or <!-- example --> above")
            continue
        name = fence.marker.removeprefix("from ")
        if not (page.root / name).is_file():
            yield page.fault(fence.line, f"{name} does not exist")
            continue
        source = (page.root / name).read_text(encoding="utf-8")
        stray = first_stray_line(significant_lines(fence.code), significant_lines(source))
        if stray is not None:
            yield page.fault(fence.line, f"{name} does not have this line here: {stray}")
