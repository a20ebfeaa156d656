"""This module puts into words what `check`, `submit` and `versus` found."""

from math import inf
from pathlib import Path

from arena.cli.output import complain, show
from arena.commands.check import CheckResult, explain
from arena.commands.freeze import frozen_folders_of
from arena.commands.run import default_out
from arena.commands.submit import Submission
from arena.commands.versus import MAX_ELO, VersusResult
from arena.common.paths import relative_path
from arena.common.text import counted, duration, megabytes, spell_points
from arena.measures import MEASURES
from arena.process import system
from arena.records.games import Problem
from arena.records.time_control import REFEREES_TIME
from arena.results.finality import describe_frozen
from arena.stats.sequential import Details

_CLEAR_LOS = 0.975  # From here on, a 95% interval leaves out zero.


def _describe_score(result: CheckResult) -> str:
    """Say how a checked bot did against, or with, whoever filled the other seats."""
    game = result.terms.game
    score = MEASURES[game.rank_by].describe_result(result.points / result.games)
    if game.players == 1:
        return score
    others = "itself" if result.met_itself else "random moves"
    return f"{score} {'with' if game.has_one_side else 'against'} {others}"


def _describe_times(result: CheckResult) -> str:
    """Return a line for each time that a check has measured. Under a referee, it measures none."""
    limits = result.terms.limits
    if limits.time == REFEREES_TIME:
        return ""
    return (
        f"  start-up time  {duration(result.startup)}"
        f" (limit {duration(limits.startup_ms / 1000)})\n"
        f"  slowest move   {duration(result.slowest)} (limit {limits.time})\n"
    )


def _describe_counts(result: CheckResult) -> str:
    """Return a line for each of a checked bot's counters, and one for any waits."""
    lines = [
        f"\n  {name:<14} {spell_points(total / result.games)} a game, {spell_points(total)} in all"
        for name, total in result.counts
    ]
    if result.waits:
        lines.append(f"\n  unavailable    {counted(result.waits, 'time')}")
    return "".join(lines)


def show_checks(name: str, results: list[CheckResult]) -> None:
    """Print how the bot called `name` fared in each game that it was checked at."""
    failed_games = {result.terms.game.name for result in results if result.problem}
    # A bot that is sound at one game was probably never meant for the others.
    plays_some_game = any(result.terms.game.name not in failed_games for result in results)
    explained: set[Problem] = set()
    for result in results:
        division, limits, problem = result.terms.division, result.terms.limits, result.problem
        if problem is None:
            show(
                f"OK: {name} played {counted(result.games, 'game')} of {division}, from every"
                f" seat, and scored {_describe_score(result)}.\n{_describe_times(result)}"
                f"  peak memory    {megabytes(result.peak_memory)}"
                f" (limit {megabytes(limits.memory)}){_describe_counts(result)}"
            )
        elif plays_some_game:
            detail = problem._replace(hint="").detail
            show(f"{name} does not play {division}: it {detail}")
            show(f"  For more, run `arena check` on it with --game {result.terms.game.reference}")
        elif problem not in explained:
            explained.add(problem)
            where = ""
            if result.seat is not None:
                where = f" in game {result.games} of {division}, as seat {result.seat}"
            show(f"FAILED ({problem.kind}): {name}{where}: {explain(problem)}\n")


def show_submission(submission: Submission, league: Path) -> None:
    """Print a submitted bot's checks, and where it was entered."""
    show_checks(submission.name, submission.results)
    for entry in submission.entries:
        done = "Replaced the earlier entry of" if entry.replaced else "Entered"
        show(f"{done} {submission.name} for {entry.game}: {relative_path(entry.path)}")
    if not submission.entries:
        show("Nothing was entered or changed.")
        return
    for path in submission.kept:
        show(f"The earlier entry {relative_path(path)} stays; to withdraw it, delete it.")
    warn_if_frozen(league)
    show(f"Next: arena run {system.quote(league)}")


def warn_if_frozen(league: Path) -> None:
    """Warn that new entries will not play, if the league's results are frozen."""
    for out in frozen_folders_of(league, default_out(league)):
        complain(f"warning: new entries do not play while {describe_frozen(out)}")


