"""Each Chinese page names the English one that it follows, and which version of it."""

import hashlib
import re
from collections.abc import Iterator

from links import local_links
from pages import Page

STAMP = re.compile(r"<!-- twin (\S+) ?(\w*) -->")
NEEDS_A_TWIN = re.compile(r"README\.md|Blogs/[^/]*\.md|Exercises/Chapter\d+/README\.md")


def version_of(english: Page) -> str:
    """Rewrapping changes nothing. The README is translated as far as its limits."""
    text = english.text
    if english.name == "README.md":
        text = text.partition("\n## How fast")[0]
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:10]


def stamp(chinese: Page) -> None:
    """Records that the page has been brought up to date."""

    def current(found: re.Match[str]) -> str:
        return f"<!-- twin {found[1]} {version_of(Page(chinese.root, chinese.root / found[1]))} -->"

    chinese.path.write_text(STAMP.sub(current, chinese.text), encoding="utf-8")


def twin_of(chinese: Page) -> Page | None:
    found = STAMP.search(chinese.text)
    if found and (chinese.root / found[1]).is_file():
        return Page(chinese.root, chinese.root / found[1])
    return None


def check_twins(pages: list[Page]) -> Iterator[str]:
    translated = set()
    for chinese in (page for page in pages if page.is_chinese):
        english = twin_of(chinese)
        if not english:
            yield chinese.fault(1, "needs <!-- twin FILE --> with the path of its English page")
            continue
        translated.add(english.name)
        if f" {version_of(english)} -->" not in chinese.text:
            advice = f"follow it here, then run scripts/docs/check.py stamp {chinese.name}"
            yield chinese.fault(1, f"{english.name} has changed: {advice}")
        for page, twin in [(chinese, english), (english, chinese)]:
            if all(target != twin.path for _, target, _ in local_links(page)):
                yield page.fault(1, f"has no link to its twin, {twin.name}")
    for page in pages:
        if NEEDS_A_TWIN.fullmatch(page.name) and page.name not in translated:
            yield page.fault(1, "has no twin in Blogs/zh")
