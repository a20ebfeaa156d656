"""This module reads fastchess's flags into settings, with its defaults and in its order."""

import re
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Any

from arena.commands.fastchess.engines import EngineSettings, name_engines
from arena.commands.fastchess.flags import (
    IGNORED,
    REFUSED,
    Flag,
    ignoring,
    one_of,
    parse_number,
    parsed,
    refusal,
    unknown_flag,
)
from arena.commands.fastchess.schedule import Schedule
from arena.common.errors import ArenaError
from arena.common.text import parse_switch, parse_whole
from arena.config import ranges
from arena.process.machine import usable_cores

Parser = Callable[[str], object]

_COUNT = ranges.Range(0, 10**9 - 1).parse
_POSITIVE = ranges.POSITIVE.parse
_ENDLESS_SPRT_ROUNDS = 500_000
PGN_FIELDS = ("nodes", "seldepth", "nps", "hashfull", "tbhits", "pv", "timeleft", "latency")
LOG_LEVELS = ("trace", "info", "warn", "err", "fatal")


def _parse_seed(text: str) -> int:
    if not (text.isdecimal() and len(text) <= 20 and int(text) < 2**64):
        raise ValueError(f"expected a whole number from 0 to 2^64 - 1, not {text!r}")
    return int(text)


def _parse_cpus(text: str) -> set[int]:
    """Return the cores in a list such as `3,5,7-11`."""
    if not re.fullmatch(r"\d{1,4}(-\d{1,4})?(,\d{1,4}(-\d{1,4})?)*", text):
        raise ValueError(f"expected cores such as 3,5,7-11, not {text!r}")
    spans = [part.split("-") for part in text.split(",")]
    return {core for span in spans for core in range(int(span[0]), int(span[-1]) + 1)}


# Each of these flags takes one value, and sets the attribute of its own name.
_VALUES: dict[str, Parser] = {
    "-concurrency": parse_whole,
    "-rounds": ranges.Range(0, 10**9).parse,
    "-games": ranges.GAMES.parse,
    "-seeds": _POSITIVE,
    "-tournament": one_of("roundrobin", "round-robin", "gauntlet"),
    "-variant": one_of("standard", "fischerandom"),
    "-maxmoves": ranges.MAX_MOVES.parse,
    "-srand": _parse_seed,
    "-ratinginterval": _COUNT,
    "-scoreinterval": _COUNT,
    "-autosaveinterval": _COUNT,
    "-startup-ms": _POSITIVE,
    "-ucinewgame-ms": _POSITIVE,
    "-ping-ms": _POSITIVE,
    "-report-dir": str,
    "-sandbox": parse_switch,
}
_SWITCHES = ("-force-concurrency", "-noswap", "-reverse", "-recover", "-strict")


def _pattern(text: str) -> str:
    """Return a regular expression as it is, or raise ValueError if it is none."""
    try:
        return re.compile(text).pattern
    except re.error as error:
        raise ValueError(f"{text!r} is no regular expression: {error}") from None


# Each of these takes KEY=VALUE words, and adds them to the mapping of its own name.
_SECTIONS: dict[str, dict[str, Parser]] = {
    "-openings": {
        "file": str,
        "format": one_of("epd", "pgn"),
        "order": one_of("sequential", "random"),
        "plies": parse_whole,
        "start": _POSITIVE,
        "policy": one_of("round", "default"),
    },
    "-sprt": dict.fromkeys(("elo0", "elo1", "alpha", "beta"), parse_number)
    | {"model": one_of("normalized", "logistic", "bayesian")},
    "-draw": {"movenumber": _COUNT, "movecount": _COUNT, "score": _COUNT},
    "-resign": {"movecount": _COUNT, "score": _COUNT, "twosided": parse_switch},
    "-pgnout": dict.fromkeys((*PGN_FIELDS, "append", "min"), parse_switch)
    | {"file": str, "notation": one_of("san", "lan", "uci"), "match_line": _pattern},
    "-epdout": {"file": str, "append": parse_switch},
    "-log": dict.fromkeys(("append", "compress", "realtime", "engine"), parse_switch)
    | {"file": str, "level": one_of(*LOG_LEVELS)},
    "-output": {"format": one_of("fastchess", "cutechess")},
    "-report": {"penta": parse_switch},
    "-crc32": {"pgn": parse_switch},
    "-config": {"outname": str},  # Its other keys are dealt with before the flags are read.
}
_OTHERS = ("-engine", "-each", "-repeat", "-quick", "-event", "-site", "-use-affinity")
FLAGS = (*_VALUES, *_SWITCHES, *_SECTIONS, *_OTHERS)

