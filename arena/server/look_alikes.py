"""This module tells which names a reader could take for each other."""

# ruff: noqa: RUF001 (letters that look alike are the subject here)

import re
import unicodedata
from functools import lru_cache

# Unicode counts these as letters or marks, although they show nothing.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
# Each Latin letter or digit is listed with the other letters that can pass for it.
_LIKE_LATIN = {
    "a": "Αα Аа ɑ",
    "b": "Ββ ВвЬь ƄƅꞴ",
    "c": "Ϲϲς Сс",
    "d": "ԁ ð",
    "e": "Εε ЕеЄєҽ",
    "f": "Ϝϝ ք",
    "g": "Ԍԍ ց ƍ",
    "h": "Η НнҺһ հ",
    "i": "Ιι ІіӀӏ Ɩɩǀꙇ \u05d5\u05df\u0627",
    "j": "Ϳϳ Јј յ",
    "k": "Κκ Кк ĸ",
    "m": "ΜϺ Мм",
    "n": "Νη п ոռ",
    "o": "Οοσ Оо Օօ ჿ ဝ ഠ ଠ ዐ \u05e1\u0647\u06be\u06c1\u06d5",
    "p": "Ρρ Рр",
    "q": "Ԛԛ գզ",
    "r": "г ᴦ",
    "s": "Ѕѕ Տ Ƽƽ",
    "t": "Ττ Тт",
    "u": "υμ Սս ʊʋ ሀ",
    "v": "ν Ѵѵ \u05d8",
    "w": "ω Ԝԝѡ ա ɯ",
    "x": "Χχ Хх Ꭓ",
    "y": "Υγ УуҮү ɣყ",
    "z": "Ζ",
    "2": "Ƨƨ Ꙅ Ꝛ",
    "3": "ЗзӠӡ ƷʒȜȝꝪꞫ",
    "6": "Бб",
    "8": "Ȣȣ",
    "9": "Ꝯ",
}
# In each of these pairs, the first passes for the second.
_PAIRS = "ΓГ ΠП πп ΦФ φф ΛЛ ΔД ー一 ロ口 カ力 エ工 タ夕 ニ二 ト卜 ハ八 ヘへ یي ىي کك"
_LOOKS_LIKE = str.maketrans(
    {letter: latin for latin, letters in _LIKE_LATIN.items() for letter in letters if letter != " "}
    | {pair[0]: pair[1] for pair in _PAIRS.split()}
)
# Case does not count, so `i` goes with `I`, which looks like `l` and `1`.
_FOLDED_LOOKS_LIKE = str.maketrans({"0": "o", "1": "i", "l": "i", "m": "rn", "æ": "ae", "œ": "oe"})
_SIGNS_AS_LETTERS = str.maketrans("!$@", "isa")
# This fits Unicode's name for a variant of a Latin letter, such as "LATIN LETTER SMALL CAPITAL A".
_LATIN_VARIANT = re.compile(r"LATIN (?:\w+ )+?([A-Z])(?: WITH .*| BAR)?")
_SCRIPTS_WITH_OPTIONAL_MARKS = ("LATIN", "GREEK", "CYRILLIC", "ARABIC", "HEBREW")
_KANA_MARKS = "\u3099\u309a"


def script_of(character: str) -> str:
    """Return the first word of a character's name in Unicode, which for a letter is its script."""
    return re.split("[ -]", unicodedata.name(character, ""))[0]


def visible(text: str) -> str:
    """Return text as it shows: in plain forms, with single blanks and no invisible characters."""
    shown = (letter for letter in _INVISIBLE.sub("", text) if unicodedata.category(letter) != "Cf")
    plain = unicodedata.normalize("NFKC", "".join(shown))
    # NFKC splits the vowel "am" of Thai and Lao, which nobody types in two parts.
    plain = plain.replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3")
    return " ".join(plain.split())


def _bare(name: str) -> str:
    """Return a name's letters and digits without accents.

    The marks that spell a word, such as the vowels of Hindi and Thai, stay.
    """
    kept, script = [], ""
    for character in unicodedata.normalize("NFKD", visible(name)):
        if character.isdecimal():
            kept.append(str(int(character)))
        elif character.isalnum() and script_of(character) != "MODIFIER":
            kept.append(character)
            script = script_of(character)
        elif unicodedata.category(character).startswith("M"):
            is_own = script_of(character) == script and script not in _SCRIPTS_WITH_OPTIONAL_MARKS
            if is_own or (character in _KANA_MARKS and script in ("HIRAGANA", "KATAKANA")):
                kept.append(character)
    return "".join(kept)


def _plain_letter(letter: str) -> str:
    variant = not letter.isascii() and _LATIN_VARIANT.fullmatch(unicodedata.name(letter, ""))
    return variant[1] if variant else letter


@lru_cache(maxsize=2**14)
def shapes_of(name: str) -> frozenset[str]:
    """Return how a name looks as it is, in capitals and in small letters.

    Two names look alike if they share a shape. One shape would not do, since the Greek capital nu
    looks like N, and the small one like v.
    """
    bare = _bare(name)
    # Accounts and entries go by the folded name, in which the capital sharp s is "ss".
    cases = {bare, bare.upper(), bare.lower(), _bare(name.casefold())}
    cases.add(_bare(visible(name).translate(_SIGNS_AS_LETTERS)))
    spellings = (spelt.translate(_LOOKS_LIKE) for spelt in cases)
    return frozenset(
        "".join(map(_plain_letter, spelt)).casefold().translate(_FOLDED_LOOKS_LIKE)
        for spelt in spellings
    )


def look_alike(name: str, other: str) -> bool:
    """Tell whether names differ only in case, blanks, punctuation, accents or similar letters."""
    return not shapes_of(name).isdisjoint(shapes_of(other))
