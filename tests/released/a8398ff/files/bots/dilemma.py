"""A bot for the prisoner's dilemma that defects in `--greed` turns out of ten, or so."""

import argparse
from zlib import crc32

from arena.sdk import run

parser = argparse.ArgumentParser()
parser.add_argument("--greed", type=int, default=2)
parser.add_argument("--spite", type=float, default=0.0)
settings = parser.parse_args()


def choose(turn):
    greed = settings.greed + settings.spite * turn.view["theirs"].count("d")
    return "d" if crc32(str(turn.rng.random()).encode()) % 10 < greed else "c"


run(choose)
