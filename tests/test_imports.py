"""The layers of docs/architecture.md, read from the import statements."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[1] / "narrator"
FRONT_ENDS = ("screen", "keypad", "display", "remote", "serving", "hearing", "sound")
COMMANDS_AND_VIEWS = {"commands", "events", "public", "secret", "marks", "ruleset"}
"""A view holds events, marks and the rules as plain data. None of these gives a state, or applies a rule."""


def imports(part):
    """Each name of ours that a package or a module imports, in functions too, as a list of its parts."""
    for path in (*SOURCE.glob(f"{part}.py"), *SOURCE.glob(f"{part}/**/*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                above = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                names = (f"{above}{alias.name}".split(".") for alias in node.names)
                yield from (name[1:] for name in names if name[0] == "narrator")


@pytest.mark.parametrize("package", FRONT_ENDS)
def test_a_front_end_takes_only_commands_and_views_from_the_game(package):
    assert (SOURCE / package).is_dir()
    assert {name[1] for name in imports(package) if name[0] == "game"} <= COMMANDS_AND_VIEWS


def test_the_game_imports_nothing_else_of_ours():
    assert {name[0] for name in imports("game")} == {"game"}


def test_the_inner_parts_import_in_no_circle():
    parts = ("errors", "files", "schema", "folders", "game", "language", "rulesets", "table")
    graph = {part: {name[0] for name in imports(part)} - {part} for part in parts}
    assert set(TopologicalSorter(graph).static_order()) == set(parts)
