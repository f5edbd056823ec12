"""The cells of the current layer."""

from .. import Simulation
from ._session import REFUSALS, digits, rectangle, session

__all__ = ["board", "empty", "getcell", "getcells", "getpop", "getrect", "hash", "new", "putcells", "setcell"]


def board() -> Simulation:
    """The board of the current layer, which a notebook shows as a picture. Golly has no such function."""
    return session.universe.board


def new(title: str) -> None:
    """Starts again with no cells, in the same rule."""
    session.universe.board.restart()
    session.universe.start_afresh()
    layer, session.has_worked = session.layer, True
    layer.name, layer.position, layer.magnification = title or layer.name, (0, 0), 5


def getcell(x: int, y: int) -> int:
    """The state of a cell."""
    try:
        return session.universe.board.get_cell(x, y)
    except REFUSALS as error:
        raise RuntimeError(f"getcell error: {error}") from None


def setcell(x: int, y: int, state: int) -> None:
    """Gives a cell a state."""
    session.has_worked = True
    try:
        session.universe.board.set_cell(x, y, state)
    except REFUSALS as error:
        raise RuntimeError(f"setcell error: {error}") from None


def putcells(
    cell_list: list[int],
    x0: int = 0,
    y0: int = 0,
    axx: int = 1,
    axy: int = 0,
    ayx: int = 0,
    ayy: int = 1,
    mode: str = "or",
) -> None:
    """Puts the cells of a list, moved as by `transform`. The mode is "or", "copy", "and", "xor" or "not"."""
    session.has_worked = True
    try:
        session.universe.board.put_cell_list(cell_list, (x0, y0, axx, axy, ayx, ayy), mode)
    except REFUSALS as error:
        raise RuntimeError(f"putcells error: {error}") from None


def getcells(rect_list: list[int]) -> list[int]:
    """The live cells of a rectangle, in reading order."""
    return session.universe.board.cell_list(rectangle("getcells", rect_list)) if rect_list else []


def hash(rect_list: list[int]) -> int:
    """Golly's hash of the cells in a rectangle, wherever that lies."""
    return session.universe.board.golly_hash(rectangle("hash", rect_list))


def getrect() -> list[int]:
    """The rectangle around the live cells, or an empty list."""
    return list(session.universe.board.bounds or ())


def getpop(sepchar: str | bytes = "\0") -> str:
    """The population, as a string."""
    return digits(session.universe.board.population, sepchar)


def empty() -> bool:
    """Whether no cell lives."""
    return session.universe.board.population == 0
