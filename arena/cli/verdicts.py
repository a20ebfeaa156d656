"""What `check`, `submit`, `versus` and `tune` found, in words."""

import json
import os
import re
import shlex
from pathlib import Path

from arena.cli.output import show
from arena.commands.arguments import GameOptions, read_options
from arena.commands.check import CheckResult, explain
from arena.commands.submit import Submission
from arena.commands.tune import Tuned
from arena.commands.versus import MAX_ELO, VersusResult
from arena.common.text import counted, duration, megabytes, spell_points
from arena.records.games import Problem


def _spell_score(result: CheckResult) -> str:
    game, mean = result.terms.game, result.points / result.games
    score = f"{spell_points(mean)} points a game" if game.rank_by == "points" else f"{mean:.0%}"
    return (
        score
        if game.players == 1
        else f"{score} {'with' if game.places == 1 else 'against'} random moves"
    )


def show_checks(name: str, results: list[CheckResult]) -> None:
    # A bot that is sound at one game was probably never meant for the others.
    sound = {one.terms.game.name for one in results} - {
        one.terms.game.name for one in results if one.problem
    }
    told: set[Problem] = set()
    for result in results:
        division, limits, problem = result.terms.division, result.terms.limits, result.problem
        if problem is None:
            show(
                f"OK: {name} played {counted(result.games, 'game')} of {division}, from every"
                f" seat, and scored {_spell_score(result)}.\n"
                f"  start-up time  {duration(result.startup)}"
                f" (limit {duration(limits.startup_ms / 1000)})\n"
                f"  slowest move   {duration(result.slowest)} (limit {limits.time})\n"
                f"  peak memory    {megabytes(result.peak_memory)}"
                f" (limit {megabytes(limits.memory)})"
            )
        elif sound:
            detail = problem._replace(hint="").detail
            show(f"{name} does not play {division}: it {detail}")
            show(f"  For more, run `arena check` on it with --game {result.terms.game.reference}")
        elif problem not in told:
            told.add(problem)
            where = f" in game {result.games} of {division}, as seat {result.seat}"
            where = "" if result.seat is None else where
            show(f"FAILED ({problem.kind}): {name}{where}: {explain(problem)}\n")


def show_submission(submission: Submission, league: Path) -> None:
    show_checks(submission.name, submission.results)
    for entry in submission.entries:
        done = "Replaced the earlier entry of" if entry.replaced else "Entered"
        show(f"{done} {submission.name} for {entry.game}: {os.path.relpath(entry.path)}")
    if not submission.entries:
        show("Nothing was entered or changed.")
        return
    for path in submission.kept:
        show(f"The earlier entry {os.path.relpath(path)} stays; to withdraw it, delete it.")
    show(f"Next: arena run {shlex.quote(str(league))}")


def _spell_lead(verdict: VersusResult) -> str:
    unit = "Elo" if verdict.points is None else "normalised Elo"
    return (
        f"{verdict.new} against {verdict.old}: {verdict.elo:+.1f} {unit}"
        f" (95% interval {verdict.low:+.1f} to {verdict.high:+.1f})"
    )


def _spell_points_lead(verdict: VersusResult) -> str:
    return (
        f"That is {verdict.points:+.4g} points a game"
        f" (95% interval {verdict.points_low:+.4g} to {verdict.points_high:+.4g})"
    )


def spell_verdict(verdict: VersusResult, elo0: float, elo1: float, out: Path) -> str:
    new, old = verdict.new, verdict.old
    games = counted(verdict.games, "game")
    unit = "Elo" if verdict.points is None and verdict.nelo is None else "normalised Elo"
    if verdict.verdict == "accepted":
        claim = (
            f"is stronger than {old}" if elo0 >= 0 else f"is not {-elo0:g} {unit} weaker than {old}"
        )
        sentence = f"Accepted: after {games}, {new} {claim}."
    elif verdict.verdict == "undecided":
        lean = "stronger" if verdict.low > 0 else "weaker" if verdict.high < 0 else None
        finding = (
            f"is clearly {lean} than {old}, but" if lean else f"cannot be told from {old}, and"
        )
        wider = min(MAX_ELO, int(abs(verdict.elo) // 10 * 10))
        quicker = f", or get a quicker verdict with --elo1 {wider}" if lean and wider > elo1 else ""
        sentence = (
            f"Undecided: after {games}, {new} {finding} the test between {elo0:g} and {elo1:g}"
            f" {unit} needs more games. Raise --max-games{quicker}."
        )
    elif verdict.high < 0:
        sentence = f"Rejected: after {games}, {new} is weaker than {old}."
    else:
        sentence = (
            f"Rejected: after {games}, {new} shows no gain of {elo1:g} {unit} over {old}."
            " Any difference is smaller than this test looks for."
        )
    lines = [_spell_lead(verdict)]
    if verdict.nelo is not None:
        lines.append(f"That is {verdict.nelo:+.1f} normalised Elo")
    if verdict.points is not None:
        bound = (
            f"; --elo1 is {elo1 * verdict.points_per_elo:.2g} points"
            if verdict.points_per_elo
            else ""
        )
        lines.append(_spell_points_lead(verdict) + bound)
    if verdict.faults:
        sentence += " Faults decided some of these games: see above, and try `arena check`."
    return "\n".join([*spell_faults(verdict, out), *lines, sentence])


def spell_faults(verdict: VersusResult, out: Path) -> list[str]:
    lines = []
    for bot, kind, games, example, detail in verdict.faults:
        lines += [f"FAULTS: {bot} lost {counted(games, 'game')} by {kind}", f"  It {detail}"]
        lines.append(f"  See: arena replay {shlex.quote(str(out))} {example}")
    return lines


def tuned_fields(tuned: Tuned) -> dict[str, object]:
    best = {name: json.loads(value) for name, value in tuned.best.items()}
    test = tuned.test._asdict()
    lead = {key: test[key] for key in ("elo", "low", "high", "points", "points_low", "points_high")}
    return {"best": best, "games": tuned.games, **lead, "test_games": tuned.test.games}


def spell_tuned(tuned: Tuned, bot: str, options: GameOptions) -> str:
    test, games = tuned.test, f"On {counted(tuned.test.games, 'fresh game')}"
    finding = f"{games}, the gain is not certain. More --games may show one."
    if test.low > 0:
        finding = f"{games}, the tuned values are stronger."
    elif test.high < 0:
        finding = f"{games}, the tuned values are WEAKER. Keep the starting ones."
    settings = dict(read_options("--option", options.bot_options)) | tuned.best
    flags = [word for name, value in settings.items() for word in ("--option", f"{name}={value}")]
    keys = {"command" if options.installed(bot) else "path": bot, "protocol": options.protocol}
    pairs = [f"{key}: {_as_yaml(value)}" for key, value in keys.items() if value]
    pairs += [f"mounts: [{', '.join(map(_as_yaml, options.mounts))}]"] * bool(options.mounts)
    pairs += ["network: true"] * options.network
    listed = ", ".join(f"{_as_yaml(name)}: {_as_yaml(value)}" for name, value in settings.items())
    return "\n".join([
        _spell_lead(test),
        *([] if test.points is None else [_spell_points_lead(test)]),
        finding,
        f"As flags:     {shlex.join(flags)}",
        f"In a league:  - {{{', '.join(pairs)}, options: {{{listed}}}}}",
    ])  # fmt: skip


def _as_yaml(text: str) -> str:
    return (
        text if re.fullmatch(r"-?[\w./][\w./@-]*", text) else json.dumps(text, ensure_ascii=False)
    )
