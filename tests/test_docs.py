import re

import pytest

from ratefive.cli import main
from ratefive.settings import help_by_variable
from tests.support.processes import ROOT

REFERENCE = (ROOT / "docs" / "reference.md").read_text()
DOCS = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [*sorted(ROOT.glob("*.md")), *DOCS, *sorted((ROOT / "app").rglob("*.md"))]
SOURCE_FOLDERS = ("app", "models", "templates", "static", "migrations", "benchmarks", "tests")
SOURCE_SUFFIXES = {".py", ".html", ".js", ".css", ".toml", ".yaml"}


def name_of(path):
    return str(path.relative_to(ROOT))


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def links_in(page):
    return re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(page))


def anchors_of(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)", prose_of(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("name", [*(f"ratefive {c}" for c in main.commands), *help_by_variable()])
def test_every_command_and_setting_is_documented(name):
    assert f"`{name}" in REFERENCE


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_link_and_anchor_resolves(page):
    assert [link for link in links_in(page) if not resolves(link, page)] == []


def test_every_page_that_code_templates_and_messages_name_exists():
    files = [path for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*")]
    sources = [path for path in (*files, *ROOT.iterdir()) if path.suffix in SOURCE_SUFFIXES]
    named = [
        (name_of(path), link)
        for path in (*sources, ROOT / "Dockerfile", ROOT / ".ci" / "run")
        for link in re.findall(r"(?<![\w/])docs/[\w/-]+\.md(?:#[\w-]+)?", path.read_text())
    ]
    assert named
    assert [(path, link) for path, link in named if not resolves(link, ROOT / "README.md")] == []


def test_the_readme_lists_every_page():
    assert set(map(name_of, DOCS)) <= set(links_in(ROOT / "README.md"))


@pytest.mark.parametrize("page", DOCS, ids=name_of)
def test_every_benchmark_that_a_page_names_exists(page):
    names = re.findall(r"python -m benchmarks\.(\w+)", page.read_text())
    assert [name for name in names if not (ROOT / "benchmarks" / f"{name}.py").exists()] == []
