"""What a pattern or a board can start from."""

import os

from . import _native
from ._arguments import Settings, Soup, StrPath


def pattern_names() -> list[str]:
    """The names of the built-in patterns."""
    return _native.pattern_names()


def add_rule_folder(folder: StrPath) -> None:
    """Looks for Golly's `.rule` files in this folder too, wherever a rule is named."""
    os.scandir(folder).close()
    _native.add_rule_folder(folder)


def locate(source: StrPath | bytes, rule: str | None) -> _native.Pattern | str:
    """The pattern of a name or of a file's content, or else the path of a file. An apgcode needs the rule."""
    if isinstance(source, bytes):
        return _native.Pattern.read(source)
    if isinstance(source, os.PathLike) or os.path.isfile(source):
        return os.fsdecode(source)
    if "\n" in source or source.endswith("!"):
        return _native.Pattern.read(source.encode())
    return _native.Pattern.named(source, rule) if _native.is_a_name(source) else source


def start(source: _native.Pattern | Soup | StrPath | bytes | None, settings: Settings) -> _native.Simulation:
    if isinstance(source, str | bytes | os.PathLike):
        source = locate(source, settings.rule)
    return _native.Simulation(source, settings)
