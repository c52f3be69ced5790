"""A case is one input to a learner's function. The probes make variations of it."""

import functools
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..words import say
from .display import block


class Case:
    """Arguments by name. `note` marks a special case, and names its entry in the catalogue."""

    def __init__(self, note: str = "", /, **arguments: Any) -> None:
        self.note = note
        self.arguments = {name: _as_array(name, value) for name, value in arguments.items()}
        self.values = tuple(self.arguments.values())
        self.leaves: dict[str, Any] = {}  # the same, with a mixture taken apart
        for name, value in self.arguments.items():
            if not isinstance(value, np.random.Generator):
                self.leaves |= value._asdict() if hasattr(value, "_asdict") else {name: value}
        self.arrays = {name: a for name, a in self.leaves.items() if isinstance(a, np.ndarray)}

    def __str__(self) -> str:
        lines = [block(name, value) for name, value in self.leaves.items()]
        return "\n".join([say("check.input"), *lines]) if lines else ""

    @functools.cached_property
    def sizes(self) -> dict[str, int]:
        """n and d are the first array's rows and columns. k is the only other length in use."""
        shapes = [array.shape for array in self.arrays.values()]
        sizes = dict(zip("nd", shapes[0] if shapes and len(shapes[0]) <= 2 else ()))
        others = {length for shape in shapes for length in shape} - set(sizes.values())
        return sizes | ({"k": others.pop()} if len(others) == 1 else {})

    def replace(self, **leaves: Any) -> "Case":
        def renewed(name: str, value: Any) -> Any:
            if not hasattr(value, "_asdict"):
                return leaves.get(name, value)
            return value._replace(**{key: leaves[key] for key in value._fields if key in leaves})

        return Case(**{name: renewed(name, value) for name, value in self.arguments.items()})

    def take(self, letter: str, index: Iterable[int]) -> "Case":
        """The case with only these points (n), columns (d) or components (k), in this order."""
        index, length = list(index), self.sizes[letter]
        taken = {
            name: like(array, take(array, length, index)) for name, array in self.arrays.items()
        }
        if letter == "k" and "labels" in taken:
            taken["labels"] = np.array([(index * 2 + [j]).index(j) for j in taken["labels"]])
            taken["labels"] %= len(index)
        return self.replace(**taken)


def _as_array(name: str, value: Any) -> Any:
    if isinstance(value, list):
        return np.array(value, dtype=int if name == "labels" else float)
    return value


def take(array: np.ndarray, length: int, index: list[int]) -> np.ndarray:
    """Index every axis of that length."""
    for axis in np.flatnonzero(np.equal(array.shape, length)):
        array = array.take(index, axis)
    return array


def sums_to_one(array: np.ndarray) -> bool:
    return array.ndim > 0 and array.dtype.kind == "f" and np.allclose(array.sum(axis=-1), 1)


def is_symmetric(array: np.ndarray) -> bool:
    square = array.ndim > 1 and array.shape[-1] == array.shape[-2]
    return square and np.allclose(array, array.mT)


def like(model: np.ndarray, array: np.ndarray) -> np.ndarray:
    """The array, as probabilities if the model holds probabilities."""
    return array / array.sum(axis=-1, keepdims=True) if sums_to_one(model) else array


def disturbed(array: np.ndarray) -> np.ndarray:
    """Other values of the same kind: labels, covariances, probabilities or plain numbers."""
    if array.dtype.kind != "f":
        return np.roll(array, 1)
    if is_symmetric(array):
        return array * np.linspace(1.5, 9, array[..., 0, 0].size).reshape(*array.shape[:-2], 1, 1)
    noise = np.random.default_rng(0).random(array.shape)
    return like(array, noise) if sums_to_one(array) else array + (noise - 0.4) * 4 * array.std()
