"""This bot asks a language model for each move, at any OpenAI-compatible endpoint.

It needs `network: true`, and the option `model`. The manual's page is models.md.
"""

import argparse
import asyncio
import os
import re
import sys
from pathlib import Path
from string import Template
from time import monotonic
from typing import Any

from arena.common.errors import missing_extra
from arena.common.wrong_setting import give_up
from arena.games import IllegalMove
from arena.sdk import Turn, Unavailable, run
from arena.sdk.answers import move_in
from arena.sdk.prompts import FIELDS, Question
from arena.sdk.replies import as_note, pause_in, read, without_key

try:
    import openai
except ImportError:
    give_up(missing_extra("llm.py", "llm", "openai>=2"))

PROMPT = """\
$rules

You are $seat.

The moves so far:
$history

The position:
$position

$moves

Choose your best move. You may think first. End your answer with a line of the form
Move: <your move>"""
RETRY = "That answer was refused: {}. Try again, and end with a line of the form\nMove: <your move>"
CHECK_SECONDS = 5  # An endpoint that is slower than this at start-up is taken to be only busy.


def check_prompt(prompt: Template) -> None:
    """Raise ValueError if a prompt has a stray $, an unknown field, or no field at all."""
    names = set(prompt.get_identifiers())
    advice = f"it may use any of ${', $'.join(FIELDS)}, and $$ for a dollar sign"
    if unknown := sorted(names - set(FIELDS)):
        raise ValueError(f"the prompt cannot use ${', $'.join(unknown)}; {advice}")
    if not prompt.is_valid():
        raise ValueError(f"the prompt has a $ that starts no field; {advice}")
    if not names:
        raise ValueError(f"the prompt uses no field, so it tells nothing of the game; {advice}")


class Model:
    """A model is one name at one endpoint."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.key = os.environ.get(options.key_variable, "").strip()
        self.prompt = Template(
            Path(options.prompt).read_text("utf-8") if options.prompt else PROMPT
        )
        check_prompt(self.prompt)
        url = options.url.rstrip("/").removesuffix("/chat/completions")
        # The client insists on a key, which a local server ignores. Retrying is arena's job.
        self.client = openai.AsyncOpenAI(
            base_url=url, api_key=self.key or "none", max_retries=0, timeout=None
        )
        # The plain client's timeout is for each read, and a server may trickle blanks for ever.
        self.loop = asyncio.Runner()

    def ask(self, messages: list[Any], seconds: float, **settings: Any) -> Any:
        """Return a completion. Raise Unavailable, from the client's error, if none comes."""
        if self.options.temperature is not None:
            settings["temperature"] = self.options.temperature
        request = self.client.chat.completions.create(
            model=self.options.model, messages=messages, **settings
        )
        try:
            reply = self.loop.run(asyncio.wait_for(request, seconds))
        except TimeoutError as error:
            raise Unavailable("no answer came in time; a slow model needs more `time`") from error
        except openai.APIStatusError as error:
            words = error.body.get("message") if isinstance(error.body, dict) else None
            reason = without_key(f"HTTP {error.status_code}: {words or error.body}", self.key)
            raise Unavailable(reason, pause_in(error.response.headers)) from error
        except (openai.APIError, ValueError) as error:
            reason = without_key(repr(error.__cause__ or error), self.key)
            raise Unavailable(f"no answer from its `url`: {reason}") from error
        if not (getattr(reply, "choices", None) and reply.choices[0].message):
            raise Unavailable(f"its `url` gave no completion: {without_key(str(reply), self.key)}")
        return reply

    def check(self) -> None:
        """Make one tiny request, and exit with the endpoint's words if a setting is wrong."""
        try:
            hello = {"role": "user", "content": "Say OK."}
            self.ask([hello], CHECK_SECONDS, max_completion_tokens=16)
        except Unavailable as outage:
            error = outage.__cause__
            status = getattr(error, "status_code", 0)
            was_dropped = re.search("disconnected|ReadError", outage.reason)
            is_busy = was_dropped or status in (408, 409, 429) or status >= 500
            # Some endpoints refuse that limit on tokens, which no move has.
            is_our_limit = status in (400, 422) and re.search(r"max_\w*tokens", str(error))
            if is_busy and getattr(error, "code", None) != "insufficient_quota":
                raise Unavailable(outage.reason, outage.retry_after) from None
            if not (is_our_limit or isinstance(error, TimeoutError)):
                give_up(f"{self.options.url}: {outage.reason}")

    def choose(self, turn: Turn) -> str:
        """Ask for a move until the model gives a legal one, or has had all its retries."""
        deadline = monotonic() + 0.95 * (turn.time + turn.bank) - 0.1
        question = Question(turn)
        # These outlast an outage, so that it brings the model no further attempts.
        talk, notes = turn.memory.setdefault("attempts", ([], []))
        first = {"role": "user", "content": self.prompt.substitute(question.fields)}
        for _ in range(len(talk) // 2, self.options.retries + 1):
            reply = self.ask([first, *talk], deadline - monotonic())
            turn.count("tokens", getattr(reply.usage, "total_tokens", 0) or 0)
            answer, thoughts = read(reply.choices[0].message)
            notes += [thoughts, answer]
            try:
                if reply.choices[0].finish_reason == "length":
                    raise IllegalMove("it was cut off, so be briefer")
                move = move_in(answer, question)
                turn.count("illegal", 0)
                break
            except IllegalMove as reason:
                turn.count("illegal", 1)
                notes.append(f"[Attempt {len(talk) // 2 + 1} was refused: {reason}]")
                talk.append({"role": "assistant", "content": answer[-1000:] or "(nothing)"})
                talk.append({"role": "user", "content": RETRY.format(reason)})
        else:
            move = "no-legal-move" if turn.legal else ""  # The referee makes this a fault.
        del turn.memory["attempts"]
        turn.note(as_note(notes, self.key))
        return move


def parse_options(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--model", required=True)
    parser.add_argument("--url", default="https://api.openai.com/v1")
    parser.add_argument("--temperature", type=float, help="the endpoint's own by default")
    parser.add_argument("--retries", type=int, default=2, choices=range(21), metavar="0..20")
    parser.add_argument("--prompt", help="a template file")
    parser.add_argument("--key_variable", default="OPENAI_API_KEY")
    return parser.parse_args(words)


if __name__ == "__main__":
    try:
        model = Model(parse_options(sys.argv[1:]))
    except (OSError, ValueError) as mistake:
        give_up(mistake)
    model.check()
    run(model.choose)
