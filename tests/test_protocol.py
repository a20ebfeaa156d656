from hypothesis import given
from hypothesis import strategies as st

from arena import protocol


@given(st.dictionaries(st.from_regex(r"[a-z_]+", fullmatch=True), st.text()))
def test_any_value_survives_as_one_word(pairs):
    assert protocol.decode_pairs(protocol.encode_pairs(pairs).split()) == pairs


def test_spellings():
    assert protocol.encode_pairs({"a": "5% b\n", "ko": False}) == "a=5%25%20b%0A ko=false"
    assert protocol.result_line([1.0, 0.0]) == "result 1 0\n"
    assert protocol.result_line([0.5, 0.5]) == "result 0.5 0.5\n"
