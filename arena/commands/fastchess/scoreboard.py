"""The scoreboard knows each finished game's result, and each pair of engines' counts."""

from functools import reduce

from arena.commands.fastchess.schedule import Pairing, Schedule
from arena.stats.counts import Counts

UNPLAYED = "."
_LETTERS = {1.0: "1", 0.5: "=", 0.0: "0"}  # By White's score.
_SCORES = {letter: score for score, letter in _LETTERS.items()}


class Scoreboard:
    """With `counts_pairs`, a game is counted only once the other game of its pair has finished."""

    def __init__(self, schedule: Schedule, results: str, *, counts_pairs: bool) -> None:
        """Start from the `results` of an earlier run of the same match."""
        self._schedule, self._counts_pairs = schedule, counts_pairs
        self._letters = bytearray()
        self.finished = 0
        self.counts = dict.fromkeys(schedule.pairs, Counts())  # From each pair's first engine.
        for id, letter in enumerate(results[: schedule.total], 1):
            if letter in _SCORES:
                self.add(schedule.pairing(id), _SCORES[letter])

    @property
    def results(self) -> str:
        """Return a letter for each game, as far as the last that has finished."""
        return self._letters.decode()

    def is_played(self, id: int) -> bool:
        return id <= len(self._letters) and chr(self._letters[id - 1]) != UNPLAYED

    def add(self, pairing: Pairing, whites_score: float) -> bool:
        """Record a game's result, and return whether the counts have changed."""
        self._letters += UNPLAYED.encode() * (pairing.id - len(self._letters))
        self._letters[pairing.id - 1] = ord(_LETTERS[whites_score])
        self.finished += 1
        twin = pairing.id + 1 if pairing.id % 2 else pairing.id - 1
        if not self._counts_pairs:
            added = Counts.of_game(self._score_in(pairing.id))
        elif self.is_played(twin):
            added = Counts.of_pair(self._score_in(pairing.id), self._score_in(twin))
        else:
            return False
        self.counts[pairing.pair] = self.counts[pairing.pair].plus(added)
        return True

    def _score_in(self, id: int) -> float:
        """Return the score of a finished game's first engine."""
        score = _SCORES[chr(self._letters[id - 1])]
        return 1 - score if self._schedule.pairing(id).is_swapped else score

    def total_of(self, engine: int) -> Counts:
        """Return an engine's counts against all its opponents together."""
        parts = [
            counts if pair[0] == engine else counts.for_opponent()
            for pair, counts in self.counts.items()
            if engine in pair
        ]
        return reduce(Counts.plus, parts, Counts())