Section = dict[str, Any]


@dataclass
class Settings:
    """These are a match's settings. Most have the name of their flag, and fastchess's default."""

    engines: list[EngineSettings] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # What the user must be told of ignored flags.
    concurrency: int = 1
    rounds: int = 2
    games: int = 2
    seeds: int = 1
    tournament: str = "roundrobin"
    variant: str = "standard"
    maxmoves: int | None = None
    srand: int = field(default_factory=partial(secrets.randbits, 64))
    ratinginterval: int = 10
    scoreinterval: int = 1
    autosaveinterval: int = 20
    startup_ms: int = 10_000
    ucinewgame_ms: int = 0
    ping_ms: int = 0
    report_dir: str | None = None
    sandbox: bool | None = None
    force_concurrency: bool = False
    noswap: bool = False
    reverse: bool = False
    recover: bool = False
    strict: bool = False
    event: str = "Fastchess Tournament"
    site: str = "?"
    cpus: set[int] = field(default_factory=set)
    openings: Section = field(default_factory=dict)
    sprt: Section = field(default_factory=dict)
    draw: Section = field(default_factory=dict)
    resign: Section = field(default_factory=dict)
    pgnout: Section = field(default_factory=dict)
    epdout: Section = field(default_factory=dict)
    log: Section = field(default_factory=dict)
    output: Section = field(default_factory=dict)
    report: Section = field(default_factory=dict)
    crc32: Section = field(default_factory=dict)
    config: Section = field(default_factory=dict)

    @property
    def is_cutechess(self) -> bool:
        return self.output.get("format") == "cutechess"

    @property
    def counts_pairs(self) -> bool:
        """Tell whether the statistics are pentanomial, so that a game counts only with its pair."""
        is_possible = self.games == 2 and self.sprt.get("model") != "bayesian"
        return is_possible and not self.is_cutechess and self.report.get("penta", True)

    @property
    def schedule(self) -> Schedule:
        seeds = self.seeds if self.tournament == "gauntlet" else None
        engines = len(self.engines)
        return Schedule(engines, seeds, self.rounds, self.games, self.noswap, self.reverse)

    def apply(self, flag: Flag) -> None:
        """Take in one flag other than `-each`, or raise ArenaError."""
        name, attribute = flag.name, flag.name[1:].replace("-", "_")
        if name in _VALUES:
            setattr(self, attribute, flag.value(_VALUES[name]))
        elif name in _SWITCHES:
            setattr(self, attribute, flag.switch())
        elif name in _SECTIONS:
            getattr(self, attribute).update(_read_section(flag))
        elif name == "-engine":
            self.engines.append(EngineSettings())
            self.notes += self.engines[-1].apply(flag)
        elif name == "-repeat":
            self.games = flag.value(ranges.GAMES.parse) if flag.words else 2
        elif name in ("-event", "-site"):
            setattr(self, attribute, "".join(flag.words))
        elif name == "-use-affinity":
            self.cpus = flag.value(_parse_cpus) if flag.words else set()
        elif name == "-quick":
            self._apply_quick(flag)
        elif name in IGNORED:
            self.notes.append(ignoring(name))
        else:
            raise refusal(name) if name in REFUSED else unknown_flag(name, FLAGS)

    def _apply_quick(self, flag: Flag) -> None:
        pairs = flag.pairs(("cmd", "book"))
        commands = [value for key, value in pairs if key == "cmd"]
        if len(commands) != 2 or not (book := dict(pairs).get("book")):
            raise ArenaError("-quick takes cmd=ENGINE1 cmd=ENGINE2 book=BOOK")
        for number, command in enumerate(commands, 1):
            name = f"{command}{number}" if commands[0] == commands[1] else command
            self.apply(Flag("-engine", [f"cmd={command}", f"name={name}", "tc=10+0.1"]))
        self.openings.update(file=book, order="random")
        self.draw.update(movenumber=30, movecount=8, score=8)
        self.output.update(format="cutechess")
        self.games, self.rounds, self.recover = 2, 25_000, True
        self.concurrency = max(1, usable_cores() - 2)

    def settle(self) -> None:
        """Work out what depends on several flags, and raise ArenaError if they do not fit."""
        if len(self.engines) < 2:
            raise ArenaError("a match needs at least two -engine flags")
        name_engines(self.engines)
        if self.sprt and not self.rounds:
            self.rounds = _ENDLESS_SPRT_ROUNDS
        if self.games > 2:  # A line for cutechess may give the match's length here.
            self.games, self.rounds = self.rounds, self.games
        if self.games > 2 or not (self.games and self.rounds):
            raise ArenaError("-games must be 1 or 2, and -rounds at least 1")
        if self.variant == "fischerandom" and "file" not in self.openings:
            raise ArenaError("-variant fischerandom needs a book of its positions; give -openings")
        if "match_line" in self.pgnout and not self.match_lines:
            self.notes.append(ignoring("match_line="))
        if self.log and "file" not in self.log:
            self.notes.append("-log is ignored: it has no file=")
        elif self.log.get("compress"):
            self.notes.append(ignoring("compress="))
        self._settle_concurrency()
        if self.sprt:
            _check_sprt(self.sprt)

    @property
    def match_lines(self) -> tuple[str, ...]:
        """Return the pattern of `match_line=`, if it is for the lines that arena keeps."""
        pattern = self.pgnout.get("match_line", "")
        return (pattern,) if "pgncomment" in pattern else ()

    def _settle_concurrency(self) -> None:
        cores = usable_cores()
        if self.concurrency <= 0:
            self.concurrency = max(1, self.concurrency + cores)
        if self.concurrency > cores and not self.force_concurrency:
            raise ArenaError(
                f"-concurrency {self.concurrency} is more than the {cores} usable cores;"
                " -force-concurrency allows that"
            )
        parsed("-concurrency", str(self.concurrency), ranges.WORKERS.parse)