def spell_lead(result: VersusResult) -> str:
    """Return the line that gives NEW's lead over OLD, with its interval."""
    return (
        f"{result.new} against {result.old}: {result.elo:+.1f} {result.elo_unit}"
        f" (95% interval {result.low:+.1f} to {result.high:+.1f})"
    )


def spell_details(details: Details, elo1: float | None = None) -> list[str]:
    """Return a line that gives the lead in points, if the game ranks by them."""
    lines = []
    if details.points is not None:
        lines.append(
            f"That is {details.points:+.4g} points a game"
            f" (95% interval {details.points_low:+.4g} to {details.points_high:+.4g})"
        )
        if elo1 is not None and details.points_per_elo:
            lines[-1] += f"; --elo1 is {elo1 * details.points_per_elo:.2g} points"
    return lines


def spell_verdict(result: VersusResult, elo0: float, elo1: float, out: Path) -> str:
    """Return all that `arena versus` prints of a test between the bounds `elo0` and `elo1`."""
    conclusion = _spell_conclusion(result, elo0, elo1)
    if result.faults:
        conclusion += " Faults decided some of these games: see above, and try `arena check`."
    lines = [*spell_faults(result, out), *_spell_block(result), spell_lead(result)]
    if result.bounds_unit != result.elo_unit:
        lines.append(f"That is {result.details.nelo:+.1f} {result.bounds_unit}")
    return "\n".join([*lines, *spell_details(result.details, elo1), conclusion])


def _spell_block(result: VersusResult) -> list[str]:
    """Return the result block, if there is one, and explain whatever in it could mislead."""
    if not (block := result.block):
        return []
    lines, lead = block.lines(), block.lead
    if block.points is None:
        return [*lines, "nElo, LOS and LLR weigh the game's points. The rest counts only who won."]
    if result.has_fractions:
        lines.append("Elo, nElo, LOS, Points and LLR weigh the shares. The rest counts who won.")
    is_clear = result.low > 0 or result.high < 0
    looks_clear = (abs(lead.elo) > lead.elo_margin, abs(lead.los - 0.5) > _CLEAR_LOS - 0.5)
    if not 0 < lead.elo_margin < inf or looks_clear != (is_clear, is_clear):
        lines.append(
            "These games are too few or too alike for the block's +/- and LOS. Go by this:"
        )
    return lines


def _spell_conclusion(result: VersusResult, elo0: float, elo1: float) -> str:
    new, old, unit = result.new, result.old, result.bounds_unit
    after = f"after {counted(result.games, 'game')}"
    if result.verdict == "accepted":
        if elo0 >= 0:
            return f"Accepted: {after}, {new} is stronger than {old}."
        return f"Accepted: {after}, {new} is not {-elo0:g} {unit} weaker than {old}."
    if result.verdict == "rejected":
        if result.high < 0:
            return f"Rejected: {after}, {new} is weaker than {old}."
        return (
            f"Rejected: {after}, {new} shows no gain of {elo1:g} {unit} over {old}."
            " Any difference is smaller than this test looks for."
        )
    finding, advice = f"cannot be told from {old}, and", "Raise --max-games"
    if result.low > 0 or result.high < 0:
        finding = f"is clearly {'stronger' if result.low > 0 else 'weaker'} than {old}, but"
        wider_bound = min(MAX_ELO, int(abs(result.elo) // 10 * 10))
        if wider_bound > elo1:
            advice += f", or get a quicker verdict with --elo1 {wider_bound}"
    return (
        f"Undecided: {after}, {new} {finding} the test between {elo0:g} and {elo1:g}"
        f" {unit} needs more games. {advice}."
    )


def spell_faults(result: VersusResult, out: Path) -> list[str]:
    """Return three lines for each bot and kind of fault, which end with a game to replay."""
    lines = []
    for tally in result.faults:
        lines += [
            f"FAULTS: {tally.bot} lost {counted(tally.games, 'game')} by {tally.kind}",
            f"  It {tally.detail}",
            f"  See: arena replay {system.quote(out)} {tally.example}",
        ]
    return lines
