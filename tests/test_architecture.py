import ast
import subprocess
import sys

import pytest

import trochoid
from tests.judges import ROOT
from trochoid import motion

# A module may import its own package and the layers below, but not its neighbours.
LAYERS = [
    {"__init__", "__main__"},
    {"cli"},
    {"report"},
    {"motion"},
    {"simulating"},
    {"building", "conversions"},
    {"design_file", "file_checks", "library", "curves"},
    {"designs"},
    {"pump", "mechanisms", "export"},
    {"product"},
    {"mass", "fasteners"},
    {"assembly"},
    {"geometry", "formats", "result"},
    {"parameters", "storage"},
    {"findings", "hardware", "version"},
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "trochoid":
            yield from node.module.split(".")[1:2] or [alias.name for alias in node.names]


def test_imports_run_one_way():
    wrong = [
        (path.name, target)
        for path in (ROOT / "trochoid").rglob("*.py")
        for owner in [path.relative_to(ROOT / "trochoid").with_suffix("").parts[0]]
        for target in imported(path)
        if target != owner and DEPTH[target] <= DEPTH[owner]
    ]
    assert wrong == []


@pytest.mark.parametrize("command", ["", "rotors", "pump", "cart-pole", "simulate", "build"])
def test_help_imports_no_numpy(command):
    line = [sys.executable, "-X", "importtime", "-m", "trochoid", *command.split(), "--help"]
    done = subprocess.run(line, capture_output=True, text=True, cwd=ROOT, check=True)
    assert "usage: trochoid" in done.stdout
    assert "numpy" not in done.stderr


@pytest.mark.parametrize("package", [trochoid, motion])
def test_every_public_name_exists_and_is_in_the_manual(package):
    manual = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    assert [n for n in package.__all__ if not getattr(package, n) or n not in manual] == []
