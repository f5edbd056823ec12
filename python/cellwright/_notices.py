"""Progress and warnings."""

import sys
import time
import warnings
from collections.abc import Callable
from typing import Self, TypeAlias

Listener: TypeAlias = bool | Callable[[int, int], object]

SECONDS_BETWEEN_LINES = 0.25


def warn(message: str) -> None:
    """Blames the first caller outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, RuntimeWarning, stacklevel=level)


class Progress:
    """Passes progress on to a user's function, or shows it in one line of standard error."""

    def __init__(self, listener: Listener, unit: str, total: int | None = 0, start: int = 0) -> None:
        self._listener, self._unit, self._total, self._start = listener, unit, total, start
        self._began = self._shown = time.monotonic()
        self._line = ""

    def __call__(self, reached: int, total: int | None = None) -> None:
        self._total = self._total if total is None else total
        done, now = max(reached - self._start, 0), time.monotonic()
        # Work of unknown length has as its total what has been done so far.
        total = done if self._total is None else self._total
        done = min(done, total)
        if callable(self._listener):
            self._listener(done, total)
        elif self._listener and now - self._shown >= SECONDS_BETWEEN_LINES:
            line = f"{done:,}{f' of {total:,}' * (self._total is not None)} {self._unit}, {now - self._began:.0f} s"
            self._line, self._shown = line.ljust(len(self._line)), now
            print(f"\r{self._line}", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._line:
            print(f"\r{' ' * len(self._line)}\r", end="", file=sys.stderr, flush=True)
