"""Cells as NumPy arrays, and NumPy's indices as regions of a board."""

import math
from typing import Any, NamedTuple, Protocol, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arguments import COORDINATE_LIMIT, Bounds, integer

States: TypeAlias = NDArray[np.uint8]
Index: TypeAlias = SupportsIndex | slice

BYTE = np.dtype(np.uint8)
NOTHING = Bounds(0, 0, 0, 0)


class HasCells(Protocol):
    def read_array(self, region: Bounds, states: States) -> None: ...


def unmasked(values: object) -> NDArray[Any]:
    """The values as an array. NumPy would drop a mask, and use whatever lies under it."""
    if type(values) is np.ndarray:
        return values
    parts = values if isinstance(values, list | tuple) else [values]
    if any(isinstance(part, np.ndarray) and _hides_any(part) for part in parts):
        raise ValueError("some values are masked; fill them in with .filled(...), or leave them out")
    return np.asarray(values)


def _hides_any(array: NDArray[Any]) -> bool:
    # A record's mask has a flag for each field, so its bytes are looked at.
    return hasattr(array, "mask") and bool(np.ravel(array.mask).view(np.uint8).any())


def column_names(table: object) -> list[Any]:
    """The names of the columns of a data frame or of a structured array. Anything else has none."""
    if isinstance(table, np.ndarray):
        return list(table.dtype.names or ())
    return list(getattr(table, "column_names" if hasattr(table, "column_names") else "columns", ()))


def as_states(cells: ArrayLike) -> States:
    """The same numbers as bytes, in any shape and strides."""
    array = unmasked(cells)
    if array.dtype is BYTE:
        return array
    if array.dtype.kind not in "biu":
        hint = "; convert them with .astype(int), or compare them with a threshold" * (array.dtype.kind == "f")
        raise TypeError(f"cells must be of bool or an integer type, not {array.dtype}{hint}")
    if array.dtype in (np.bool_, np.uint8):
        states = array.view(np.uint8)
        # Any byte but 0 is true, and some libraries write 255.
        return np.minimum(states, 1) if array.dtype == np.bool_ and states.max(initial=0) > 1 else states
    for state in array.min(initial=0), array.max(initial=0):
        if not 0 <= int(state) <= 255:
            raise ValueError(f"no rule has a state {state}; states are from 0 to 255")
    return array.astype(np.uint8)


def as_plain_grid(cells: ArrayLike, *, may_be_a_stack: bool = False) -> NDArray[Any]:
    """A grid of cells, or a stack of them, as an array of its own type."""
    if columns := column_names(cells):
        names = {str(name).lower() for name in columns}
        if {"x", "y"} <= names or {"row", "col"} <= names or {"row", "column"} <= names:
            raise ValueError("the columns hold coordinates, and not a grid of cells; use Pattern.from_cells")
    array = unmasked(cells)
    if array.ndim < 2 or (array.ndim > 2 and not may_be_a_stack):
        raise ValueError(f"an array of cells must have 2 dimensions, not {array.ndim}")
    return array


def as_grid(cells: ArrayLike) -> States:
    """The same numbers as contiguous rows of bytes."""
    return np.ascontiguousarray(as_states(as_plain_grid(cells)))


def allocate(*shape: int) -> States:
    _native.require_room_for(math.prod(shape))
    return np.empty(shape, BYTE)


def read(source: HasCells, region: Bounds) -> States:
    states = allocate(region.height, region.width)
    source.read_array(region, states)
    return states


def for_numpy(source: HasCells, region: Bounds, dtype: DTypeLike | None, copy: bool | None) -> NDArray[Any]:
    """What `__array__` returns."""
    if copy is False:
        raise ValueError("the cells are packed, so an array of them is always a copy")
    return np.asarray(read(source, region), dtype)


def first_coordinate(side: int | None) -> int:
    """The coordinate of index 0. A finite board is centred on (0, 0)."""
    return -(side // 2) if side else 0


def centred(rows: int, columns: int) -> Bounds:
    return Bounds(first_coordinate(columns), first_coordinate(rows), columns, rows)


class Selection(NamedTuple):
    """The coordinates that an index selects along one axis."""

    coordinates: range
    is_a_number: bool

    @classmethod
    def of(cls, index: Index, side: int | None, live: range) -> "Selection":
        """Along a finite side, an index means what it does in NumPy. Along an infinite one it is a coordinate."""
        if isinstance(index, bool | np.bool_ | np.ndarray | list):
            raise TypeError("a board takes only integers and slices as indices; try numpy.asarray(board)")
        if not isinstance(index, slice):
            position = integer("an index", index)
            if side and not -side <= position < side:
                raise IndexError(f"index {position} is out of bounds for a side of {side}")
            first = position % side + first_coordinate(side) if side else position
            return cls(range(first, first + 1), True)
        if side:
            return cls(range(first_coordinate(side), first_coordinate(side) + side)[index], False)
        step = 1 if index.step is None else index.step
        whole = live if step > 0 else live[::-1]
        start = whole.start if index.start is None else index.start
        return cls(range(start, whole.stop if index.stop is None else index.stop, step), False)

    def span(self) -> tuple[int, int]:
        """The lowest coordinate, and the distance from there to just past the highest."""
        if not self.coordinates:
            return 0, 0
        low, high = sorted((self.coordinates[0], self.coordinates[-1]))
        if max(-low, high) > COORDINATE_LIMIT:
            raise OverflowError("a coordinate must lie within ±2**60")
        return low, high - low + 1

    def within_span(self) -> int | slice:
        return 0 if self.is_a_number else slice(None, None, self.coordinates.step)
