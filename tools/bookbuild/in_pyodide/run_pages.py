"""Under Pyodide: run the pages that /mounted/pages.json lists, and write results.json there."""

import contextlib
import json
import os
from pathlib import Path
from typing import Any

from edukmeans.browser.outputs import markdown_html
from edukmeans.browser.session import Session
from edukmeans.practice.hints import hints, solution_code


def run_page(lang: str, folder: str, cells: list[dict[str, Any]]) -> list[dict[str, Any]]:
    os.chdir(folder)
    session = Session(lang)
    above: list[str] = []
    results = []
    for cell in cells:
        session.catch_up([*above, cell["code"]])
        result = session.results[-1]
        found: dict[str, Any] = {"html": result.html}
        if result.error is None:
            above.append(cell["code"])
        else:
            found["error"] = f"{type(result.error).__name__}: {result.error}"
        if isinstance(result.error, ModuleNotFoundError):
            found["missing"] = (result.error.name or "").partition(".")[0]
        if cell["task"]:
            with contextlib.suppress(ValueError):  # The build reports a task that does not exist.
                found["hints"] = [markdown_html(hint) for hint in hints(cell["task"])]
                found["solution"] = solution_code(cell["task"])
        results.append(found)
    session.forget()
    return results


pages = json.loads(Path("/mounted/pages.json").read_bytes())
Path("/mounted/results.json").write_text(json.dumps([run_page(**page) for page in pages]))
