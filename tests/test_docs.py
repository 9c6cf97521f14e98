import re

import pytest

from ratefive.cli import main
from ratefive.settings import help_by_variable
from tests.support.processes import ROOT

REFERENCE = (ROOT / "docs" / "reference.md").read_text()
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("name", [*(f"ratefive {c}" for c in main.commands), *help_by_variable()])
def test_every_command_and_setting_is_documented(name):
    assert f"`{name}" in REFERENCE


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_the_docs_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
