"""The benchmarks are run by hand, so nothing else notices when a name that they import moves.

They need peers that the tests don't install, so their imports are read rather than run.
"""

import ast
import pkgutil

import pytest

from tests.support.processes import ROOT


@pytest.mark.parametrize("script", sorted(ROOT.glob("benchmarks/*.py")), ids=lambda path: path.stem)
def test_all_that_a_benchmark_imports_from_the_project_exists(script):
    for node in ast.walk(ast.parse(script.read_text())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith(("ratefive", "tests")):
            for name in node.names:
                pkgutil.resolve_name(f"{node.module}.{name.name}")
