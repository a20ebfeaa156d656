"""Turning a finished game into its record."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

from arena.protocol import score_text
from arena.records.played import GameRecord, Remarks, pack_seeds, pack_times
from arena.referee.match import Match
from arena.referee.player import BotPlayer

LOG_BUDGET = 10 * 2**20  # For one bot on one worker in one run. Faults keep their output anyway.


class Recorder:
    def __init__(self, sandboxed: bool) -> None:
        self._sandboxed = sandboxed
        self._logged: Counter[str] = Counter()

    def record(
        self,
        slot: int,
        seating: tuple[int, ...],
        seeds: list[int],
        opening: int,
        match: Match,
        players: Sequence[BotPlayer],
    ) -> GameRecord:
        outcome, setup, moves, movers, times, infos, fault_seat, problem = match
        remarkable: object = problem or infos
        for player in players:
            remarkable = remarkable or player.log.kept or player.skip
        text = " ".join(moves)
        return GameRecord(
            slot,
            _spell_seating(seating),
            _spell_scores(tuple(outcome.scores), len(seating)),
            outcome.ending,
            fault_seat,
            problem.kind if problem else None,
            self._sandboxed,
            len(moves),
            crc32((setup + text).encode()),
            setup,
            min(opening, len(moves)),
            text,
            bytes(movers),
            pack_times(times),
            pack_seeds(seeds),
            self._remarks(match, players).encode() if remarkable else None,
        )

    def _remarks(self, match: Match, players: Sequence[BotPlayer]) -> Remarks:
        logs = {}
        for seat, player in enumerate(players):
            if player.log.kept:
                log = player.log.take()
                spent = self._logged[player.bot.name] > LOG_BUDGET
                self._logged[player.bot.name] += len(log)
                logs[seat] = "[not kept: this bot's logs are over their cap]" if spent else log
        skips = {seat: sorted(player.skip) for seat, player in enumerate(players) if player.skip}
        return Remarks(match.problem, match.infos, logs, skips)


@lru_cache(maxsize=1024)
def _spell_seating(seating: tuple[int, ...]) -> str:
    return ",".join(map(str, seating))


@lru_cache(maxsize=1024)
def _spell_scores(scores: tuple[float, ...], players: int) -> str:
    if len(scores) != players or min(scores) < 0 or not abs(sum(scores) - 1) < 1e-6:
        raise ValueError(f"its scores {scores} are not {players} shares that sum to 1")
    return ",".join(map(score_text, scores))
