import ast
import importlib.util
import subprocess
import sys

import pytest

from edukmeans.course import PACKAGE

ALLOWED = {
    "core": set(),
    "datasets": set(),
    "views": {"core", "datasets", "files"},
    "practice": {"core", "datasets", "views", "course", "files"},
    "tables": {"core", "views", "files"},
}


def test_importing_the_package_loads_numpy_only():
    code = "import sys; old = set(sys.modules); import edukmeans; print(*set(sys.modules) - old)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {
        name.split(".")[0] for name in loaded if "cython" not in name
    } - sys.stdlib_module_names == {
        "edukmeans",
        "numpy",
    }


def imports(path):
    package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", ALLOWED)
def test_imports_run_one_way(folder):
    names = [name.split(".") for path in (PACKAGE / folder).rglob("*.py") for name in imports(path)]
    assert {name[1] for name in names if name[0] == "edukmeans"} <= ALLOWED[folder] | {folder}
    if not ALLOWED[folder]:  # scikit-learn is imported only inside the method that it calls
        outside = {name[0] for name in names} - sys.stdlib_module_names
        assert outside <= {"edukmeans", "numpy", "sklearn"}
