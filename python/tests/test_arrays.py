from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import cellwright as cw


@pytest.mark.parametrize("dtype", ["bool", "u1", "i1", "u2", "i2", "u4", ">i4", "u8", "i8"])
@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_step_agrees_with_numpy_and_keeps_the_type(soup, judge, dtype, edges):
    cells = soup.astype(dtype)
    result = cw.step(cells, 5, edges=edges)
    assert result.dtype == cells.dtype
    assert_array_equal(result, judge(soup, 5, edges == "wrap"))
    assert_array_equal(cells, soup)


def test_step_takes_any_strides(soup, judge):
    row = np.broadcast_to(soup[0], (9, soup.shape[1]))
    for cells in soup.T, soup[::-1, ::3], np.asfortranarray(soup.astype(int)), row, soup[:1, :1], soup.tolist():
        assert_array_equal(cw.step(cells), judge(cells, wraps=False))


def test_a_board_large_enough_for_threads(judge):
    cells = np.random.default_rng(2).integers(0, 2, (1031, 1100), np.uint8)
    assert_array_equal(cw.step(cells, 2, edges="wrap"), judge(cells, 2))


def test_the_result_is_widened_to_hold_the_rules_states():
    assert cw.step(np.array([[True, True], [False, False]]), rule="/2/3").tolist() == [[2, 2], [1, 1]]
    assert cw.step(np.array([[127]], np.int8), rule="/2/256").tolist() == [[128]]


@pytest.mark.parametrize("engine", ["cpu", "gpu", "reference"])
def test_a_simulation_of_an_array(soup, judge, engine):
    board = cw.Simulation(soup, engine=engine)
    board.advance(3)
    wanted = judge(soup, 3, wraps=False)
    assert (board.generation, board.population, board.shape, board.engine) == (3, wanted.sum(), soup.shape, engine)
    assert_array_equal(np.asarray(board), wanted)
    assert np.asarray(board, float).dtype == float


def test_an_array_is_centred_on_a_larger_board():
    for board in cw.Simulation([[1, 1, 1]], shape=(3, 5)), cw.Simulation([[1, 1, 1]], rule="B3/S23:T5,3"):
        assert np.asarray(board).tolist() == [[0] * 5, [0, 1, 1, 1, 0], [0] * 5]
        assert (board.origin, board.bounds) == ((-2, -1), (-1, 0, 3, 1))


INDICES = [
    *(np.s_[3], np.s_[-1, -2], np.s_[:], np.s_[...], np.s_[..., 70], np.s_[np.int8(5), 60:70], np.s_[()]),
    *(np.s_[10:999, -70:], np.s_[::-1, 5:100:7], np.s_[60:2:-3, ::-1], np.s_[5:5], np.s_[:, 9:3]),
]


@pytest.mark.parametrize("index", INDICES, ids=repr)
def test_a_finite_board_is_indexed_as_its_array_is(soup, index):
    board = cw.Simulation(soup)
    assert_array_equal(board[index], soup[index].astype(np.uint8), strict=True)
    for value in ~soup[index], 1, 0:
        board[index] = soup[index] = value
        assert_array_equal(np.asarray(board), soup)


@pytest.mark.parametrize("engine", ["auto", "hashlife", "sparse"])
def test_the_plane_is_indexed_by_coordinates(soup, engine):
    board, far = cw.Simulation(engine=engine), -(10**15)
    assert np.asarray(board).shape == (0, 0)
    board[far : far + 71, -7:126] = soup
    assert board.to_pattern() == cw.Pattern(soup).moved(-7, far)
    assert_array_equal(board[far - 1 : far + 72, -8:127], np.pad(soup, 1))
    assert_array_equal(board[::-1, :], soup[::-1])


def test_a_slice_of_a_huge_board_needs_little_memory():
    board = cw.Simulation("gosper-gun")
    board.advance(30 * 10**12)
    gun = cw.Pattern("gosper-gun")
    x, y, width, height = gun.bounds
    assert_array_equal(board[y : y + height, x : x + width], np.asarray(gun))
    with pytest.raises(MemoryError, match="too large"):
        np.asarray(board)


def test_a_failed_write_changes_nothing(soup):
    board = cw.Simulation(soup)
    with pytest.raises(ValueError, match="state 2"):
        board[:] = np.pad([[2]], ((70, 0), (132, 0)))
    assert_array_equal(np.asarray(board), soup)


def test_any_byte_but_zero_is_true():
    cells = np.array([[0, 255, 2]], np.uint8).view(bool)
    assert cw.step(cells, 0, "/2/256").tolist() == [[0, 1, 1]]


@pytest.mark.parametrize("rule", ["B03/S23", "B3/S23|B36/S125", "R2,C2,S5-9,B0-3"])
def test_single_steps_need_the_generation_where_it_matters(soup, rule):
    with pytest.raises(ValueError, match="odd generations"):
        cw.step(soup, 1, rule)
    cells = soup
    for generation in range(10):
        cells = cw.step(cells, 1, rule, generation=generation)
    assert_array_equal(cells, cw.step(soup, 10, rule))


def test_step_follows_a_boards_rule_edges_and_generation(soup):
    board = cw.Simulation(soup, rule="B03/S23", edges="wrap")
    board.advance(1)
    for source in board, board.to_pattern():
        assert_array_equal(cw.step(source, 3), cw.step(soup, 4, "B03/S23", "wrap"))
    assert_array_equal(cw.step(board, 2, "Life", "dead"), cw.step(np.asarray(board), 2))
    assert board.generation == 1


class Place(NamedTuple):
    row: int
    col: int


@pytest.mark.parametrize(
    "cells",
    [
        pd.DataFrame({"y": [5, 6], "x": [1, 2]}),
        pd.DataFrame({"State": [True, True, False], "Row": [5, 6, 7], "Column": [1, 2, 3]}),
        pd.DataFrame([(1, 5), (2, 6)]),
        np.array([(5, 1), (6, 2)], [("y", "u8"), ("x", "i1")]),
        np.ma.array([(1, 5), (2, 6)], mask=False),
        {"y": [5, 6], "x": [1, 2]},
        {(1, 5): 1, (2, 6): 1, (3, 7): 0},
        [{"y": 5, "x": 1}, {"x": 2, "y": 6}],
        [Place(5, 1), Place(6, 2)],
    ],
)
def test_from_cells_goes_by_the_names_of_columns(cells):
    assert cw.Pattern.from_cells(cells).cells().tolist() == [[1, 5], [2, 6]]
