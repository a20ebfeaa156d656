"""A log stays within its size, and never shows a secret."""

import json
import os
import re
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.process.log import LOG_BYTES, Log
from arena.process.mask import Mask

SECRET = "QWERTY-UIOP-ASDFG"
NO_NOISE = re.compile("")


@given(st.integers(0, 40), st.integers(1, 3000))
def test_no_piece_of_a_secret_survives_however_output_is_split_and_cut(padding, chunk):
    output = f"{'.' * padding}{SECRET}\n".encode() * 2500
    log = Log(mask=Mask([SECRET]), noise=NO_NOISE)
    for start in range(0, len(output), chunk):
        log.add(output[start : start + chunk], "stderr")
    text = log.take()
    assert not any(map(str.isupper, text)) and "bytes cut" in text and len(text) < LOG_BYTES + 60
    assert log.take() == ""


@given(st.lists(st.sampled_from(["ABAB", "ABABC", "CDAB", "A", "B", "C", "."])), st.integers(1, 6))
def test_output_in_pieces_is_masked_like_the_whole_even_over_several_games(words, chunk):
    mask = Mask(["ABAB", "ABABC", "CDAB"])
    output = "".join([*words, "."]).encode()
    log = Log(mask=mask, noise=NO_NOISE)
    text = ""
    for start in range(0, len(output), chunk):
        log.add(output[start : start + chunk], "stdout")
        log.add(b"x", "stderr")
        text += log.take()
    assert text.replace("x", "").encode() == mask.hide_bytes(output)


@pytest.mark.parametrize(("last_words", "shown"), [("is QWERTY-UI", "is ***"), ("FAQ", "FAQ")])
def test_a_process_may_end_in_the_middle_of_a_secret(last_words, shown):
    log = Log(mask=Mask([SECRET]), noise=NO_NOISE)
    log.add(last_words.encode(), "stderr")
    log.finish()
    assert log.take() == shown


@pytest.mark.parametrize("value", ["AB\\CD'EF/É+G=\n", "-- ABCD\nEF\"GH'\n", "ABCD\udcffEFGH"])
def test_a_secret_is_masked_as_programs_escape_and_trim_it(value):
    raw = os.fsencode(value)
    for text in (repr(value), repr(f'"{value}'), repr(raw), json.dumps(value), *value.splitlines()):
        masked = Mask([value]).hide(text)
        assert "***" in masked and not any(map(str.isupper, masked)), text
    assert "AB" not in Mask([value]).hide(quote(raw))


def test_a_short_value_garbles_nothing():
    assert Mask(["1", "on", ""]).hide("1 on 1") == "1 on 1"
