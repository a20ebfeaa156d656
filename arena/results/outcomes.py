"""What an event comes to: who is its champion, and who goes through to a later stage."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from arena.common.text import counted, listed
from arena.results.standings import Standings
from arena.results.ties import TieView, ties_of

_MOST_RIVALS_NAMED = 3


class Champion(NamedTuple):
    """The winner of a cup, or of a division that leads to no other."""

    headline: str  # Who won, such as "counter is the champion".
    story: str  # How it won, and whether it is surely the strongest, in whole sentences.


class Passage(NamedTuple):
    """The way from one division into a later stage."""

    stage: str
    places: int  # How many bots the stage takes.
    bots: list[str]  # Those that went through, the best first. It is empty until that is settled.
    caution: str  # A sentence if the cut could be luck, and otherwise "".
    passed_over: Sequence[str] = ()  # The bots that cannot qualify.

    @property
    def sentence(self) -> str:
        """Return a sentence that says who goes through."""
        if self.bots:
            return f"Through to {self.stage}: {listed(self.bots)}."
        who = "The winner goes" if self.places == 1 else f"The top {self.places} go"
        but = f", not counting {_spell_rivals(self.passed_over)}" if self.passed_over else ""
        return f"{who} through to {self.stage}{but}."


def _shown_names(standings: Standings) -> dict[str, str]:
    return {bot.id.name: bot.label or bot.id.name for bot in standings.division.entrants}


def contenders_in(standings: Standings) -> dict[str, int]:
    """Return the bots that may qualify, the best first, each with its rank among only those."""
    passed_over = {bot.id.name for bot in standings.division.entrants if not bot.qualifies}
    ranks = {name: rank for name, rank in standings.placings.items() if name not in passed_over}
    in_order = sorted(ranks.values())
    return {name: bisect_left(in_order, rank) + 1 for name, rank in ranks.items()}


def passages_from(standings: Standings, league: Sequence[Standings]) -> list[Passage]:
    """Return the later stages that take bots from a division, and who has gone through to each."""
    passages, names = [], _shown_names(standings)
    passed_over = [names[bot.id.name] for bot in standings.division.entrants if not bot.qualifies]
    for later in league:
        if _has_moved_on(standings, later):
            continue
        if places := dict(later.division.sources).get(standings.division.name):
            entered = () if later.division.waits_for else _shown_names(later)
            through = [
                name
                for name, rank in contenders_in(standings).items()
                if rank <= places and name in entered
            ]
            bots, caution = [names[name] for name in through], _doubt_of_cut(standings, through)
            passages.append(Passage(later.division.name, places, bots, caution, passed_over))
    return passages


def _has_moved_on(standings: Standings, later: Standings) -> bool:
    """Tell whether `later` is a cup that was drawn from earlier standings than these."""
    division = standings.division
    is_played_once = division.at or division.sources or standings.event
    return bool(later.division.at) and not (later.division.waits_for or is_played_once)


def _doubt_of_cut(standings: Standings, through: list[str]) -> str:
    """Name the bots below the cut that may be as strong as one that went through, if any may."""
    if not through:
        return ""
    order, names = list(contenders_in(standings)), _shown_names(standings)
    cut = order.index(through[-1]) + 1
    number_of = {name: bot for bot, name in enumerate(standings.games.names)}
    is_stronger = standings.ratings.is_surely_stronger
    rivals = [
        names[name]
        for name in order[cut:]
        if not all(is_stronger(number_of[other], number_of[name]) for other in through)
    ]
    if not rivals:
        return ""
    return f"The cut could be luck: {_spell_rivals(rivals)} may be as strong."


def _spell_rivals(rivals: Sequence[str]) -> str:
    if len(rivals) > _MOST_RIVALS_NAMED:
        return f"{rivals[0]} and {counted(len(rivals) - 1, 'other')}"
    return listed(rivals)


def finals_begun(league: Sequence[Standings]) -> list[Standings]:
    """Return the events and later stages that have begun. A cup is not among them.

    A stage that takes its bots from one of these goes to the front, so the last stage leads.
    """
    finals: list[Standings] = []
    for standings in league:
        division = standings.division
        is_final = (division.sources or standings.event) and not division.at
        if is_final and standings.planned and not division.waits_for:
            follows_one = any(final.division.name in dict(division.sources) for final in finals)
            finals.insert(0 if follows_one else len(finals), standings)
    return finals


def champion_of(standings: Standings, league: Sequence[Standings]) -> Champion | None:
    """Return the champion of a finished cup, event or last stage. Other divisions have none."""
    division, event = standings.division, standings.event
    if not division.at and (not (event or division.sources) or passages_from(standings, league)):
        return None
    if standings.is_partial or not standings.ranking:
        return None
    names = _shown_names(standings)
    winners = [names[name] for name, rank in standings.placings.items() if rank == 1]
    ends = [one for one in league if not (one.division.at or passages_from(one, league))]
    is_overall = len(ends) == 1 and not division.at
    where = "" if is_overall else f" in {division.name}"
    if len(winners) > 1:
        return Champion(f"{listed(winners)} share first place{where}", story="")
    leader = next(iter(standings.placings))
    headline = (
        f"{names[leader]} is the {'champion' if is_overall else f'winner of {division.name}'}"
    )
    if event and event.layout == "bracket":
        final = [tie for tie in ties_of(standings) if leader in (tie.bot, tie.opponent)][-1]
        return Champion(headline, _story_of_final(final, names))
    return Champion(headline, _story_of_table(standings, leader, names))


def _story_of_final(final: TieView, names: dict[str, str]) -> str:
    if final.result == "lost":
        final = final.turned()
    if not final.opponent:
        return "It had no opponent in the final."
    story = f"It beat {names[final.opponent]} in the final, {final.tally}"
    story += f" over {counted(final.games, 'game')}"
    if final.tie_break:
        story += f" ({final.tie_break})"
    if final.is_clear_alone:
        return f"{story}. That match was won by too much to be luck."
    if final.is_clear:
        return f"{story}. That was close, but all the matches together show that it is stronger."
    return f"{story}. The win stands, but these games do not prove that it is the stronger bot."


def _story_of_table(standings: Standings, leader: str, names: dict[str, str]) -> str:
    """Say how the first bot of a Swiss or of a table finished, and who may be as strong."""
    games, story = standings.games, ""
    if match_points := standings.match_points:
        own, next_best = sorted(match_points.values(), reverse=True)[:2]
        story = f"It has {own:g} match point{'' if own == 1 else 's'}"
        story += ", and wins on the tie-break. " if own == next_best else ". "
    if standings.gaps and standings.gaps[0].is_break:
        where = f" in {standings.division.name}" if standings.division.sources else ""
        return f"{story}It is surely the strongest{where}."
    bot = games.names.index(leader)
    rivals = [
        names[name]
        for name in standings.placings
        if name != leader and not standings.ratings.is_surely_stronger(bot, games.names.index(name))
    ]
    if not rivals:  # Only a circle can have removed the break, if there was another bot.
        return f"{story}But the bots beat each other in a circle." if standings.gaps else story
    doubt = "The win stands, but these games do not prove that it is the strongest bot"
    return f"{story}{doubt}: {_spell_rivals(rivals)} may be as strong."