def _read_section(flag: Flag) -> Section:
    """Return the parsed KEY=VALUE words of a flag."""
    if flag.name in ("-pgnout", "-epdout"):
        flag = with_file_named(flag)
    elif not flag.words:
        raise ArenaError(f"{flag.name} takes KEY=VALUE")
    parsers = _SECTIONS[flag.name]
    return {
        key: parsed(f"{flag.name} {key}", value, parsers[key]) for key, value in flag.pairs(parsers)
    }


def with_file_named(flag: Flag) -> Flag:
    """Return `-pgnout` or `-epdout` with a `file=`. cutechess writes `-pgnout FILE [min] [fi]`."""
    words = [f"file=fastchess_{datetime.now():%Y%m%d_%H%M%S}.{flag.name[1:4]}"]
    for position, word in enumerate(flag.words):
        if word.startswith("file=") or not (position or "=" in word):
            words[0] = f"file={word.removeprefix('file=')}"
        elif word != "fi":  # Only finished games are ever written.
            words.append("min=true" if word == "min" else word)
    return Flag(flag.name, words)


def _check_sprt(sprt: Section) -> None:
    alpha, beta = sprt.get("alpha", 0), sprt.get("beta", 0)
    if sprt.setdefault("elo0", 0.0) >= sprt.setdefault("elo1", 0.0):
        raise ArenaError("-sprt: elo1 must be above elo0")
    if min(alpha, beta) <= 0 or alpha + beta >= 1:
        raise ArenaError("-sprt needs alpha= and beta=, both above 0 and together below 1")


def read_settings(flags: Sequence[Flag]) -> Settings:
    """Return the settings of a command line. `-each` wins over `-engine`, wherever it stands."""
    settings = Settings()
    for flag in flags:
        if flag.name != "-each":
            settings.apply(flag)
    for flag in flags:
        if flag.name == "-each":
            for engine in settings.engines:
                settings.notes += engine.apply(flag)
    settings.settle()
    return settings
