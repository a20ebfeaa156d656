"""This module takes a move from a language model's answer. Where in doubt, it takes none."""

import re
from collections.abc import Collection
from contextlib import suppress

from arena.common.text import listed, shorten
from arena.games import IllegalMove, steps
from arena.games.hooks import hooks_of
from arena.sdk.prompts import Question

# A server may leave out the opening tag, and a model that is cut off leaves out the closing one.
_THOUGHTS = re.compile(r"(?is)\A.*</(?:think|thinking)>|<(?:think|thinking)>.*")
# A model may repeat a blank or a dot for pages, so what precedes a label is bounded.
_LABELLED = re.compile(
    r"""(?imx)
    (?: (?:^|[.!?,{]) [\W\d]{0,40} (?:(?:my|final|best|chosen)\ )* (?:move|answer) [*_"'\ ]* :
        (?:\s|[*_]+\s|```\w*\n)* (?P<line>.*)
      | \\boxed\{ (?:\\text\{)? (?P<box>[^{}]*)
      | <(?:move|answer)> \s* (?P<tag>[^<]*) )"""
)
_DECISION = re.compile(r"(?i)\b(?:I(?:'ll| will)? (?:play|choose|pick)|my move is)\b:?")
_DOUBT = re.compile(r"(?i)\b(?:not|never|cannot|if|avoid|illegal|opponent|played)\b|n['\u2019]t\b")
# In prose, these suggest that a move is named only to be turned down.
_RIVAL = re.compile(
    r"(?i)\b(?:[a-z]\d+|but|instead|rather than|bad|weak|risky|fatal|taken)\b|\(\d, ?\d\)"
)
_SECOND_THOUGHT = re.compile(r"(?i)\W*(?:or\b|is (?:taken|occupied)\b|->|\u2192)")
# These stand around a chosen move: its number, a second spelling such as (g1f3), or the reason.
_ASIDES = re.compile(r"^\d+(?:\. |\.{3})| \(\w+\)\.?$| (?:because|since) .*")
_WRAPPING = " \t*_`\"'$"
_ENGLISH = ("a", "i")  # In prose, these are seldom meant as moves.


def move_in(answer: str, question: Question) -> str:
    """Return the legal move that an answer chooses, or raise IllegalMove with the reason."""
    text = _THOUGHTS.sub("", answer).strip()
    if not text:
        raise IllegalMove("the answer is empty")
    if not question.moves:
        return _judged(_last_word(answer), question)
    if (said := _labelled(text)) is None:
        lines = _lines(text)
        # The last line of a list of moves is no choice.
        alone = {name for line in lines if (name := _spelt(line, question.moves))}
        if lines and len(alone) == 1 and _spelt(lines[-1], question.moves):
            return question.moves[alone.pop()]
        sentence = re.split(r"[.!?]\s|\n", "\n".join(lines))[-1]
        decision = _DECISION.search(sentence)
        if decision and not _DOUBT.search(sentence[: decision.start()].rpartition(",")[2]):
            said = sentence[decision.end() :]
        elif len(text.split()) > 1:
            if _DOUBT.search(text) or _has_rival(text, question.moves):
                raise IllegalMove("it does not clearly choose a move")
            return _only_move_in(text, question)
    said = (text if said is None else said).strip()
    if name := _spelt(said, question.moves):
        return question.moves[name]
    with suppress(IllegalMove):
        if not _DOUBT.search(said):
            return _only_move_in(said, question, at_start=True)
    said = _ASIDES.sub("", said)
    if name := _spelt(said, question.moves):
        return question.moves[name]
    if len(mentioned := _mentioned(said, question.moves)) > 1:
        raise IllegalMove(f"it names several moves: {listed(mentioned[:5])}")
    return _judged(_bare(said), question)


def _last_word(answer: str) -> str:
    """Return what an answer offers as a free-form move: its labelled line, or else its last."""
    text = _THOUGHTS.sub("", answer)
    said = _labelled(text)
    line = (["", *_lines(text)][-1] if said is None else said).strip()
    wrapped = re.fullmatch(r"(\*\*|`{1,3}|\")(.*)\1\.?", line)
    return wrapped[2].strip() if wrapped else line


def _labelled(text: str) -> str | None:
    """Return what follows the last label such as `Move:`, if there is one."""
    labels = list(_LABELLED.finditer(text))
    return labels[-1][labels[-1].lastgroup or 0] if labels else None


def _lines(text: str) -> list[str]:
    """Return the lines that are neither blank nor a code fence."""
    return [line for line in text.splitlines() if not re.fullmatch(r"(```\w*)?", line.strip())]


def _bare(text: str) -> str:
    return text.lstrip(_WRAPPING + "<[").rstrip(_WRAPPING + ">]}.,!")


def _spelt(text: str, names: Collection[str]) -> str | None:
    """Return the one name that `text` is, but for its wrapping, blanks and letter case."""
    for form in (text.strip(), text.strip(_WRAPPING), _bare(text)):
        if form in names:
            return form
        squeezed = form.replace(" ", "").lower()
        alike = [name for name in names if name.replace(" ", "").lower() == squeezed]
        if len(alike) == 1:
            return alike[0]
    return None


def _pattern(names: Collection[str]) -> re.Pattern[str]:
    """Return a pattern for any name that is no part of a longer word, as c3 is of c3-d4."""
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.compile(rf"(?i)(?<![\w-])(?<!\w['\u2019:.])(?:{choices})(?!\w|[-'\u2019:.]\w)")


def _mentioned(text: str, names: Collection[str]) -> list[str]:
    """Return the different legal moves that a text mentions."""
    found = [word for word in _pattern(names).findall(text) if word.lower() not in _ENGLISH]
    return list(dict.fromkeys(filter(None, (_spelt(word, names) for word in found))))


def _has_rival(text: str, names: Collection[str]) -> bool:
    """Tell whether prose that names a legal move may mean another, such as a taken square."""
    rest, mentions = _pattern(names).subn(" ", text)
    return mentions > 0 and bool(_RIVAL.search(rest))


def _only_move_in(text: str, question: Question, *, at_start: bool = False) -> str:
    """Return the legal move that a text mentions, or raise IllegalMove unless there is just one."""
    if not (mentioned := _mentioned(text, question.moves)):
        raise IllegalMove("it names no legal move")
    if len(mentioned) > 1:
        raise IllegalMove(f"it names several moves: {listed(mentioned[:5])}")
    if at_start:
        start = _pattern(mentioned).match(text := text.lstrip(_WRAPPING))
        if not start or _SECOND_THOUGHT.match(text, start.end()):
            raise IllegalMove("it does not clearly choose a move")
    return question.moves[mentioned[0]]


def _judged(text: str, question: Question) -> str:
    """Have the game judge a move that is not listed. It may know another spelling, or say why not.

    A free-form move is returned as it is if the game cannot make a state to try it on.
    """
    turn = question.turn
    try:
        if not text:
            raise IllegalMove("it is no move")
        if turn.can_search and not hooks_of(turn.game).numbers_moves:
            state = turn.sample()
            step = steps.random_moves(turn.game, state, turn.rng)
            step[turn.seat] = hooks_of(turn.game).move_from_text(state, text)
            move = steps.play(state, step)[turn.seat]
            if not turn.legal:
                return text
            if move in turn.legal:
                return move
        if turn.legal:
            raise IllegalMove("it is not one of the legal moves")
    except IllegalMove as reason:
        raise IllegalMove(f"{shorten(text, 60)!r}: {reason}") from None
    return text
