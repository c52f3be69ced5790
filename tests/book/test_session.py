"""The session that runs a page's cells. These tests need no browser, so they run it in CPython."""

import html
import json
import re
import sys

import pytest

from edukmeans.browser.outputs import MOST_CHARACTERS
from edukmeans.browser.session import Session
from edukmeans.widgets import host

SETUP = "import numpy as np\nimport edukmeans as ek"
ASSIGN = "def assign(X, centers):\n    return ek.squared_distances(X, centers).arg{}(axis=1)"


@pytest.fixture
def session(monkeypatch):
    monkeypatch.setattr(host, "in_book", False)  # Both are put back afterwards.
    monkeypatch.setattr(sys, "stdin", sys.stdin)
    session = Session("en")
    yield session
    session.forget()


def text(result):
    return html.unescape(re.sub("<.*?>", " ", result["html"])).split()


def shown(session, *cells):
    return " ".join(text(session.run(list(cells))[-1]))


def test_a_cell_sees_the_cells_above_it_and_none_below(session):
    assert shown(session, "x = 1", "x + 1", "x = 10; y = 5", "x + y") == "15"
    assert shown(session, "x = 1", "x + 2") == "3"
    assert "NameError" in shown(session, "x = 1", "y")


def test_a_cell_above_runs_again_only_if_it_or_one_above_it_has_changed(session):
    counting = ["runs = []", "runs.append(1)"]
    assert shown(session, *counting, "len(runs)") == "1"
    assert shown(session, *counting, "len(runs) + 0") == "1"
    assert shown(session, "runs = [0]", counting[1], "len(runs)") == "2"


def test_forgetting_undoes_a_change_inside_an_array(session):
    shown(session, SETUP, "X = np.ones(2)", "X *= 7; np.set_printoptions(sign='+')")
    session.forget()
    assert shown(session, SETUP, "X = np.ones(2)", "X") == "array([1., 1.])"


def test_outputs_keep_their_order_and_a_semicolon_hides_the_value(session):
    assert shown(session, "print('a'); display(1); print('b')\n2") == "a 1 b 2"
    assert shown(session, "2;") == shown(session, "# nothing") == ""


def test_an_error_shows_the_readers_own_lines_and_no_others(session):
    cells = [SETUP, "def f():\n    return np.ones(2).reshape(3)", "x = 1\nf()"]
    result = session.run(cells)[-1]
    assert result["failed"] and result["line"] == 2
    assert " ".join(text(result)).endswith(
        "Line 2: f() Line 2 of a cell above: return np.ones(2).reshape(3)"
    )


@pytest.mark.parametrize(
    "code, expected, line",
    [
        ("x = 1\nif x\n    pass", "SyntaxError: expected ':' Line 2: if x", 2),
        ("x = 1\nreturn x", "SyntaxError: 'return' outside function", 2),
        ("def f():\n    f()\nf()", "RecursionError", 2),
        ("raise SystemExit(3)", "SystemExit: 3", 1),
        ("max(1，2)", "Switch your keyboard to English", 1),
        ("input()", "EOFError", 1),
        ("import absent_library", "For other libraries, use JupyterLab.", 1),
    ],
)
def test_no_error_ends_the_session(session, code, expected, line):
    result = session.run([code])[-1]
    assert expected in " ".join(text(result)) and result["line"] == line
    assert len(result["html"]) < 500
    assert shown(session, code, "1 + 1") == "2"


@pytest.mark.parametrize(
    "code",
    [
        "print('<img src=x>')",
        "'<img src=x>'",
        "raise ValueError('<img src=x>')",
        "def assign(X, centers):\n    raise ValueError('`<img src=x>`')",
    ],
)
def test_the_readers_text_stays_text(session, code):
    page = session.check([code], "assign")[-1]["html"]
    assert "&lt;img src=x&gt;" in page and "<img" not in page


def test_a_flood_of_output_is_cut_and_says_so(session):
    streamed = []
    session.on_print = streamed.append
    page = session.run(["for i in range(50_000): print(i)"])[-1]["html"]
    assert MOST_CHARACTERS < len("".join(streamed)) < len(page) < MOST_CHARACTERS + 200
    assert page.count("Only the first 20,000 characters") == 1


def test_a_check_judges_the_code_as_it_now_stands(session):
    def passes(answer):
        return session.check([SETUP, answer], "assign")[-1].get("passed", False)

    assert passes(ASSIGN.format("min"))
    assert not passes(ASSIGN.format("max"))
    assert passes(ASSIGN.format("min"))
    assert not passes("def assign(X, centers)")  # and the function from before is gone
    assert not passes("")


def test_a_player_answers_with_the_names_of_its_own_cell(session):
    own = "def assign(X, centers):\n    return table(X, centers).argmin(axis=1)"
    stepper = "ek.stepper(ek.run_kmeans(ek.datasets.five_points(), 2, assign=assign))"
    cells = [SETUP, f"table = ek.squared_distances\n{own}", stepper]
    session.run([*cells, "table = None"])
    details = {"name": "restart", "value": None}
    request = json.dumps({"ask": "control", "revision": 0, "details": details})
    answer = json.loads(session.ask(cells, 0, request))
    assert answer["show"]["length"] > 2 and "TypeError" not in json.dumps(answer)
    assert session.ask(cells, 1, request) is None
