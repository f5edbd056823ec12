"""Asking the same of many patterns."""

import itertools
import json
import os
import re
from collections.abc import Iterable, Iterator, Sized
from typing import TypeAlias

from . import _native
from ._arguments import DEFAULT_LIMIT, Settings, StrPath, count
from ._notices import Listener, Progress, warn
from ._pattern import LONGEST_PERIOD, Pattern, Source
from ._results import Census, Identity, identity

Patterns: TypeAlias = Iterable[Source] | StrPath | bytes
Lot: TypeAlias = str | bytes | list[str | _native.Pattern]

# So many texts are handed over at once, which is enough to be worth a GPU. A `Pattern` takes more memory.
TEXTS_AT_ONCE = 1 << 17
PATTERNS_AT_ONCE = 1 << 16
APGCODE = re.compile(r"x[spq]\d+_\w+")


def _entry(source: Source, rule: StrPath | None) -> str | _native.Pattern:
    """Text is left for the cores to read, and so is a word that names nothing, so that it is reported in its turn."""
    if isinstance(source, Pattern):
        return source._cells
    if not isinstance(source, str):
        return Pattern(source, rule)._cells
    if "\n" in source or source.endswith("!") or APGCODE.fullmatch(source):
        return source
    try:
        return Pattern(source, rule)._cells
    except ValueError:
        return source


def _lots(patterns: Patterns, rule: StrPath | None) -> Iterator[Lot]:
    if hasattr(patterns, "read"):
        # An open file would otherwise be taken line by line, and an RLE has several.
        content = patterns.read()
        patterns = content.encode() if isinstance(content, str) else content
    if isinstance(patterns, str) and ("\n" in patterns or patterns.endswith("!")):
        yield patterns.encode()
    elif isinstance(patterns, str | os.PathLike):
        yield os.fsdecode(patterns)
    elif isinstance(patterns, bytes):
        yield patterns
    else:
        entries = (_entry(source, rule) for source in patterns)
        for first in entries:
            length = TEXTS_AT_ONCE if isinstance(first, str) else PATTERNS_AT_ONCE
            yield [first, *itertools.islice(entries, length - 1)]


def _length(patterns: Patterns) -> int | None:
    return len(patterns) if isinstance(patterns, Sized) and not isinstance(patterns, str | bytes) else None


def _warn_of(errors: list[str]) -> None:
    if errors:
        warn(errors[0] + f" (the first of {len(errors):,} bad entries)" * (len(errors) > 1))


def census(
    patterns: Patterns,
    *,
    rule: StrPath | None = None,
    limit: int = DEFAULT_LIMIT,
    engine: str = "auto",
    adapter: str | None = None,
    threads: int | None = None,
    progress: Listener = False,
) -> Census:
    """Adds up the objects that many patterns leave, on all cores and on a GPU.

    `patterns` is an iterable of anything that `Pattern` takes, which may be too long to keep in memory. It can also be
    the path or the content of a list, which is RLEs one after another, or an apgcode on each line. `rule` takes the
    place of each pattern's own. A pattern that has not settled after `limit` generations is counted as it stands.
    One that is bad, or in another rule than the first, is left out with a warning, and is named in `errors`.
    """
    search = _native.ListSearch(Settings(rule, None, None, engine, adapter, threads), count("limit", limit))
    with Progress(progress, "patterns", _length(patterns)) as listener:
        for lot in _lots(patterns, rule):
            search.census(lot, listener)
    findings = json.loads(search.findings())
    found = Census._from_json(findings["census"])
    for row in found:
        row["soups"] = [findings["entries"][str(number)] for number in findings["samples"].get(row["apgcode"], [])]
    found.errors = tuple(findings["errors"].values())
    _warn_of(list(found.errors))
    return found


def identify(
    patterns: Patterns,
    *,
    rule: StrPath | None = None,
    limit: int = LONGEST_PERIOD,
    engine: str = "auto",
    adapter: str | None = None,
    threads: int | None = None,
    progress: Listener = False,
) -> list[Identity]:
    """Says what each of many patterns is, in their order, as `Pattern.identify` does.

    The arguments are those of `census`, but the patterns may be in any rules. A bad one gives a warning, and its
    answer has an `error`.
    """
    limit = count("limit", limit, least=1, bits=64)
    search = _native.ListSearch(Settings(rule, None, None, engine, adapter, threads), DEFAULT_LIMIT)
    found: list[Identity] = []
    with Progress(progress, "patterns", _length(patterns)) as listener:
        for lot in _lots(patterns, rule):
            fields = search.identify(lot, limit, lambda done, _: listener(len(found) + done))
            found.extend(map(identity, json.loads(fields)))
    _warn_of([it["error"] for it in found if "error" in it])
    return found
