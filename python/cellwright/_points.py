"""Lists of cells, in the forms that NumPy, pandas and plain Python give them."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import COORDINATE_LIMIT
from ._arrays import as_states, column_names, unmasked

X, Y, STATE = range(3)
MEANINGS = {"x": X, "col": X, "column": X, "y": Y, "row": Y, "state": STATE}


def as_triples(cells: Any) -> NDArray[np.int64]:
    """A row of x, y and the state for each cell."""
    columns = _columns(cells)
    if any(column.ndim != 1 or len(column) != len(columns[X]) for column in columns):
        raise ValueError("each column must be a list of numbers, and all must be equally long")
    triples = np.ones((len(columns[X]), 3), np.int64)
    if len(triples) == 0:
        return triples
    for axis in X, Y:
        if columns[axis].dtype.kind not in "iu":
            raise TypeError(f"coordinates must be integers of up to 64 bits, not {columns[axis].dtype}")
        if int(columns[axis].max()) > COORDINATE_LIMIT:
            raise OverflowError("a coordinate must lie within ±2**60")
        triples[:, axis] = columns[axis]
    if len(columns) > STATE:
        triples[:, STATE] = as_states(columns[STATE])
    return triples


def _columns(cells: Any) -> list[NDArray[Any]]:
    """The x and the y of all cells, and their states if they have any."""
    if isinstance(cells, Mapping):
        if cells and all(isinstance(key, str) for key in cells):
            return _by_name(cells, list(cells))
        # It takes each (x, y) to a state.
        return [*_columns(list(cells))[:STATE], unmasked(list(cells.values()))]
    names = column_names(cells)
    if any(isinstance(name, str) for name in names):
        return _by_name(cells, names)
    if isinstance(cells, Iterable) and not hasattr(cells, "__array__"):
        cells = list(cells)
        if cells and (isinstance(cells[0], Mapping) or hasattr(cells[0], "_asdict")):
            records = [cell._asdict() if hasattr(cell, "_asdict") else cell for cell in cells]
            names = list(records[0])
            if any(not isinstance(record, Mapping) or record.keys() != set(names) for record in records):
                raise ValueError("all cells must have the same fields")
            return _by_name({name: [record[name] for record in records] for name in names}, names)
    rows = unmasked(cells)
    if rows.size == 0:
        rows = np.zeros((0, 2), np.int64)
    if rows.dtype.kind == "b":
        raise TypeError("coordinates must be integers, and these are a mask; give a grid of cells to Pattern(...)")
    if rows.ndim != 2 or rows.shape[1] not in (2, 3):
        raise ValueError(f"each cell must be (x, y) or (x, y, state), but their shape is {rows.shape}")
    return list(rows.T)


def _by_name(table: Any, names: list[Any]) -> list[NDArray[Any]]:
    meanings = [MEANINGS.get(str(name).strip().lower(), -1) for name in names]
    if sorted(meanings) not in ([X, Y], [X, Y, STATE]):
        raise ValueError(f"the columns must be x and y, or row and column, and maybe state, but they are {names}")
    return [unmasked(table[names[meanings.index(meaning)]]) for meaning in range(len(names))]
