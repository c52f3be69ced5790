import ast
import graphlib
import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

import edukmeans

PACKAGE = Path(edukmeans.__file__).parent
RUNS = {"core", "words", "runs"}
TEACHING = RUNS | {"arithmetic", "scenes", "algorithms"}
PLAIN_PYTHON = TEACHING | {"estimators", "datasets", "figures", "markup", "maths", "players"}
EVERY_VIEW = PLAIN_PYTHON | {"plots", "widgets", "files"}
ALLOWED = {
    "core": set(),
    "words": set(),
    "datasets": {"words"},
    "maths": {"words"},
    "runs": RUNS,
    "arithmetic": RUNS,
    "scenes": RUNS | {"arithmetic"},
    "algorithms": TEACHING,
    "estimators": TEACHING,
    "figures": TEACHING,
    "players": PLAIN_PYTHON,
    "plots": RUNS | {"scenes"},
    "widgets": EVERY_VIEW,
    "questions": PLAIN_PYTHON | {"widgets"},
    "slides": EVERY_VIEW | {"tables"},
    "exams": EVERY_VIEW | {"questions", "slides"},
    "tables": EVERY_VIEW,
    "practice": PLAIN_PYTHON | {"course"},
    "browser": PLAIN_PYTHON | {"practice", "widgets"},
}
LIBRARIES = {  # Any other folder imports numpy at most.
    "maths": {"latex2mathml"},
    "runs": {"numpy", "tqdm"},
    "estimators": {"numpy", "sklearn"},  # only inside the methods that scikit-learn calls
}
FREE_TO_IMPORT = {"plots", "widgets", "slides", "exams", "tables"}


def test_importing_the_package_loads_numpy_only():
    code = "import sys; old = set(sys.modules); import edukmeans; print(*set(sys.modules) - old)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    packages = {name.split(".")[0] for name in loaded if "cython" not in name}
    assert packages - sys.stdlib_module_names == {"edukmeans", "numpy"}


def imports(path):
    package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", [path.parent.name for path in PACKAGE.glob("*/__init__.py")])
def test_imports_run_one_way(folder):
    names = [name.split(".") for path in (PACKAGE / folder).rglob("*.py") for name in imports(path)]
    assert {name[1] for name in names if name[0] == "edukmeans"} <= ALLOWED[folder] | {folder}
    outside = {name[0] for name in names} - sys.stdlib_module_names - {"edukmeans"}
    assert folder in FREE_TO_IMPORT or outside <= LIBRARIES.get(folder, {"numpy"})


def test_only_the_estimators_import_their_fast_code():
    users = {
        path.relative_to(PACKAGE).parts[0]
        for path in PACKAGE.rglob("*.py")
        if any(name.startswith("edukmeans.estimators.fast") for name in imports(path))
    }
    assert users == {"estimators"}


def test_no_modules_import_each_other():
    graph = {}
    for path in PACKAGE.rglob("*.py"):
        module = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        graph[module] = {part for name in imports(path) for part in (name, name.rpartition(".")[0])}
    order = list(graphlib.TopologicalSorter(graph).static_order())  # It raises on a circle.
    assert order.index("edukmeans.runs.recorder") < order.index("edukmeans.runs.builder")
