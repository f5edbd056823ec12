"""The answers to questions. Each is a dict or a list of dicts, so that `pandas.DataFrame` takes it as it is."""

from typing import Any, NotRequired, Self, TypedDict, cast

from . import _native
from ._arguments import Soup


class Growth(TypedDict):
    """How a pattern grows."""

    kind: str
    """`gun`, `puffer`, `rake`, `spacefiller`, `breeder` or `irregular`."""
    period: int | None
    displacement: tuple[int, int] | None
    speed: str | None
    rate: str
    """`linear`, `quadratic` or `irregular`."""
    power: float
    """The power of time with which the population rises."""


class Identity(TypedDict):
    """What a pattern is. Each value is `None` where it has no meaning, and all are if it neither came back nor grew."""

    kind: str | None
    """`still life`, `oscillator`, `spaceship`, or the kind of its growth."""
    period: int | None
    displacement: tuple[int, int] | None
    """How far it moves to the right and down in a period."""
    speed: str | None
    apgcode: str | None
    name: str | None
    growth: Growth | None
    lasts_until: int | None
    """The last generation before an edge of the grid disturbs it, if one does."""
    heat: float | None
    min_population: int | None
    max_population: int | None
    rotor: int | None
    stator: int | None
    volatility: float | None
    strict_volatility: float | None
    mod: int | None
    bounding_box: tuple[int, int] | None
    """The width and the height."""
    symmetry: str | None
    min_rule: str | None
    max_rule: str | None
    error: NotRequired[str]
    """What is wrong with a bad entry of a list."""


def identity(fields: dict[str, Any] | str) -> Identity:
    """The command's fields, with tuples for pairs, and with those of growth in the place of the ones that it lacks."""
    if isinstance(fields, str):
        return cast(Identity, dict.fromkeys(Identity.__annotations__) | {"error": fields})
    if growth := fields["growth"]:
        growth["displacement"] = growth["displacement"] and tuple(growth["displacement"])
        fields |= {key: growth[key] for key in ("kind", "period", "displacement", "speed")}
    elif fields["kind"] == "none":
        fields["kind"] = None
    else:
        fields["displacement"], fields["bounding_box"] = tuple(fields["displacement"]), tuple(fields["bounding_box"])
    return cast(Identity, fields)


class Stability(TypedDict):
    """How a board settles. Every value is `None` if it had not by the limit."""

    stable_at: int | None
    """The first generation of the cycle."""
    period: int | None
    spaceships: int | None
    """How many are escaping."""


class ObjectCount(TypedDict):
    """A row of a `Census`."""

    apgcode: str | None
    """This is `None` in the row named `unclassified`, which counts the clusters that do not come back."""
    name: str | None
    count: int
    soups: NotRequired[list[str | Soup]]
    """In a search, up to ten of the first soups that leave it. `Simulation` takes each, and a `Soup` then needs the
    search's rule, shape and edges. In the census of a list, they are the texts of its entries."""


class Record(TypedDict):
    """A soup, and the generation at which it settles."""

    soup: str | Soup
    generations: int


class Trial(TypedDict):
    """What became of one soup of a sweep."""

    rule: str
    soup: str
    density: float
    seed: int
    limit: int
    until_stable: bool
    generation: int
    population: int
    final_density: float
    stable_at: int | None
    period: int | None
    digest: str | None
    rule_id: str | None
    """For a rule from a file, a hash of what it does."""


class Census(list[ObjectCount]):
    """The objects that one or more boards have left, the commonest first."""

    boards: int = 0
    """The boards that were counted."""
    unsettled: int = 0
    """Those of them that reached the limit, and were counted as they then stood."""
    errors: tuple[str, ...] = ()
    """What is wrong with each entry of a list that could not be counted."""

    @classmethod
    def _from_json(cls, fields: dict[str, Any]) -> Self:
        ranking = sorted(fields["objects"].items(), key=lambda item: (-item[1], item[0]))
        census = cls(ObjectCount(apgcode=code, name=_native.common_name(code), count=count) for code, count in ranking)
        if fields["unclassified"]:
            census.append(ObjectCount(apgcode=None, name="unclassified", count=fields["unclassified"]))
        census.boards, census.unsettled = fields["boards"], fields["unsettled"]
        return census
