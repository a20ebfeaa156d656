"""This module puts a bot's failure into plain words, with the likely fix."""

import re

from arena.common.errors import MachineError
from arena.common.text import megabytes
from arena.players.connection import Connection
from arena.process.machine import out_of_memory_kills
from arena.process.system import KILLED, spell_status
from arena.records.games import Problem
from arena.records.terms import Limits
from arena.records.time_control import spell_milliseconds

_FLUSH = "flush stdout after each line (in C, fflush(stdout))"
_OWN_LINE = "`{}` must start its line: end other output with a line break, or send it to stderr."
DEBUGGER_HINT = "To find where, give it `arena replay OUT ID --transcript SEAT` in a debugger."
ONLY_DEFINES_HINT = (
    "If it only defines a function or a class, it needs a `harness` (--harness) to call that, or"
    " the SDK's `run(choose)` at its end. A bot must read its input until `quit`."
)
MACHINE_OUT_OF_MEMORY = (
    "the machine ran out of memory, and ended a bot; lower `workers` or `memory`"
)
EXIT_SECONDS = 0.5  # The time that a silent bot is given to exit, and so show its status.


def diagnose(
    kind: str,
    connection: Connection,
    limits: Limits,
    prompt: str = "",
    *,
    is_greeting: bool = False,
) -> Problem:
    """Explain why a bot gave no answer to the greeting, or to the request for a move in `prompt`.

    `kind` is the kind of fault. `add_output` completes the problem once the bot has been ended.
    """
    if kind == "memory":
        return out_of_memory(limits)
    if kind == "flood":
        when = "before `ready`" if is_greeting else "for one move"
        hint = "Look for a loop that prints, and send debug output to stderr."
        return Problem(kind=kind, cause=f"wrote over 1 MB to stdout {when}", hint=hint)
    if kind == "crash":
        return _crash(connection, is_greeting)
    if is_greeting:
        cause = f"did not say `ready` within {spell_milliseconds(limits.startup_ms)}"
    elif limits.time.is_unlimited:
        cause = "did not answer within an hour"
    elif bank_ms := limits.time.bank_ms:
        bank = spell_milliseconds(bank_ms)
        cause = f"ran over its {limits.time.without_bank()} a move, and used up its bank of {bank}"
    elif not limits.time.is_game_clock:
        cause = f"did not answer within {limits.time}"
    else:
        cause = f"ran out of time on its {limits.time} clock"
    if limits.time.margin_ms and not is_greeting:
        cause += f", even with a margin of {spell_milliseconds(limits.time.margin_ms)}"
    if connection.listener.unfinished_line.strip():
        hint = "Its last line has no line break: print one, and do not ask a person for input."
    elif is_greeting:
        hint = _hint_for_late_greeting(connection)
    else:
        hint = _hint_for_late_move(connection, limits, prompt)
    return Problem(kind=kind, cause=cause, hint=hint)


def _crash(connection: Connection, is_greeting: bool) -> Problem:
    """Explain how a bot's process ended, or raise MachineError if the machine ended it."""
    status = connection.child.wait(EXIT_SECONDS)
    if status == KILLED and out_of_memory_kills() > connection.kills_before:
        connection.child.end()
        raise MachineError(MACHINE_OUT_OF_MEMORY)
    cause = "closed its stdout" if status is None else spell_status(status)
    if is_greeting:
        cause += " before saying `ready`"
    hint = ""
    if status == 0 and is_greeting:
        hint = ONLY_DEFINES_HINT
    elif status == 0:
        hint = "A bot must read its input until `quit`. With the SDK, end with `run(choose)`."
    elif status is not None and status < 0:
        hint = DEBUGGER_HINT
    return Problem(kind="crash", cause=cause, hint=hint)


def _hint_for_late_greeting(connection: Connection) -> str:
    """Return advice for the author of a bot that did not say `ready` in time."""
    if _last_debug_text(connection).rstrip().endswith("ready"):
        return _OWN_LINE.format("ready")
    if_slow = "If it needs longer to load, raise `startup` (--startup)."
    if_silent = f"Answer the line `arena 1` with `ready`, and {_FLUSH}."
    is_unread = connection.child.has_unread_input()
    if is_unread is None:
        return f"{if_silent} {if_slow}"
    return f"It has not read its input. {if_slow}" if is_unread else if_silent


