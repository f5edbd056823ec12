"""Times rounds of a search through `cellwright.golly`, beside python-lifelib, which must be installed."""

import statistics
import time
from collections.abc import Callable
from importlib import import_module

import numpy as np

from cellwright import golly as g

ROUNDS, TURNS = 500, 5
lifelib = import_module("lifelib").load_rules("b3s23").lifetree(n_layers=1)
Round = Callable[[list[int], int], tuple[int, int]]


def with_golly(cells: list[int], generations: int) -> tuple[int, int]:
    g.new("")
    g.putcells(cells)
    g.run(generations)
    return int(g.getpop()), sum(g.getcells(g.getrect()))


def with_lifelib(cells: list[int], generations: int) -> tuple[int, int]:
    pattern = lifelib.pattern()
    pattern[np.array(cells, np.int64).reshape(-1, 2)] = np.ones(len(cells) // 2, np.uint64)
    later = pattern[generations]
    return later.population, sum(later.coords().ravel().tolist()) if later.nonempty() else 0


def timed(work: Round, soups: list[list[int]], generations: int) -> tuple[float, list[tuple[int, int]]]:
    started = time.perf_counter()
    results = [work(cells, generations) for cells in soups]
    return 1e6 * (time.perf_counter() - started) / len(soups), results


random = np.random.default_rng()
for side, generations in (4, 1), (6, 32), (8, 256), (6, 4096), (16, 4096):
    times = []
    for _ in range(TURNS):
        soups = [np.argwhere(random.random((side, side)) < 0.5).ravel().tolist() for _ in range(ROUNDS)]
        (own, results), (peer, expected) = (timed(work, soups, generations) for work in (with_golly, with_lifelib))
        assert results == expected
        times.append((peer / own, peer, own))
    ratio, peer, own = (statistics.median(column) for column in zip(*times, strict=True))
    print(f"{side}x{side} for {generations}: lifelib {peer:.0f} µs, cellwright {own:.0f} µs", end=", ")
    print(f"median {ratio:.1f}x, worst {min(times)[0]:.1f}x")

cells = [(x, y) for y in range(1000) for x in range(1000)]
started = time.perf_counter()
for x, y in cells:
    g.setcell(x, y, x & 1)
g.getpop()
written = time.perf_counter()
for x, y in cells:
    g.getcell(x, y)
print(f"setcell {written - started:.2f} µs, getcell {time.perf_counter() - written:.2f} µs")
