"""Ctrl-C, progress, threads and forks. Each call here would run for hours unless it were stopped."""

import multiprocessing
import signal
import sys
import threading
import warnings

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import cellwright as cw


@pytest.fixture(autouse=True)
def hearing_ctrl_c():
    """Python ignores Ctrl-C if it was started in the background."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def busy_board():
    return cw.Simulation(cw.Soup(seed=1), shape=300, edges="wrap", rule="B2/S", engine="cpu")


def press_ctrl_c(done, total):
    assert 0 <= done <= total
    if done:
        signal.raise_signal(signal.SIGINT)


@pytest.mark.parametrize("method", ["advance", "settle", "census"])
def test_ctrl_c_leaves_the_board_whole(method):
    board, twin = busy_board(), busy_board()
    with pytest.raises(KeyboardInterrupt):
        getattr(board, method)(10**15, progress=press_ctrl_c)
    twin.advance(board.generation + 1)
    board.advance()
    assert board.generation > 1
    assert board.digest == twin.digest


@pytest.mark.parametrize(
    "call",
    [
        lambda: cw.Pattern("gosper-gun").identify(10**15),
        lambda: cw.sweep(10**15, rules="B2/S", edges="wrap"),
        lambda: busy_board().animate(10**15, every=10**14),
    ],
)
def test_ctrl_c_is_heard_without_a_listener(call):
    def call_until_the_signal():
        threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
        call()

    with pytest.raises(KeyboardInterrupt):
        call_until_the_signal()


def test_a_search_keeps_its_findings_over_ctrl_c():
    search = cw.Search(root="k_a", engine="cpu")
    with pytest.raises(KeyboardInterrupt):
        search.run(10**12, progress=press_ctrl_c)
    assert search.census.boards > 0
    more = search.census.boards + 3000
    assert search.run(more) == cw.Search(root="k_a").run(more)


def test_a_listener_hears_of_the_end():
    heard = []
    cw.Search().run(3, progress=lambda *progress: heard.append(progress))
    assert heard[-1] == (3, 3)


def test_progress_shows_in_one_line(capsys, monkeypatch):
    monkeypatch.setattr("cellwright._notices.SECONDS_BETWEEN_LINES", 0)
    busy_board().advance(1000, progress=True)
    shown = capsys.readouterr().err
    assert "\r1,000 of 1,000 generations" in shown
    assert "\n" not in shown


def test_a_second_thread_runs_meanwhile_and_is_refused_the_board():
    board, is_running, errors = busy_board(), threading.Event(), []

    def intrude():
        is_running.wait()
        try:
            board[0, 0] = 1
        except RuntimeError as error:
            errors.append(str(error))

    def listen(done, total):
        is_running.set()
        if errors:
            raise StopIteration

    threading.Thread(target=intrude, daemon=True).start()
    with pytest.raises(StopIteration):
        board.settle(10**15, progress=listen)
    assert "busy with another call" in errors[0]


def test_threads_may_race_for_a_board():
    board, twin, steps = busy_board(), busy_board(), []

    def race():
        while len(steps) < 300:
            try:
                board.advance()
                steps.append(1)
            except RuntimeError:
                pass

    threads = [threading.Thread(target=race) for _ in range(4)]
    [thread.start() for thread in threads], [thread.join() for thread in threads]
    twin.advance(len(steps))
    assert board.digest == twin.digest


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by choice")
def test_a_forked_process_can_work_but_not_with_its_parents_board():
    cells = np.random.default_rng(1).integers(0, 2, (1100, 1100))
    boards, wanted = [busy_board(), cw.Simulation(shape=9, engine="gpu")], cw.step(cells, 9)
    deep = cw.Pattern("acorn").advanced(10**9)

    def in_the_child():
        with pytest.raises(RuntimeError, match="forked"):
            boards[0].advance()
        with pytest.raises(RuntimeError, match="forked"):
            cw.Simulation(shape=9, engine="gpu")
        boards.clear()
        assert_array_equal(cw.step(cells, 9), wanted)
        assert cw.Pattern("acorn").advanced(10**9) == deep
        assert cw.Search().run(10).boards == 10

    child = multiprocessing.get_context("fork").Process(target=in_the_child, daemon=True)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child.start()
    child.join(300)
    assert child.exitcode == 0
