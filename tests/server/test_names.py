"""These tests propose names for entrants."""

# ruff: noqa: RUF001 (letters that look alike are the subject here)

import pytest

from arena.server.ladder import Ladder
from arena.server.names import BadName, NameTaken, check_name
from tests.server.site import Site

TAKEN = {
    "Ann Lee": [
        "ann lee",
        " Ann  Lee ",
        "AnnLee",
        "Ann_Lee",
        "Ánn Lée",
        "Ａｎｎ Ｌｅｅ",
        "ΑΝΝ LΕΕ",
    ],
    "Bolo": [
        "B0lo",
        "Bo1o",
        "BoIo",
        "Воlо",
        "Bo\u200blo",
        "Bolo\u3164",
        "Bo\u202elo",
        "Bøło",
        "ʙᴏʟᴏ",
    ],
    "Νίκος": ["ΝΙΚΟΣ", "νικος"],
    "Сергей": ["СЕРГЕЙ", "Cepгей"],
    "modern": ["rnodern", "𝐦𝐨𝐝𝐞𝐫𝐧"],
    "राम": ["रा\u200dम"],
    "カス": ["ｶｽ"],
    "Strasse": ["Straße", "STRAẞE"],
    "ᾠδή": ["ὠιδή"],
}
OTHERWISE_TAKEN = [
    *("House One", "hоuse-one", "Champion", "Old Entry", "Gone", "B0SS"),
    *("Organiser", "the 0rganizers", "readme", "Adm!n", "$taff", "[Bolo]", "B.o.l.o!", "#7001"),
    *("Roe Jane", "Jаne Roe", "7001", "Owl", "Red Team"),
]
FREE = [
    "Ann Leek",
    "Борис",
    "Ελένη",
    "李明",
    "佐々木",
    "ガス",
    "रोम",
    "محمد",
    "שרה",
    "김민준",
    "น้ำ",
    "O'Neil-2",
    *("jabber.ru", "Wile E.", "Nakachan+3", "The Cat is #1!!", "[LYC*] КЮП #2: A", "notes.txt"),
]
BAD = [
    *("", " ", "\u200b", "\u3164", "\u02bc", "x" * 41, "x" * 10**6, "../x", "a/b", "-x"),
    *("?!", "=1+1", "<b>", "a\0b", "a\ud800", "\u0301a", "😀", "ᎪᏴᏟ", "@b", "a;b", "Bo|o"),
]


def test_which_names_are_free_taken_or_impossible(space):
    space.write("class.csv", "name,id,alias,group\nJane Roe,7001,Owl,Red Team\n")
    space.write("entries/anirac/Old Entry.py", "")
    space.write("entries/anirac/Bolo.py", "")
    space.write("house.py", "")
    bots = [{"path": "house.py", "name": "House One", "label": "Champion"}]
    Site(space, bots, roster="class.csv", groups=True)
    ladder = Ladder(space.folder / "league.yaml", space.folder / "out")
    accounts = ladder.accounts
    accounts.invite([*TAKEN, "Gone"], is_organiser=False)
    accounts.invite(["Boss"], is_organiser=True)
    by_name = {account.name: account for account in accounts.all()}
    accounts.remove(by_name["Gone"])

    def outcome(name):
        try:
            return check_name(ladder, name)
        except (BadName, NameTaken) as error:
            return type(error)

    taken = [*TAKEN, *(name for names in TAKEN.values() for name in names), *OTHERWISE_TAKEN]
    assert [name for name in taken if outcome(name) is not NameTaken] == []
    assert [name for name in BAD if outcome(name) is not BadName] == []
    assert list(map(outcome, FREE)) == FREE
    assert outcome("  Ｚoe\u0308\n\u200b K ") == "Zoë K"

    assert check_name(ladder, "BOLO", own=by_name["Bolo"]) == "BOLO"
    with pytest.raises(NameTaken):
        check_name(ladder, "ann lee", own=by_name["Bolo"])
