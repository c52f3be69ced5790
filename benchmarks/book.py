"""The book's speed in Chromium, beside a bare page that starts Pyodide and imports numpy.

python run.py site
python benchmarks/book.py [SITE]
"""

import gzip
import shutil
import statistics
import sys
import tempfile
import threading
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page
from timing import heading, row

sys.path.insert(0, str(Path(__file__).parents[1] / "tools"))
from bookbuild import ROOT, fetch, serve  # noqa: E402
from bookbuild.python_files import read_folder  # noqa: E402
from jupyter_driver import chromium  # noqa: E402

ROUNDS = 7
DRAG_SECONDS = 3
ASSIGN = """def assign(X, centers):
    return ((X[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1)"""
BARE_PAGE = """<script>
const worker = new Worker("worker.js", { type: "module" });
worker.onmessage = () => { window.finished = performance.now() };
</script>"""
BARE_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const numpy = fetch("numpy.zip").then((response) => response.arrayBuffer());
const pyodide = await loadPyodide();
pyodide.unpackArchive(await numpy, "zip", { extractDir: "/packages" });
pyodide.runPython("import sys; sys.path.append('/packages'); import numpy");
postMessage("");
"""
# Each of these clocks runs in the page, so that the driver's own delays are left out.
PRESS_CHECK = """(cell) => new Promise((resolve) => {
  const start = performance.now();
  const passed = () => cell.querySelector(".verdict.passed") && resolve([start, performance.now()]);
  new MutationObserver(passed).observe(cell.querySelector(".output"), { childList: true });
  cell.querySelector("button.primary").click();
})"""
CHOOSE_POINT = """(player, row) => new Promise((resolve) => {
  const start = performance.now();
  const panels = player.shadowRoot.querySelector(".panels");
  const shown = () => panels.querySelector("table") && resolve(performance.now() - start);
  new MutationObserver(shown).observe(panels, { childList: true, subtree: true });
  const number = player.shadowRoot.querySelector("input[type=number]");
  number.value = row;
  number.dispatchEvent(new Event("input"));
})"""
DRAG = """(player, [clientX, y, seconds]) => new Promise((resolve) => {
  const start = performance.now();
  const canvas = player.shadowRoot.querySelector("canvas");
  const revisions = new Set();
  const move = (now) => {
    const clientY = y + 60 * Math.sin((now - start) / 300);
    canvas.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX, clientY }));
    revisions.add(player.show.revision);
    if (now - start < 1000 * seconds) requestAnimationFrame(move);
    else resolve((revisions.size - 1) / seconds);
  };
  requestAnimationFrame(move);
})"""


def write_bare_page(folder: Path) -> None:
    """Pyodide as it is published, and numpy without its tests, as the book has it."""
    libraries = fetch.fetched()
    shutil.copytree(libraries / "node_modules/pyodide", folder)
    with zipfile.ZipFile(folder / "numpy.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in read_folder(libraries / "python/numpy", "numpy/").items():
            archive.writestr(name, content)
    (folder / "index.html").write_text(BARE_PAGE)
    (folder / "worker.js").write_text(BARE_WORKER)


@contextmanager
def served(folder: Path) -> Iterator[str]:
    with serve.server(folder, port=0) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@contextmanager
def cold_page(browser: Browser, address: str) -> Iterator[Page]:
    """A page with an empty cache, and with the answer to `assign` already typed."""
    with browser.new_context(viewport={"width": 1366, "height": 900}) as context:
        record = f"JSON.stringify({{ code: `{ASSIGN}` }})"
        context.add_init_script(f"localStorage['edukmeans:v1:answer:assign'] = {record}")
        page = context.new_page()
        page.goto(address, wait_until="commit")
        yield page


def bare_start(browser: Browser, address: str) -> float:
    with cold_page(browser, address) as page:
        return page.wait_for_function("window.finished", polling=500).json_value() / 1000


def verdicts(browser: Browser, address: str) -> tuple[float, float]:
    """Seconds from a cold open to the first verdict, and for a check once Python is ready."""
    with cold_page(browser, address) as page:
        cell = page.locator("[data-task=assign]:has(button.primary)")
        _, first = cell.evaluate(PRESS_CHECK)
        page.wait_for_selector(".strip[data-state=quiet]", state="attached")
        start, end = cell.evaluate(PRESS_CHECK)
        return first / 1000, (end - start) / 1000


def ready_player(page: Page, player: Locator) -> Locator:
    player.scroll_into_view_if_needed()
    page.wait_for_selector(".strip[data-state=quiet]", state="attached")
    return player


def arithmetic(browser: Browser, address: str) -> float:
    with cold_page(browser, address) as page:
        button = page.get_by_role("button", name="Arithmetic")
        player = ready_player(page, page.locator("edukmeans-player", has=button).last)
        player.get_by_role("button", name="Next").click()
        player.get_by_role("button", name="Arithmetic").click()
        player.locator(".panels table").first.wait_for()
        times = [player.evaluate(CHOOSE_POINT, point) for point in range(1, ROUNDS + 1)]
        return statistics.median(times) / 1000


def drag_rate(browser: Browser, address: str) -> float:
    """Frames a second that have a new picture, while a center is dragged up and down."""
    with cold_page(browser, address) as page:
        player = ready_player(page, page.locator("edukmeans-player"))
        box = player.locator("canvas").first.bounding_box()
        assert box is not None
        y = box["y"] + box["height"] / 2
        for share in (0.3, 0.7, 0.5):
            page.mouse.click(box["x"] + box["width"] * share, y, delay=200)
        page.mouse.down()
        return player.evaluate(DRAG, [box["x"] + box["width"] / 2, y, DRAG_SECONDS])


def page_with(site: Path, pattern: str, text: str) -> str:
    paths = [path for path in sorted(site.glob(pattern)) if text in path.read_text("utf-8")]
    return paths[0].relative_to(site).as_posix()


def main(site: Path) -> None:
    exercise = page_with(site, "notebooks/exercises/*.html", 'data-task="assign"')
    lessons = {
        "k-means": page_with(site, "notebooks/02*.html", "edukmeans-player"),
        "EM": page_with(site, "notebooks/07*.html", "edukmeans-player"),
    }
    with tempfile.TemporaryDirectory() as temporary:
        write_bare_page(Path(temporary, "bare"))
        with served(Path(temporary, "bare")) as bare, served(site) as book, chromium() as browser:
            rounds = [
                (bare_start(browser, bare), *verdicts(browser, book + exercise))
                for _ in range(ROUNDS)
            ]
            baseline, first, later = map(statistics.median, zip(*rounds))
            heading("the book", "measured", "goal")
            ratio = f"{first:.2f} s, {first / baseline:.2f} of the bare page's {baseline:.2f} s"
            row("from a cold open to the first verdict", ratio, "1.3")
            row("a check of `assign`", f"{later:.3f} s", "0.2 s")
            for name, lesson in lessons.items():
                seconds = arithmetic(browser, book + lesson)
                row(f"a point's arithmetic, {name}", f"{seconds:.3f} s", "0.2 s")
            rate = drag_rate(browser, f"{book}playground.html")
            row("a drag in the playground", f"{rate:.0f} frames a second", "at least 30")
    size = sum(len(gzip.compress(path.read_bytes())) for path in site.glob("_python/*/*"))
    row("Python's download, compressed", f"{size / 1e6:.1f} MB", "11 MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "site")
