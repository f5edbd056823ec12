"""Checking arguments, and putting them into the forms that the compiled module takes."""

import numbers
import operator
import os
from dataclasses import dataclass, field
from typing import NamedTuple, SupportsIndex, TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]
ShapeLike: TypeAlias = SupportsIndex | tuple[SupportsIndex, SupportsIndex]
Rectangle: TypeAlias = tuple[int, int, int, int]

DEFAULT_LIMIT = 1_000_000
COORDINATE_LIMIT = 2**60


class Bounds(NamedTuple):
    """A rectangle of cells. `x` grows to the right, and `y` downwards."""

    x: int
    y: int
    width: int
    height: int

    def union(self, other: "Bounds") -> "Bounds":
        """The smallest rectangle around both."""
        x, y = min(self.x, other.x), min(self.y, other.y)
        right = max(self.x + self.width, other.x + other.width)
        return Bounds(x, y, right - x, max(self.y + self.height, other.y + other.height) - y)


def integer(name: str, value: SupportsIndex) -> int:
    try:
        return operator.index(value)
    except TypeError:
        # A float is refused even if it is whole, since one as large as 1e23 is not the number that was typed.
        raise TypeError(f"{name} must be an integer, such as 10**6, not {type(value).__name__}") from None


def count(name: str, value: SupportsIndex, *, least: int = 0, bits: int = 128) -> int:
    number = integer(name, value)
    if number < least:
        raise ValueError(f"{name} must be at least {least}")
    if number >> bits:
        raise OverflowError(f"{name} must be below 2**{bits}")
    return number


def checked(region: Rectangle) -> Rectangle:
    x, y, width, height = region
    if min(width, height) < 0:
        raise ValueError("a rectangle's width and height cannot be negative")
    if min(x, y) < -COORDINATE_LIMIT or max(x + width, y + height) > COORDINATE_LIMIT + 1:
        raise OverflowError("the rectangle passes the coordinate limit of 2^60")
    return x, y, width, height


def optional_count(name: str, value: SupportsIndex | None) -> int | None:
    return None if value is None else count(name, value, least=1, bits=32)


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")
    return value


def rule_text(rule: StrPath) -> str:
    return text("a rule", os.fspath(rule) if isinstance(rule, os.PathLike) else rule)


def rows_and_columns(shape: ShapeLike | None) -> tuple[int, int] | None:
    if shape is None:
        return None
    sides = shape if isinstance(shape, tuple | list) else (shape, shape)
    if len(sides) != 2:
        raise ValueError(f"a shape is (rows, columns) or one number for both, not {shape!r}")
    rows, columns = (count("a side of a shape", side, least=1, bits=64) for side in sides)
    return rows, columns


@dataclass(frozen=True)
class Soup:
    """Random cells. The same fields name the same cells on every machine, and in every version.

    It fills its board, or is a centred patch of `shape`. The seed is a fresh one unless it is given.
    """

    density: float = 0.375
    seed: int = field(default_factory=lambda: int.from_bytes(os.urandom(4)))
    shape: ShapeLike | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.density, numbers.Real):
            raise TypeError(f"a density must be a number, not {type(self.density).__name__}")
        if not 0 <= self.density <= 1:
            raise ValueError(f"a density must be from 0 to 1, not {self.density}")
        object.__setattr__(self, "seed", count("a seed", self.seed, bits=64))
        object.__setattr__(self, "shape", rows_and_columns(self.shape))


class Settings:
    """The options of a board. `settings.rs` reads these attributes."""

    def __init__(
        self,
        rule: StrPath | None = None,
        shape: ShapeLike | None = None,
        edges: str | None = None,
        engine: str = "auto",
        adapter: str | None = None,
        threads: int | None = None,
        planned_generations: int | None = None,
    ) -> None:
        self.rule = None if rule is None else rule_text(rule)
        self.shape = rows_and_columns(shape)
        self.edges = None if edges is None else text("edges", edges)
        self.engine = text("engine", engine)
        self.adapter = None if adapter is None else text("adapter", adapter)
        self.threads = optional_count("threads", threads)
        self.planned_generations = planned_generations

    @property
    def rule_names_a_grid(self) -> bool:
        return self.rule is not None and ":" in os.path.basename(self.rule)
