"""Published data: textbook examples, measurements and a photograph."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

FILES = Path(__file__).parent / "files"
PENGUINS_CSV = FILES / "penguins.csv"  # all 344 rows, with their text and missing values


class NamedArray(np.ndarray):
    """A numpy array whose `columns` label the axes of pictures. Arithmetic gives plain arrays."""

    columns: tuple[str, ...] | None = None

    def __new__(cls, values: Any, columns: Sequence[str]) -> "NamedArray":
        array = np.asarray(values, dtype=float).view(cls)
        array.columns = tuple(columns)
        return array

    def __getitem__(self, index: Any) -> Any:
        part = np.asarray(self)[index]
        if not self.columns or np.ndim(part) != 2:
            return part
        names = np.broadcast_to(np.array(self.columns), self.shape)[index]
        return (
            NamedArray(part, names[0].tolist()) if len(part) and (names == names[0]).all() else part
        )

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def _cells(name: str) -> np.ndarray:
    return np.loadtxt(FILES / f"{name}.csv", dtype=str, delimiter=",", encoding="utf-8")


def _named(cells: np.ndarray) -> NamedArray:
    return NamedArray(cells[1:].astype(float), cells[0].tolist())


def five_points() -> np.ndarray:
    """(5, 2). Example 14.2 of Li Hang's Statistical Learning Methods."""
    return np.array([[0.0, 2.0], [0.0, 0.0], [1.0, 0.0], [5.0, 0.0], [5.0, 2.0]])


def seven_points() -> np.ndarray:
    """(7, 1). The running example of chapter 11 of Mathematics for Machine Learning."""
    return np.array([[-3.0], [-2.5], [-1.0], [0.0], [2.0], [4.0], [5.0]])


def nineteen_points() -> np.ndarray:
    """(19, 2). The first rows of the k-means sample in Harrington's Machine Learning in Action."""
    return _cells("nineteen_points")[1:].astype(float)


def watermelon() -> NamedArray:
    """(30, 2). Watermelon data set 4.0, from section 9.4 of Zhou's Machine Learning."""
    return _named(_cells("watermelon"))


def old_faithful() -> NamedArray:
    """(272, 2). How long the geyser erupted, and the wait until its next eruption, in minutes."""
    return _named(_cells("old_faithful"))


def iris() -> NamedArray:
    """(150, 4). Anderson's measurements of iris flowers, in centimetres."""
    return _named(_cells("iris")[:, :4])


def iris_species() -> np.ndarray:
    """The species of each row of `iris()`."""
    return _cells("iris")[1:, 4]


def _measured_penguins() -> np.ndarray:
    cells = _cells("penguins")
    return cells[(cells[:, 2:6] != "NA").all(axis=1)]


def penguins() -> NamedArray:
    """(342, 4). Bill, flipper and mass of the Palmer penguins that have all four measurements."""
    return _named(_measured_penguins()[:, 2:6])


def penguin_species() -> np.ndarray:
    """The species of each row of `penguins()`."""
    return _measured_penguins()[1:, 0]


def chelsea() -> np.ndarray:
    """(150, 226, 3). A photograph of a cat: red, green and blue from 0 to 255 for each pixel."""
    return np.load(FILES / "chelsea.npy")
