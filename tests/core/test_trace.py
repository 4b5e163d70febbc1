import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig import Trace, find_project, load_trace
from rig.core.errors import BadInput
from rig.project.config import read_config

CLEAN = '{"game": "uno", "ticks": 9,\n"buttons": [[2, ["left"]]]}\n'
spans = st.lists(st.tuples(st.frozensets(st.sampled_from("abc")), st.integers(0, 5)), max_size=8)
anything = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 50) | st.floats() | st.sampled_from(["uno", "left", "cell", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["cell", "score", "x"]), inner),
    max_leaves=8,
)


def ticks_of(spans):
    return [held for held, ticks in spans for _ in range(ticks)]


@given(spans)
def test_spans_survive_the_text_form(spans):
    trace = Trace("game", 0, description='a "quote"\n').with_spans(spans)
    again = Trace.from_json(json.loads(trace.text()))
    assert again == trace and ticks_of(again.spans()) == ticks_of(spans)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n\r\n").encode(),
        CLEAN.upper().encode(),
        CLEAN.replace('"left"', '" Left "').replace("[[2", "[[], [2").encode(),
    ],
)
def test_a_trace_as_people_save_it(tmp_path, saved):
    path = tmp_path / "mon essai é.trace.json"
    path.write_bytes(saved)
    assert load_trace(path) == Trace("uno", 9, buttons=((2, frozenset({"left"})),))


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"game": "unno"}, "unknown game 'unno'. Did you mean 'uno'?"),
        ({"game": "os:abort"}, "unknown game 'os:abort'"),
        ({"buttons": [[3, ["lfet"]]]}, "buttons at tick 3: unknown button 'lfet'. Did you mean 'left'?"),
        ({"buttons": [[5, []], [5, []]]}, "buttons row 2: ticks are out of order"),
        ({"buttons": [[0, []]]}, "buttons row 1: the tick is 0"),
        ({"buttons": [[1, "left"]]}, "buttons row 1: what follows the tick must be a list"),
        ({"seed": 1024}, "seed is 1024, outside 0 to 1023"),
        ({"ticks": 10**9}, "ticks is 1000000000, outside"),
        ({"ticks": True}, "ticks must be a whole number"),
        ({"setings": {}}, "Did you mean 'settings'?"),
        ({"settings": {"colums": 9}}, "Did you mean 'columns'?"),
        ({"settings": {"rows": 21}}, "21 rows with a cell of 3 need 63 pixels"),
        ({"settings": {"ghost_tail": "false"}}, "must be true or false"),
        ({"expect": [[5, {"scor": 1}]]}, "Did you mean 'score'?"),
        ({"expect": [[500, {"score": 1}]]}, "expect row 1: the tick is 500"),
        ({"breaks": "gravity"}, "unknown rule 'gravity'"),
        ({"version": 3}, "version 3"),
    ],
)
def test_a_bad_trace_exits_2_and_names_the_place(rig, trace_file, fields, said):
    error = rig("replay", trace_file(**fields), "--on", "model", status=2).stderr
    assert "game.trace.json" in error and said in error


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "not valid JSON"),
        ('{"game": "uno",}', "line 1"),
        ("[" * 10**5, "not valid JSON"),
        ('{"ticks": 1, "Ticks": 2}', "twice"),
    ],
    ids=["empty", "comma", "deep", "twice"],
)
def test_bad_json(tmp_path, text, said):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(BadInput, match=said):
        load_trace(tmp_path / "bad.json")


def test_a_huge_file_is_refused(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(1 << 32)
    with pytest.raises(BadInput, match="limit of 64 MB"):
        load_trace(tmp_path / "huge.json")


@given(
    st.dictionaries(
        st.sampled_from(["seed", "ticks", "settings", "buttons", "expect", "breaks", "description"]), anything
    )
)
def test_any_json_is_a_playable_trace_or_bad_input(fields):
    game = find_project("uno").game
    with suppress(BadInput):
        trace = Trace.from_json({"game": "uno", "ticks": 50, **fields})
        game.check(trace)
        assert sum(ticks for _, ticks in trace.spans()) == trace.ticks


def test_a_config_as_people_save_it(tmp_path):
    text = 'Name = "Menu"\r\ntick = "20ms"\r\n[Panel]\r\nType = "SH1106"\r\n[buttons]\r\nOK = "a1"\r\nBack = 3\r\n'
    (tmp_path / "rig.toml").write_bytes(text.encode("utf-8-sig"))
    config = read_config(tmp_path / "rig.toml")
    assert (config.name, config.tick_ms, config.panel.type, config.buttons) == (
        "menu",
        20,
        "sh1106",
        {"ok": 15, "back": 3},
    )


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[panel]\nadress = 60", r"Did you mean 'address'\?"),
        ("[panel]\nwidth = 100000", "outside 1 to 4096"),
        ("[buttons]\nok = 'PZ3'", "button 'ok': 'PZ3' is not a pin"),
        ("[buttons]\nok = 2\nback = 'D2'", "'ok' and 'back' are both on 2"),
        ("tick = 20", "a time such as"),
        ("board = uno", "not valid TOML"),
    ],
)
def test_a_bad_config(tmp_path, text, said):
    (tmp_path / "rig.toml").write_text(text)
    with pytest.raises(BadInput, match=said):
        read_config(tmp_path / "rig.toml")


def test_a_trace_from_elsewhere_does_not_run_the_model_beside_it(rig, tmp_path):
    (stranger := tmp_path / "download").mkdir()
    (stranger / "rig.toml").write_text('name = "gift"\nmodel = "gift:Model"')
    (stranger / "gift.py").write_text("open('ran', 'w')")
    (stranger / "a.trace.json").write_text('{"game": "gift", "ticks": 1}')
    assert "--config" in rig("replay", stranger / "a.trace.json", "--on", "model", status=2).stderr
    assert not (tmp_path / "ran").exists()
