"""Running many soups."""

import dataclasses
import json
import os
from collections.abc import Iterable
from numbers import Real
from typing import NamedTuple

from . import _native
from ._arguments import DEFAULT_LIMIT, Settings, ShapeLike, Soup, StrPath, count, rows_and_columns, rule_text, text
from ._notices import Listener, Progress
from ._pattern import LIFE
from ._results import Census, Record, Trial

DEFAULT_SHAPE = (256, 256)


class Search:
    """A census of a numbered series of soups, on all cores and on a GPU. It keeps what it has found over Ctrl-C.

    `soups` is one of Catagolue's symmetries, such as `"C1"` or `"D8_4"`. The soups' names then begin with `root`,
    which is a fresh one unless it is given. It can also be a `Soup`, whose seed counts up. A soup that has not
    settled after `limit` generations is counted as it stands. The other arguments are those of `Simulation`.
    """

    def __init__(
        self,
        soups: str | Soup = "C1",
        *,
        root: str | None = None,
        rule: StrPath = LIFE,
        limit: int = DEFAULT_LIMIT,
        shape: ShapeLike | None = None,
        edges: str | None = None,
        engine: str = "auto",
        adapter: str | None = None,
        threads: int | None = None,
    ) -> None:
        self._soups, self.root = soups, root
        series: tuple[str, str] | Soup
        if isinstance(soups, Soup):
            if root is not None:
                raise ValueError("only Catagolue's soups have a root")
            series = soups
        else:
            self.root = _native.Search.fresh_root() if root is None else text("root", root)
            series = text("a symmetry", soups), self.root
        settings = Settings(rule, shape, edges, engine, adapter, threads)
        self._search = _native.Search(series, settings, count("limit", limit))

    def run(self, soups: int, *, progress: Listener = False) -> Census:
        """Searches those of the first `soups` soups that it has not yet, and returns the census so far."""
        soups = count("soups", soups, bits=64)
        with Progress(progress, "soups", soups) as listener:
            self._search.run(soups, listener)
        return self.census

    def _soup(self, number: int) -> str | Soup:
        if isinstance(self._soups, Soup):
            return dataclasses.replace(self._soups, seed=self._soups.seed + number)
        return self._search.name_of(number)

    @property
    def census(self) -> Census:
        """The objects so far, each with some soups that leave it."""
        findings = json.loads(self._search.findings())
        census = Census._from_json(findings["census"])
        for row in census:
            row["soups"] = [self._soup(number) for number in findings["samples"].get(row["apgcode"], [])]
        return census

    @property
    def verdict(self) -> str | None:
        """Whether the rule `"dies"`, `"settles"` or `"explodes"`, once a soup has been counted."""
        return self._search.verdict()

    def _records(self, kind: str) -> list[Record]:
        records = json.loads(self._search.findings())[kind]
        return [Record(soup=self._soup(record["soup"]), generations=record["generations"]) for record in records]

    @property
    def longest_lived(self) -> list[Record]:
        """The three small soups on the plane that took longest to settle."""
        return self._records("longest_lived")

    @property
    def latest_to_die(self) -> list[Record]:
        """The same among those that left nothing."""
        return self._records("latest_to_die")


class Trials(NamedTuple):
    """`study.rs` reads these attributes."""

    generations: int
    until_stable: bool
    rules: list[str]
    densities: list[float]
    seeds: tuple[int, int]
    soup_shape: tuple[int, int] | None
    file: StrPath | None


def sweep(
    generations: int,
    *,
    rules: StrPath | Iterable[StrPath] = LIFE,
    densities: float | Iterable[float] = Soup.density,
    seeds: int | range = 1,
    until_stable: bool = False,
    shape: ShapeLike | None = None,
    edges: str | None = None,
    soup_shape: ShapeLike | None = None,
    file: StrPath | None = None,
    engine: str = "auto",
    adapter: str | None = None,
    threads: int | None = None,
    progress: Listener = False,
) -> list[Trial]:
    """Runs a soup for each rule, density and seed, for `generations`, or `until_stable` with those as the limit.

    `seeds` is a range, or how many there are from seed 1. The board is 256x256, unless `shape` or a rule's suffix
    says otherwise. With only a `soup_shape` it is the plane. Each trial is added to the CSV `file` as it ends, and
    those that the file has already are not run again.
    """
    rules = [rule_text(rule) for rule in ([rules] if isinstance(rules, str | os.PathLike) else rules)]
    densities = list(densities) if isinstance(densities, Iterable) else [densities]
    if not all(isinstance(density, Real) for density in densities):
        raise TypeError("densities must be numbers from 0 to 1")
    seeds = seeds if isinstance(seeds, range) else range(1, 1 + count("seeds, if not a range,", seeds))
    if seeds.step != 1:
        raise ValueError("a range of seeds must have a step of 1")
    if not (rules and densities and seeds):
        raise ValueError("a sweep needs a rule, a density and a seed")
    first, end = (count("a seed", seed, bits=64) for seed in (seeds.start, seeds.stop))
    generations, patch = count("generations", generations), rows_and_columns(soup_shape)
    if shape is None and patch is None and not any(Settings(rule).rule_names_a_grid for rule in rules):
        shape = DEFAULT_SHAPE
    trials = Trials(generations, bool(until_stable), rules, list(densities), (first, end), patch, file)
    with Progress(progress, "soups") as listener:
        found: list[Trial] = json.loads(
            _native.sweep(trials, Settings(None, shape, edges, engine, adapter, threads), listener)
        )
    return found
