"""Time from a click to the new picture, in real JupyterLab. Run: python benchmarks/clicks.py

The rival is the usual tutorial: `interact` with a function that builds a new figure.
"""

import statistics
import sys
import tempfile
from pathlib import Path

import nbformat
from timing import heading, row

sys.path.append(str(Path(__file__).parents[1] / "tools"))
from jupyter_driver import chromium, lab_server, open_notebook  # noqa: E402

CLICKS = 15
SET_UP = """
import edukmeans as ek, ipywidgets as w, matplotlib.pyplot as plt, numpy as np
from IPython.display import display
from matplotlib.patches import Ellipse
X = ek.datasets.{data}({n})
run = ek.run_{algorithm}(X, {k}, seed=1)
assert len(run) > {clicks} + 1
"""
PLAIN = """
em = run.algorithm == "gmm"
curve = [frame.log_likelihood if em else frame.objective for frame in run[1:]]
def draw(i):
    frame = run[i]
    figure, (left, right) = plt.subplots(1, 2, figsize=(10.4, 4.7))
    colours = (frame.responsibilities @ np.eye(3)).clip(0, 1) if em else frame.labels
    left.scatter(*X.T, c=colours, s=8)
    left.scatter(*frame.centers.T, c="black", marker="X", s=200)
    for mean, covariance in zip(*frame.mixture[1:]) if em else []:
        variances, axes = np.linalg.eigh(covariance)
        angle = np.degrees(np.arctan2(axes[1, 0], axes[0, 0]))
        left.add_patch(Ellipse(mean, *4 * np.sqrt(variances), angle=angle, fill=False))
    right.plot(curve[:i], "o-")
    plt.show()
slider, button = w.IntSlider(1, min=1, max=len(run) - 1), w.Button(description="Next")
button.on_click(lambda _: setattr(slider, "value", slider.value + 1))
display(button)
w.interact(draw, i=slider);
"""
TIME_A_CLICK = """async (cell) => {
    const picture = () => cell.querySelector(".jp-OutputArea-output img");
    const old = picture().src, start = performance.now();
    [...cell.querySelectorAll("button")].find((b) => b.textContent === "Next").click();
    const shown = (img) => img && img.src !== old && img.complete && img.naturalWidth;
    while (!shown(picture())) await new Promise((done) => setTimeout(done, 1));
    return performance.now() - start;
}"""


def main() -> None:
    heading("click to new picture", "stepper, ms", "`interact`, ms", "ratio")
    with (
        tempfile.TemporaryDirectory() as folder,
        lab_server(Path(folder)) as address,
        chromium() as browser,
    ):
        for name, algorithm, data, k in [
            ("k-means", "kmeans", "uniform", 5),
            ("EM", "gmm", "stretched", 3),
        ]:
            for n in (2000, 20_000):
                set_up = SET_UP.format(data=data, n=n, algorithm=algorithm, k=k, clicks=CLICKS)
                cells = [
                    nbformat.v4.new_code_cell(code) for code in (set_up, "ek.stepper(run)", PLAIN)
                ]
                metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
                notebook = f"{algorithm}{n}.ipynb"
                nbformat.write(
                    nbformat.v4.new_notebook(cells=cells, metadata=metadata), Path(folder, notebook)
                )
                page = open_notebook(browser, address, notebook)
                page.set_viewport_size({"width": 1360, "height": 2200})
                rivals = [page.locator(".jp-CodeCell").nth(i) for i in (1, 2)]
                for cell in rivals:
                    cell.locator("img").first.wait_for()
                times: list[list[float]] = [[], []]
                for _ in range(CLICKS):
                    for cell, taken in zip(rivals, times):
                        page.wait_for_timeout(500)
                        taken.append(cell.evaluate(TIME_A_CLICK))
                ours, plain = map(statistics.median, times)
                row(f"{name}, {n:,} points", f"{ours:.0f}", f"{plain:.0f}", f"{ours / plain:.2f}")
                page.close()


if __name__ == "__main__":
    main()