def _hint_for_late_move(connection: Connection, limits: Limits, prompt: str) -> str:
    """Return advice for the author of a bot that did not answer `prompt` in time."""
    debug_words = _last_debug_text(connection).split()
    legal = re.search(r"^legal (.*)", prompt, re.MULTILINE)
    if debug_words and legal and debug_words[-1] in legal[1].lower().split():
        word_before = debug_words[-2] if len(debug_words) > 1 else debug_words[0]
        if word_before.endswith("move"):
            return _OWN_LINE.format("move")
        return "It printed a move without the word `move`: the answer is `move MOVE`."
    if re.search(r"^result ", prompt, re.MULTILINE):
        return (
            "Its time also had to cover the last game's `result` line and the new `game` line:"
            " do little on those, or answer `ready sync=game` (in the SDK, use `finished`)."
        )
    if connection.child.has_unread_input():
        return "It is not reading its input."
    half_the_limit = limits.time.base_ms / 2000
    if connection.cpu_seconds > half_the_limit or limits.time.is_game_clock:
        return (
            "It is too slow, or loops. Stop well before the time in `go` (in the SDK, see"
            " turn.time_left())."
        )
    return f"If it printed its move, {_FLUSH}; if not, it is too slow or is stuck waiting."


def _last_debug_text(connection: Connection) -> str:
    """Return the end of what a bot printed to stdout besides its answers, in lower case."""
    return connection.listener.last_debug.decode(errors="replace").lower()


def suggest_protocol(problem: Problem, protocol: str) -> Problem:
    """Add a hint that a bot which failed arena's greeting may be an engine for `protocol`."""
    if problem.kind not in ("timeout", "crash", "flood"):
        return problem
    hint = (
        f"If it is a {protocol.upper()} engine, give it `protocol: {protocol}`"
        f" (or --protocol {protocol})."
    )
    if problem.hint:
        hint += f" Otherwise: {problem.hint}"
    return problem._replace(hint=hint)


def diagnose_engine(
    kind: str,
    connection: Connection,
    limits: Limits,
    prompt: str,
    *,
    is_move: bool,
    is_greeting: bool,
) -> Problem:
    """Explain why a UCI or GTP engine gave no reply to `prompt`.

    `is_move` is true if the prompt went on the engine's clock, and not on its start-up time.
    """
    command = prompt.splitlines()[-1].split()[0]
    problem = diagnose(kind, connection, limits)
    cause = problem.cause
    hint = ""
    if kind == "timeout" and is_move:
        hint = "Allow more `time`, lower its own limits, or raise its option for move overhead."
    elif kind == "timeout":
        cause = f"did not answer `{command}` within {spell_milliseconds(limits.startup_ms)}"
        hint = "If it needs longer, raise `startup` (--startup)."
    if is_greeting and kind != "memory":
        hint = (
            "Is `protocol` right? Some engines need an argument for it, as in `--mode gtp`;"
            " a bot for arena's own needs `protocol: arena`."
            f" Else {_FLUSH}, or raise `startup` (--startup)."
        )
        if kind != "timeout":
            cause += f" before answering `{command}`"
    return problem._replace(cause=cause, hint=hint)


def diagnose_sync(kind: str, connection: Connection, limits: Limits) -> Problem:
    """Explain why a bot that said `ready sync=game` gave no answer to a `game` line."""
    if kind != "timeout":
        return diagnose(kind, connection, limits)
    limit = spell_milliseconds(limits.startup_ms)
    return Problem(
        kind=kind,
        cause=f"did not say `ready` within {limit} of a `game` line",
        hint="With `sync=game` it answers each. If it needs longer, raise `startup` (--startup).",
    )


def unavailable_without_network(reason: str) -> Problem:
    """Return the problem of a bot that has said `unavailable`, but may not be waited for."""
    return Problem(
        kind="crash",
        cause="said that it is unavailable",
        quote=reason,
        hint="Only a bot with `network: true` (or --network) is waited for.",
    )


def out_of_memory(limits: Limits) -> Problem:
    """Return the problem of a bot that has gone over its limit of memory."""
    return Problem(kind="memory", cause=f"used more than its {megabytes(limits.memory)} of memory")
