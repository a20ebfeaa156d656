"""This table has the languages in which arena writes a starter bot."""

from typing import NamedTuple


class Language(NamedTuple):
    name: str
    suffix: str  # What a file in this language ends in, with its dot.
    program: str  # What a machine needs on its PATH to play such a file. Python needs nothing.


LANGUAGES = (
    Language("Python", ".py", ""),
    Language("JavaScript", ".js", "node"),
    Language("C", ".c", "cc"),
    Language("C++", ".cpp", "c++"),
    Language("Java", ".java", "javac"),
    Language("Rust", ".rs", "rustc"),
)
