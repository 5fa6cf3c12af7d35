"""The navigation of each language, found from the folders."""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

from links import local_links
from pages import Page, all_pages
from twins import twin_of

CHINESE = {
    "Home": "首页",
    "Notes": "笔记",
    "Questions": "复习题",
    "Glossary": "术语表",
    "Editions": "版本对照",
    "Manual": "手册（英文）",
    "Changelog": "更新记录（英文）",
}


@dataclass
class Entry:
    """A page, or a section with children."""

    title: str
    path: Path | None = None
    children: list["Entry"] = field(default_factory=list)


def title_of(path: Path) -> str:
    found = re.search(r"^# +(.+)", path.read_text(encoding="utf-8-sig"), re.MULTILINE)
    return found[1].replace("`", "").strip() if found else path.stem


def chapter(root: Path, name: str) -> Entry:
    folder = root / "Exercises" / name
    pages = [Entry("Notes", root / f"Blogs/{name}.md"), Entry("Questions", folder / "README.md")]
    for readme in sorted(folder.glob("Exercise*/README.md")):
        pages.append(Entry(readme.parent.name.partition("-")[2], readme))
    return Entry(name, children=pages)


def manual(root: Path) -> Entry:
    """In the order in which the README last names the pages, which is that of its table."""
    links = local_links(Page(root, root / "README.md"))
    order = {target: place for place, (_, target, _) in enumerate(links)}
    paths = sorted(root.glob("Blogs/manual/*.md"))
    paths.sort(key=lambda path: order.get(path, sys.maxsize))
    return Entry("Manual", children=[Entry(title_of(path), path) for path in paths])


def settled(entries: list[Entry], twins: dict[Path, Path], words: dict[str, str]) -> list[Entry]:
    """Without what is missing. A page that has no twin stands in for it."""
    kept = []
    for entry in entries:
        title = words.get(entry.title, entry.title)
        if entry.path and entry.path.is_file():
            kept.append(Entry(title, twins.get(entry.path, entry.path)))
        elif children := settled(entry.children, twins, words):
            if title.startswith("Chapter") and children[0].path:
                title = title_of(children[0].path)
            kept.append(
                Entry(re.sub(r"^(?:Chapter|第) (\d+)\D*?[:：] *", r"\1 ", title), None, children)
            )
    return kept


def outlines(root: Path) -> dict[str, list[Entry]]:
    chinese = [page for page in all_pages(root) if page.is_chinese]
    twins = {english.path: page.path for page in chinese if (english := twin_of(page))}
    chapters = {path.stem for path in [*root.glob("Blogs/Chapter*.md"), *root.glob("Exercises/*")]}
    home = root / "README.md"
    entries = [
        Entry("Home", home),
        *(chapter(root, name) for name in sorted(chapters)),
        Entry("Glossary", root / "Blogs/glossary.md"),
        Entry("Editions", root / "Blogs/editions.md"),
        manual(root),
        Entry("Changelog", root / "CHANGELOG.md"),
    ]
    other_home = [Entry("中文", twins[home])] if home in twins else []
    return {
        "en": [*settled(entries, {}, {}), *other_home],
        "zh": [*settled(entries, twins, CHINESE), Entry("English", home)],
    }
