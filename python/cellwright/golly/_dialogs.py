"""Messages, questions and events, for a user who is at a terminal or not there at all."""

import os
import re
import sys
import time
from pathlib import Path
from typing import NoReturn

from ._session import session

__all__ = [
    "doevent",
    "dokey",
    "error",
    "exit",
    "getevent",
    "getkey",
    "getstring",
    "getxy",
    "note",
    "opendialog",
    "query",
    "savedialog",
    "show",
    "warn",
]

CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# A search may show its progress in every round. After so many messages, the status line is printed once a second.
MESSAGES_IN_FULL = 200
# A script is taken to wait if it only looks for events for this long, and hardly computes between two looks.
SECONDS_OF_WAITING = 2
MOST_WORK_BETWEEN_LOOKS = 0.001


def printable(text: str) -> str:
    return CONTROL_CHARACTER.sub(lambda match: repr(match[0])[1:-1], text)


class StatusLine:
    def __init__(self) -> None:
        self._count, self._printed_at, self._latest, self._is_held_back = 0, 0.0, "", False

    def show(self, message: str) -> None:
        if message == self._latest or not message.strip():
            return
        self._count, self._latest, self._is_held_back = self._count + 1, message, True
        if self._count <= MESSAGES_IN_FULL or time.monotonic() - self._printed_at >= 1:
            self.flush()

    def flush(self) -> None:
        if self._is_held_back:
            print(printable(self._latest), file=sys.stderr)
            self._printed_at, self._is_held_back = time.monotonic(), False


status_line = StatusLine()


def show(message: str) -> None:
    """Writes a line of progress to standard error."""
    status_line.show(message)


def note(message: str, showCancel: bool = True) -> None:
    """Writes a message to standard error."""
    status_line.flush()
    print(printable(message), file=sys.stderr)


error = warn = note


def exit(message: str = "") -> NoReturn:
    """Ends the script. With a message, the exit status is 1."""
    raise SystemExit(printable(message) or None)


class Questions:
    def __init__(self) -> None:
        self._answered_by_default: set[str] = set()

    def ask(self, question: str, default: str) -> str:
        status_line.flush()
        question = printable(question).strip()
        if session.answers:
            return session.answers.popleft()
        if "ipykernel" in sys.modules:
            return input(f"{question} [{default}] ") or default
        if sys.stdin and sys.stdin.isatty():
            print(f"{question} [{printable(default)}] ", end="", file=sys.stderr, flush=True)
            return input() or default
        # A script that asks again has refused the default, and would do so for ever.
        if not default or question in self._answered_by_default:
            raise SystemExit(f"error: the script asks this, and needs an --answer:\n{question}")
        self._answered_by_default.add(question)
        note(f"{question} [{default}]")
        return default


_questions = Questions()


def getstring(prompt: str, initial: str = "", title: str = "") -> str:
    """The next answer. If none is left it asks at the terminal, and if there is none it takes the initial one."""
    return _questions.ask(prompt, initial)


def query(query: str, message: str, labelYes: str = "Yes", labelNo: str = "No", labelCancel: str = "Cancel") -> str:
    """The label that the next answer names."""
    labels = [label for label in (labelYes, labelNo, labelCancel) if label]
    answer = getstring(f"{query} {message} ({', '.join(labels)})", labelYes)
    for label in labels:
        if label.casefold() == answer.casefold():
            return label
    raise RuntimeError(f"query error: {answer!r} is none of {', '.join(labels)}")


def _ask_for_a_path(title: str) -> str:
    answer = getstring(title)
    return answer and str((session.users_folder or Path.cwd()) / Path(answer).expanduser())


def opendialog(
    title: str = "Choose a file",
    filetypes: str = "",
    initialdir: str = "",
    initialfname: str = "",
    mustexist: bool = True,
) -> str:
    """The path that the next answer names. An empty answer cancels."""
    path = _ask_for_a_path(title)
    if path and mustexist and not Path(path).exists():
        raise RuntimeError(f"opendialog error: there is no {path}")
    return os.path.join(path, "") if path and filetypes == "dir" else path


def savedialog(
    title: str = "Choose a file to save to",
    filetypes: str = "",
    initialdir: str = "",
    initialfname: str = "",
    suppressprompt: bool = False,
) -> str:
    """The path that the next answer names. The script's own suggestion is never taken unasked, as it may exist."""
    return _ask_for_a_path(title)


class Events:
    """There are none. Many scripts look for one in each round of their work, and only one that waits is ended."""

    def __init__(self) -> None:
        self._idle_since, self._processor_time = 0.0, -MOST_WORK_BETWEEN_LOOKS

    def look(self) -> str:
        if session.has_worked:
            session.has_worked, self._processor_time = False, -MOST_WORK_BETWEEN_LOOKS
            return ""
        before, self._processor_time = self._processor_time, time.thread_time()
        if before < 0 or self._processor_time - before > MOST_WORK_BETWEEN_LOOKS:
            self._idle_since = time.monotonic()
        elif time.monotonic() - self._idle_since > SECONDS_OF_WAITING:
            raise SystemExit("error: the script waits for a key or a click, and there is no window to give one")
        return ""


_events = Events()


def getevent(get: bool = True) -> str:
    """An empty string, since there are no keys, clicks or pointer. A script that waits for one is ended."""
    return _events.look()


getkey = getxy = getevent


def doevent(event: str) -> None:
    """Does nothing, since there is no window."""


dokey = doevent
