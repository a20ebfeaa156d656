"""A broken harness is one error for its author, and no fault of the entries in it.

A harness is broken only if two things hold. It fails with no entrant's file in it, in a way that
its gap cannot explain; so no entry can fake that. And real entries fail likewise, while none works.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath
from textwrap import indent

from arena.common.errors import HarnessError
from arena.players.code_lines import entrants_line, harness_line
from arena.players.failure_output import name_missing_from_entry
from arena.process.forms import spell_command
from arena.process.system import spell_status
from arena.protocol import GREETING
from arena.records.bots import Bot, Fitting
from arena.records.games import Problem
from arena.records.terms import Terms
from arena.runner.harnesses import is_entry_named
from arena.runner.stand_ins import USED, is_python, with_stand_in, with_template
from arena.workers.jobs import Trial

TryBots = Callable[[list[Trial]], list[Problem | None]]

_EXITED_CLEANLY = spell_status(0)
_ENTRIES_AT_ONCE = 4
# No value from an entry can cause these errors in a harness's line.
_SLIP = re.compile(
    r"\b(Syntax|Indentation|Tab|Name|UnboundLocal|Import|ModuleNotFound|Reference)Error\b"
    r"|Cannot find module"
)
_UNREADABLE = re.compile(r"\b(Syntax|Indentation|Tab)Error\b")
# A traceback gives these file names to text that `eval` or `ast.literal_eval` was reading.
_PARSED_TEXT = re.compile(r'File "<(string|unknown)>"')
# A gap that is empty, or not yet filled in, causes such errors.
_UNFILLED = re.compile(
    r"NotImplemented|undefined|undeclared|not declared|implicit declaration|cannot find|\bnull\b"
    r"|unknown type|unresolved|provide an export"
)


def require_working_harnesses(
    trials: Iterable[Trial], copies: Path, try_bots: TryBots, cleared: set[object] | None = None
) -> None:
    """Raise HarnessError if the harness of some of these trials' bots is broken.

    `cleared` remembers the harnesses that were found to work, so that they are not tried again.
    """
    cleared = set() if cleared is None else cleared
    groups: dict[tuple[object, Terms], dict[str, Bot]] = {}
    for bot, terms, *_ in trials:
        if fitting := bot.fitting:
            harness = (fitting.harness_version, PurePosixPath(fitting.entry).suffix, bot.command)
            settings = (bot.args, bot.env, bot.engine, bot.mounts, bot.network)
            groups.setdefault(((harness, settings), terms), {})[bot.version] = bot
    for key, bots in groups.items():
        if key not in cleared:
            _HarnessCheck(list(bots.values()), key[1], copies, try_bots).run()
            cleared.add(key)


def _is_before_play(problem: Problem) -> bool:
    """Tell whether a problem kept a bot from being built, or from saying `ready`."""
    return problem.kind in ("build", "start") or problem.last_input == GREETING


class _HarnessCheck:
    """This is the check of the one harness that some bots share, in one division."""

    def __init__(self, bots: list[Bot], terms: Terms, copies: Path, try_bots: TryBots) -> None:
        assert bots[0].fitting
        self._bots = bots
        self._fitting: Fitting = bots[0].fitting
        self._terms = terms
        self._copies = copies
        self._try_bots = try_bots

    def run(self) -> None:
        """Raise HarnessError if the harness is broken."""
        problem = self._python_suspicion() if is_python(self._bots[0]) else self._suspicion()
        if problem and not self._may_be_wrong_kind(problem) and self._do_entries_confirm(problem):
            raise HarnessError(_explain(problem, self._fitting))

    def _may_be_wrong_kind(self, problem: Problem) -> bool:
        """Tell whether a problem may only mean that a sound loader got the wrong kind of file.

        Without `hand_in`, the stand-in is of whatever kind an entrant chose to hand in.
        """
        if self._fitting.has_hand_in or problem.kind == "start":
            return False
        stem = re.escape(PurePosixPath(self._fitting.entry).stem)
        if stem and re.search(rf"(?<!\w){stem}(?!\w)", problem.quote):
            return True
        is_slip = _SLIP.search(problem.quote) and not _PARSED_TEXT.search(problem.output)
        return not (is_slip or problem.kind == "build")

    def _try(self, bots: list[Bot], *, rehearses: bool = False) -> list[Problem | None]:
        trials = [Trial(bot, self._terms, is_kept=False, rehearses=rehearses) for bot in bots]
        return self._try_bots(trials)

    def _python_suspicion(self) -> Problem | None:
        """Return a failure that seems the harness's own, where its entries are Python modules."""
        # An untouched template that lacks a name may be one that its entrant has yet to finish.
        is_on_trial = all(bot.fitting and bot.fitting.is_template for bot in self._bots)
        model = None if is_on_trial else self._fitting.template
        [problem] = self._try([with_stand_in(self._bots[0], self._copies, model)], rehearses=True)
        if not problem or not self._is_own_doing(problem):
            return None
        template = with_template(self._bots[0], self._copies)
        if template and self._try([template], rehearses=not _is_before_play(problem)) == [None]:
            return None
        return problem

    def _is_own_doing(self, problem: Problem) -> bool:
        """Tell whether a failure with the Python stand-in cannot be the stand-in's doing."""
        if entrants_line(problem.output, self._fitting):
            return False
        is_misspelt = bool(name_missing_from_entry(problem.quote, self._fitting))
        return USED not in problem.output or is_misspelt or bool(_SLIP.search(problem.quote))

    def _suspicion(self) -> Problem | None:
        """Return a failure that seems the harness's own, where its entries are any other files."""
        sample = self._bots[0]
        template = with_template(sample, self._copies)
        [problem] = self._try([template or with_stand_in(sample, self._copies)])
        if not problem or entrants_line(problem.output, self._fitting):
            return None
        if _SLIP.search(problem.quote) or problem.kind == "start":
            return problem
        if _UNFILLED.search(problem.quote) or not self._fills_gap():
            return None
        if problem.kind == "build":
            return problem
        if self._fitting.entry in spell_command(sample.command).split()[1:2]:
            return None  # The entry is the program, and the harness only its library.
        is_silent = problem.kind == "timeout" or _EXITED_CLEANLY in problem.cause
        return problem if template or is_silent else None

    def _fills_gap(self) -> bool:
        """Tell whether the harness names the file that was replaced, and so lacked no other."""
        return is_entry_named(self._bots[0], self._copies)

    def _do_entries_confirm(self, suspicion: Problem) -> bool:
        """Tell whether entries fail as the harness did without them, and none is seen to work."""
        # Otherwise the harness may only have missed a file that entrants are meant to bring.
        is_plain = (
            suspicion.kind == "start" or _UNREADABLE.search(suspicion.quote) or self._fills_gap()
        )
        alike = 0
        for batch in self._batches():
            for bot, problem in zip(
                batch, self._try(batch, rehearses=not _is_before_play(suspicion)), strict=True
            ):
                if not problem:
                    return False
                assert bot.fitting
                alike += _gist(problem, bot.fitting) == _gist(suspicion, self._fitting)
            if alike and is_plain:
                return True
        return alike > 1

    def _batches(self) -> Iterator[list[Bot]]:
        for start in range(0, len(self._bots), _ENTRIES_AT_ONCE):
            yield self._bots[start : start + _ENTRIES_AT_ONCE]


