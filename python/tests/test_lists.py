"""Many patterns and many arrays at once."""

import io

import numpy as np
import pandas as pd
import pytest

import cellwright as cw


@pytest.mark.parametrize("shape", [(1, 5, 6), (3, 9, 70), (2, 3, 7, 4), (70, 33, 32), (0, 4, 4)])
@pytest.mark.parametrize("rule", ["Life", "345/2/4", "R2,C0,M1,S5..9,B7..8,NM"])
def test_each_board_of_a_stack_runs_alone(shape, rule):
    stack = np.random.default_rng(1).integers(0, 2, shape, np.int32)[..., ::-1]
    later = cw.step(stack, 3, rule, "wrap")
    assert (later.shape, later.dtype) == (stack.shape, stack.dtype)
    for index in np.ndindex(*shape[:-2]):
        np.testing.assert_array_equal(later[index], cw.step(stack[index], 3, rule, "wrap"))


def test_a_stack_with_a_wrong_state_is_refused():
    stack = np.zeros((50, 4, 4), np.uint8)
    stack[-1, -1, -1] = 2
    with pytest.raises(ValueError, match="state 2"):
        cw.step(stack)


def test_a_census_takes_any_source_and_gives_back_its_entries(tmp_path):
    cw.Pattern("block").save(tmp_path / "a.rle")
    sources = ["4o!", "xs4_33", "glider", tmp_path / "a.rle", cw.Pattern("glider"), np.ones((1, 3), bool)]
    found = cw.census(iter(sources))
    assert {row["name"]: row["count"] for row in found} == {"block": 2, "glider": 2, "beehive": 1, "blinker": 1}
    assert (found.boards, found[-1]["soups"]) == (6, ["4o!"])


def test_a_list_can_be_a_path_a_text_or_an_open_file(tmp_path):
    text = "x = 3, y = 1\n3o!\nxq4_153\n"
    (tmp_path / "list").write_text(text)
    for source in tmp_path / "list", str(tmp_path / "list"), text, text.encode(), io.StringIO(text):
        assert [found["period"] for found in cw.identify(source)] == [2, 4]
        assert cw.census(source if not isinstance(source, io.StringIO) else text).boards == 2


def test_entries_are_numbered_over_all_lots_and_bad_ones_are_named(monkeypatch):
    monkeypatch.setattr("cellwright._lists.TEXTS_AT_ONCE", 2)
    entries = ["3o!", "2o$2o!", "x = 3, y = 1, rule = B36/S23\n3o!", "2?!", "no such thing", "4o!"]
    with pytest.warns(RuntimeWarning, match="entry 2: it is in B36/S23.*first of 3"):
        found = cw.census(entries)
    assert (found.boards, [error[:7] for error in found.errors]) == (3, ["entry 2", "entry 3", "entry 4"])
    with pytest.warns(RuntimeWarning, match="entry 3"):
        table = pd.DataFrame(cw.identify(entries))
    assert list(table["error"].notna()) == [False, False, False, True, True, False]


def test_many_are_identified_as_one_is():
    names = ["glider", "pulsar", "gosper-gun", "r-pentomino", "max"]
    found = cw.identify(names, limit=400)
    assert found == [cw.Pattern(name).identify(400) for name in names]
    assert [it["kind"] for it in found] == ["spaceship", "oscillator", "gun", None, "spacefiller"]
    assert (found[1]["bounding_box"], found[4]["growth"]["rate"]) == ((15, 15), "quadratic")
    assert set(found[0]) == set(cw.Identity.__annotations__) - {"error"}


def test_an_error_of_the_iterable_is_passed_on():
    def entries():
        yield "3o!"
        raise KeyError

    with pytest.raises(KeyError):
        cw.census(entries())


def test_a_ship_can_go_backwards():
    glider = cw.Pattern("glider")
    assert glider.advanced(-4) == glider.moved(-1, -1)
    assert glider.advanced(-7).advanced(7) == glider
    with pytest.raises(ValueError, match="backwards"):
        cw.Pattern("r-pentomino").advanced(-1)
