"""The view and its options. Nothing is shown, so these only remember what a script may ask for again."""

import platform

from ._session import digits, number, rectangle, session

__all__ = [
    "autoupdate",
    "check",
    "fit",
    "fitsel",
    "getcolor",
    "getcolors",
    "getcursor",
    "getmag",
    "getoption",
    "getpos",
    "getview",
    "help",
    "os",
    "setcolor",
    "setcolors",
    "setcursor",
    "setmag",
    "setoption",
    "setpos",
    "setview",
    "sound",
    "update",
    "visrect",
]

# Any other option is 0 until it is set.
_options = {"boldspacing": 10, "drawingstate": 1, "maxdelay": 2000, "mindelay": 250, "opacity": 80, "savexrle": 1}
_colours: dict[str, tuple[int, int, int]] = {}
_size = [800, 600]


def _do_nothing(*arguments: object) -> None:
    """Does nothing, since there is no window."""


autoupdate = check = fit = fitsel = help = update = _do_nothing


def sound(*arguments: object) -> int:
    """Says that there is no sound."""
    return 0


def os() -> str:
    """The name of the system: "Windows", "Mac" or "Linux"."""
    return {"Windows": "Windows", "Darwin": "Mac"}.get(platform.system(), "Linux")


def visrect(rect_list: list[int]) -> bool:
    """Says that a rectangle is in sight, so that no script goes on zooming out to see it."""
    return bool(rectangle("visrect", rect_list))


def setpos(x: str, y: str) -> None:
    """Sets the middle of the view."""
    session.layer.position = number("setpos", x), number("setpos", y)


def getpos(sepchar: str | bytes = "\0") -> tuple[str, str]:
    """The middle of the view."""
    x, y = session.layer.position
    return digits(x, sepchar), digits(y, sepchar)


def setmag(mag: int) -> None:
    """Sets the magnification."""
    session.layer.magnification = min(mag, 5)


def getmag() -> int:
    """The magnification."""
    return session.layer.magnification


def setview(wd: int, ht: int) -> None:
    """Sets the size of the view, in pixels."""
    _size[:] = wd, ht


def getview(index: int = -1) -> tuple[int, int]:
    """The size of the view, in pixels."""
    return _size[0], _size[1]


def setcursor(string: str) -> str:
    """Sets the cursor, and returns the one before."""
    before, session.layer.cursor = session.layer.cursor, string
    return before


def getcursor() -> str:
    """The name of the cursor."""
    return session.layer.cursor


def setoption(name: str, value: int) -> int:
    """Sets an option, and returns its value before."""
    before, _options[name] = getoption(name), int(value)
    return before


def getoption(name: str) -> int:
    """The value of an option."""
    return _options.get(name, 0)


def setcolor(name: str, r: int, g: int, b: int) -> tuple[int, int, int]:
    """Sets a named colour, and returns the one before."""
    before, _colours[name] = getcolor(name), (r, g, b)
    return before


def getcolor(name: str) -> tuple[int, int, int]:
    """A named colour."""
    return _colours.get(name, (128, 128, 128))


def _gradient(first: list[int], last: list[int], state: int) -> list[int]:
    share = (state - 1) / max(1, session.universe.board.states - 2)
    return [round(start + share * (end - start)) for start, end in zip(first, last, strict=True)]


def setcolors(color_list: list[int]) -> None:
    """Takes a state and a colour for some states, or the two ends of a gradient. An empty list undoes that."""
    colours, live = session.universe.colours, range(1, session.universe.board.states)
    if not color_list:
        colours.clear()
    elif len(color_list) == 6:
        colours.update({state: _gradient(color_list[:3], color_list[3:], state) for state in live})
    elif len(color_list) % 4:
        raise RuntimeError("setcolors error: the list must have 6 numbers, or 4 for each state")
    else:
        for start in range(0, len(color_list), 4):
            state, *colour = color_list[start : start + 4]
            colours.update(dict.fromkeys(live if state == -1 else [state], colour))


def getcolors(state: int = -1) -> list[int]:
    """A state and its colour, or that for each state."""
    states = session.universe.board.states
    if state == -1:
        return [value for each in range(states) for value in getcolors(each)]
    if not 0 <= state < states:
        raise RuntimeError(f"getcolors error: the rule has no state {state}")
    live = [255, 255, 255] if states == 2 else _gradient([255, 0, 0], [255, 255, 0], state)
    return [state, *session.universe.colours.get(state, live if state else [48, 48, 48])]