def _gist(problem: Problem, fitting: Fitting) -> object:
    """Return what two failures with one cause have in common."""
    if entrants_line(problem.output, fitting):
        return None
    line = harness_line(problem.output, fitting)
    # A loop is caught at any of its lines.
    place = line[:2] if line and problem.kind != "timeout" else None
    return problem.kind, problem.cause, place


def _explain(problem: Problem, fitting: Fitting) -> str:
    """Return the message for a harness's author, which starts with the file and line if it can."""
    place, said = fitting.harness, problem.quote
    if line := harness_line(problem.output, fitting):
        is_lone_file = PurePosixPath(fitting.harness).name == line.file
        file = fitting.harness if is_lone_file else PurePosixPath(fitting.harness, line.file)
        place, said = f"{file}:{line.number}", line.error or said
    cause = problem.cause if problem.cause.startswith("it") else f"it {problem.cause}"
    parts = [f"{place}: the harness fails even with no entrant's code in it: {cause}"]
    output = problem.output.replace(f"{USED}\n", "").rstrip()
    if said and "\n" not in said:
        parts[0] += f": {said}"
    if output:
        parts.append(f"Its output:\n{indent(output, '  ')}")
    if name := name_missing_from_entry(problem.quote, fitting):
        parts.append(f"Likely fix: It uses `{name}`, which its template does not define.")
    elif _EXITED_CLEANLY in problem.cause:
        parts.append(
            "Likely fix: It must speak the protocol. With the SDK, end with `run(choose)`."
        )
    elif problem.hint:
        parts.append(f"Likely fix: {problem.hint}")
    return "\n\n".join(parts)
