"""What MkDocs calls. It lays out and indexes the pages, which reach it already rendered, because
its own dialect of Markdown is not GitHub's.
"""

import re
import sys
from html import escape, unescape
from pathlib import Path

from contents import Contents
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import StructureItem
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Link, Navigation, Section
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents
from mkdocs.utils.templates import TemplateContext
from outline import Entry, outlines, title_of

ROOT = Path(__file__).resolve().parents[2]

contents = Contents(ROOT)
paths: dict[str, Path] = {}  # By the name that MkDocs knows the page under.
navigations: dict[str, Navigation] = {}


def language_of(path: Path) -> str:
    return "zh" if path.is_relative_to(ROOT / "Blogs/zh") else "en"


def source_name(path: Path) -> str:
    return contents.address_of(path).removesuffix(".html") + ".md"


def on_config(config: MkDocsConfig) -> None:
    config.theme.static_templates.clear()  # The sitemap and the 404 page need a server's address.


def on_files(files: Files, config: MkDocsConfig) -> None:
    paths.update({source_name(path): path for path in sorted(contents.html)})
    for name in paths:
        files.append(File.generated(config, name, content=""))
    for path in contents.pictures:
        files.append(File.generated(config, contents.address_of(path), abs_src_path=str(path)))


def navigation(language: str, entries: list[Entry], files: Files) -> Navigation:
    """A page belongs to the navigation of its own language, and the other one links to it."""
    pages: list[Page] = []

    def item_of(entry: Entry) -> StructureItem:
        if not entry.path:
            section = Section(entry.title, [item_of(child) for child in entry.children])
            for child in section.children:
                child.parent = section
            return section
        file = files.src_uris[source_name(entry.path)]
        if language_of(entry.path) != language:
            return Link(entry.title, file.url)
        assert file.page
        file.page.title = entry.title
        pages.append(file.page)
        return file.page

    result = Navigation([item_of(entry) for entry in entries], pages)
    for before, after in zip(pages, pages[1:], strict=False):
        before.next_page, after.previous_page = after, before
    result.homepage = pages[0] if pages else None
    return result


def on_nav(nav: Navigation, config: MkDocsConfig, files: Files) -> None:
    for page in nav.pages:  # MkDocs has chained them all, by their names.
        page.parent = page.previous_page = page.next_page = None
    for language, entries in outlines(ROOT).items():
        navigations[language] = navigation(language, entries, files)


def table_of_contents(html: str) -> TableOfContents:
    top: list[AnchorLink] = []
    for level, anchor, title in re.findall(r'<h([1-3]) id="([^"]*)">(.*?)</h\1>', html, re.DOTALL):
        siblings = top
        while siblings and siblings[-1].level < int(level):
            siblings = siblings[-1].children
        siblings.append(AnchorLink(re.sub(r"<[^>]*>", "", title), unescape(anchor), int(level)))
    return TableOfContents(top)


def on_page_content(_: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    path = paths[page.file.src_uri]
    html = contents.html[path]
    page.toc = table_of_contents(html)
    if path.suffix == ".md":
        page.meta["title"] = escape(title_of(path))
        if page.parent and re.search(r"Chapter\d+(/README)?\.md$", path.as_posix()):
            page.meta["tags"] = [page.title]  # In the results, notes and questions share a title.
    else:
        page.meta.update(title=escape(path.name), search={"exclude": True}, hide=["toc"])
    return html


def on_page_context(
    context: TemplateContext, page: Page, config: MkDocsConfig, nav: Navigation
) -> None:
    language = language_of(paths[page.file.src_uri])
    config.theme["language"] = language
    context["nav"] = navigations[language]


def on_post_build(config: MkDocsConfig) -> None:
    """From file://, a page may not fetch JSON, and the theme asks for this script instead."""
    index = Path(config.site_dir, "search/search_index.json")
    index.with_suffix(".js").write_bytes(b"var __index = " + index.read_bytes())
    if contents.with_dead_links:
        names = ", ".join(sorted(contents.with_dead_links))
        print(f"warning: links to missing files are plain text in {names}", file=sys.stderr)
