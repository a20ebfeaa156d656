"""A log stays within its size, and never shows a secret."""

from hypothesis import given
from hypothesis import strategies as st

from arena.process.log import LOG_BYTES, Log

SECRET = "QWERTY-UIOP-ASDFG"


@given(st.integers(0, 40), st.integers(1, 3000))
def test_no_piece_of_a_secret_survives_however_output_is_split_and_cut(padding, chunk):
    output = f"{'.' * padding}{SECRET}\n".encode() * 2500
    log = Log(secrets=[SECRET], noise=[])
    for start in range(0, len(output), chunk):
        log.add(output[start : start + chunk])
    text = log.take()
    assert not any(map(str.isupper, text)) and "bytes cut" in text and len(text) < LOG_BYTES + 60
    assert log.take() == ""
