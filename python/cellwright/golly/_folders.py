"""Golly's folders."""

import os
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from .. import _native, add_rule_folder

__all__ = ["appdir", "datadir", "getdir", "setdir"]

SETTABLE = ("rules", "files", "download")
_chosen: dict[str, Path] = {}


def find_golly(script: Path | None = None, folder: Path | None = None) -> Path | None:
    """The folder that has Golly's `Scripts` and `Rules`. It may be given, lie around the script, or be installed."""
    if "app" not in _chosen or folder:
        around = (it for it in (script.parents if script else ()) if (it / "Scripts/Python/glife").is_dir())
        installed = _native.golly_folder("Scripts")
        if not (found := folder or next(around, installed and installed.parent)):
            return None
        _chosen["app"] = found
        if found != (installed and installed.parent) and (found / "Rules").is_dir():
            add_rule_folder(found / "Rules")
    return _chosen["app"]


@cache
def _temporary() -> TemporaryDirectory[str]:
    """Python removes it at its exit."""
    return TemporaryDirectory(prefix="cellwright-")


def _data() -> Path:
    if os.name == "nt":
        return Path(os.environ["APPDATA"], "Golly")
    return Path.home() / ("Library/Application Support/Golly" if sys.platform == "darwin" else ".golly")


def getdir(dirname: str) -> str:
    """The path of "app", "data", "temp", "rules", "files" or "download", with a separator at its end."""
    if dirname in _chosen:
        folder = _chosen[dirname]
    elif dirname in ("app", "files"):
        folder = find_golly() or Path.cwd()
    elif dirname == "temp":
        folder = Path(_temporary().name)
    elif dirname in ("data", "rules", "download"):
        folder = _data() / {"data": "", "rules": "Rules", "download": "Downloads"}[dirname]
        folder.mkdir(parents=True, exist_ok=True)
    else:
        raise RuntimeError(f"getdir error: there is no folder named {dirname!r}")
    return os.path.join(folder, "")


def setdir(dirname: str, dirpath: str) -> None:
    """Chooses the folder of "rules", "files" or "download"."""
    if dirname not in SETTABLE or not os.path.isdir(dirpath):
        raise RuntimeError(f"setdir error: give one of {', '.join(SETTABLE)}, and a folder that exists")
    _chosen[dirname] = Path(dirpath).absolute()
    if dirname == "rules":
        add_rule_folder(_chosen[dirname])


def appdir() -> str:
    """An older name of `getdir("app")`."""
    return getdir("app")


def datadir() -> str:
    """An older name of `getdir("data")`."""
    return getdir("data")
