"""These tests show what becomes of notes, counters and outages, on a worker in this process."""

import pickle
import re
from textwrap import dedent, indent

import pytest

from arena.commands.arguments import GameOptions
from arena.common.errors import Outage
from arena.common.observer import Observer
from arena.common.wrong_setting import WRONG_SETTING
from arena.players.outages import LIMIT_VARIABLE
from arena.process.launcher import Launcher
from arena.records.bots import BotSource, Hosting
from arena.records.games import Note
from arena.records.identity import Context
from arena.records.tables import GameRange
from arena.runner.copies import BotCopies
from arena.workers.jobs import Batch, Trial
from arena.workers.worker import Stopped, Worker
from tests.support import EXAMPLES, script

KEY = "sk-0123456789-abcdefghij"
ALL = "note,count,unavailable"


def raw(uses=ALL, **code):
    return script(**code).replace('"ready\\n', f'"ready uses={uses}\\n')


def sdk(turn="", start=""):
    return (
        f"import os, sys\nfrom arena.sdk import Unavailable, run\n{dedent(start)}\n"
        f"def choose(turn):\n{indent(dedent(turn), '    ')}\n    return turn.random_move()\n"
        "run(choose)\n"
    )


class Bench:
    """This gives jobs to a worker, and keeps its replies."""

    def __init__(self, folder, launcher, copies):
        self.folder, self.copies = folder, copies
        self.replies = []
        self.should_stop = lambda: False
        self.worker = Worker(
            launcher, copies.folder, HOSTING, self.replies.append, lambda: self.should_stop()
        )

    def bot(self, code, name="bot", suffix=".py", **keys):
        (path := self.folder / f"{name}{suffix}").write_text(code)
        return self.copies.take(BotSource(name, path, **keys))

    def terms(self, game="anirac", **flags):
        if game == "anirac":
            flags["rules"] = ["size=4"]
        return GameOptions(game, **{"time": "20s"} | flags).terms(game)

    def play(self, *bots, games=1, **terms):
        """Return the records of some games. The first bot has seat 0 in the first."""
        bots = [*bots, self.bot(script(), "plain")][:2]
        table = Context("1", self.terms(**terms)).table(bots)
        for number in range(games):
            self.worker.do(Batch([GameRange(table, [number])]))
        return [game for reply in self.replies for part in reply.played for game in part.records]

    def spent(self, counter):
        counts = [count for reply in self.replies for count in reply.spent]
        return sum(amount for *names, amount in counts if names == ["bot", counter])


HOSTING = Hosting(sandbox=False)
pytestmark = pytest.mark.processes


@pytest.fixture(scope="module")
def launcher():
    with Launcher(HOSTING) as launcher:
        yield launcher


@pytest.fixture
def bench(tmp_path, launcher, monkeypatch):
    monkeypatch.setenv(LIMIT_VARIABLE, "6")  # The first pause is then 20 ms.
    monkeypatch.setenv("KEY", KEY)
    with BotCopies(Observer()) as copies:
        bench = Bench(tmp_path, launcher, copies)
        yield bench
        bench.worker.processes.clear()


def test_debug_output_has_no_meaning_unless_its_word_is_opted_into(bench):
    lines = "note: a\nnote b\ncount tokens 5\nunavailable c\n"
    with_sdk = bench.bot(sdk(f"print({lines!r}, end='')"), network=True)
    counting = bench.bot(raw("count", go=f"say({lines!r})"), "counting", network=True)
    (game,) = bench.play(with_sdk, counting)
    assert not (game.faults or game.notes or game.waits or game.dialects)
    assert game.logs[0].startswith(lines)
    assert game.logs[1].startswith(lines.replace("count tokens 5\n", ""))
    assert game.counts == ({}, {"tokens": 5 * game.movers[game.opening :].count(1)})


def test_the_sdk_keeps_notes_and_counts_and_starts_each_game_afresh(bench):
    turn = r"""
        turn.note(f"ply {len(turn.history)}\n\n  move a1 \ud83d")
        turn.note(os.environ["KEY"])
        turn.count("tokens", 2)
        turn.count("tokens", 0.5)
        turn.count(os.environ["KEY"], 0)
        for name, number in [("a b", 1), (1, 1), ("a", -1), ("a", 1e999), ("a", "1"), ("a", None)]:
            try:
                turn.count(name, number)
                sys.exit("no error")
            except (TypeError, ValueError):
                pass
    """
    games = bench.play(bench.bot(sdk(turn), secrets=("KEY",)), games=2)
    for seat, game in enumerate(games):
        plies = [ply for ply in range(game.opening, len(game.moves)) if game.movers[ply] == seat]
        assert game.opening and not (game.logs or game.waits)
        assert game.notes == tuple(
            Note(seat, ply, f"ply {ply}\n\n  move a1 \\ud83d\n***") for ply in plies
        )
        assert game.counts[seat] == {"tokens": 2.5 * len(plies), "***": 0}
    assert bench.spent("tokens") == 2.5 * sum(len(game.notes) for game in games)


def test_a_bad_count_is_debug_output(bench):
    bad = ["count", "count a", "count a b", "count a -1", "count a nan", "count a 1e99"]
    bad += ["count a 1 2", "count <b> 1", f"count {'a' * 41} 1"]
    lines = "".join(f"{line}\n" for line in [*bad, *(f"count n{n} {n}" for n in range(21))])
    (game,) = bench.play(bench.bot(raw(go=f"if turn == 1: say({lines!r})")))
    assert game.counts[0] == {f"n{n}": n for n in range(20)}
    assert game.logs[0].splitlines() == [*bad, "count n20 20"]


def test_long_notes_are_masked_before_they_are_cut_and_are_no_flood(bench):
    go = f"""
        print("note", *[
            ["x" * 50_000],
            ["x" * 49_950 + "{KEY}" + "y" * 100],
            ["é" * 1_500_000],
            ["{KEY}" * 60_000],
            [("z" * 999 + "\\nnote ") * 1200],
        ][turn - 1] if turn <= 5 else ["x" * 50_000], flush=True)
        if turn == 45:
            move = "cheat"
    """
    bot = bench.bot(raw(go=go), secrets=("KEY",))
    (game,) = bench.play(bot, game="prisoners-dilemma", openings=0)
    whole, at_key, wide, keys, lines, *_, late, last = (note.text for note in game.notes)
    cut = "\n[cut: a move's note keeps 50,000 bytes]"
    assert [fault.problem.kind for fault in game.faults] == ["illegal"]
    assert "in the `legal` line. The note that it gave" in game.fault.problem.hint
    assert whole == last == "x" * 50_000 and game.notes[-1].ply is None
    assert at_key == f"{'x' * 49_950}***yyyyyyy{cut}"
    assert (set(wide.removesuffix(cut)), set(keys.removesuffix(cut))) == ({"é"}, {"*"})
    assert keys.endswith(cut) and len(wide.encode()) <= len(lines) == 50_000
    assert late == "[not kept: a game keeps 2,000,000 bytes of a seat's notes]"


@pytest.mark.parametrize("name", ["simultaneous", "teams", "hosted", "sudden_end"])
def test_each_note_lands_on_its_own_ply(bench, name):
    source = EXAMPLES / f"{name}.py"
    if name == "sudden_end":  # In the example, a stand-in plays on after a fault.
        code = (EXAMPLES / "simultaneous.py").read_text()
        (source := bench.folder / "game.py").write_text(
            code.replace("    openings = 0", "    plays_on = False\n    openings = 0")
        )
    noting = "say(f'note {turn} {move}\\ncount moves 1\\n') if turn != 2 else 0"
    failing = bench.bot(raw(go=f"{noting}\nif turn == 3: sys.exit(1)"))
    (game,) = bench.play(failing, bench.bot(raw(go=noting), "sound"), game=str(source), openings=2)
    (fault,) = game.faults
    assert game.opening and game.counts[fault.seat] == {"moves": 2}
    assert (len(game.moves) > fault.ply) == (name in ("hosted", "simultaneous"))
    for seat, ply, text in game.notes:
        turn, move = text.split()
        if ply is None:
            assert turn == "3" and (seat == fault.seat or name == "sudden_end")
        else:
            assert (game.movers[ply], game.moves[ply]) == (seat, move)
            assert game.movers[game.opening : ply + 1].count(seat) == int(turn)
    assert [note.ply is None for note in game.notes if note.seat == fault.seat] == [False, True]


def test_an_unavailable_bot_gets_the_same_request_on_a_fresh_clock(bench, monkeypatch):
    monkeypatch.setenv(LIMIT_VARIABLE, "60")
    shell = r"""
        while read -r word rest; do
            echo "$word $rest" >&2
            case $word in
                arena) echo ready uses=unavailable,count ;;
                legal) legal=$rest ;;
                go) if (( ++asked == 2 || asked == 3 ))
                    then echo count tokens 1; echo "unavailable retry_after=1 429 for $KEY"
                    else echo "move ${legal%% *}"; fi ;;
            esac
        done
    """
    bot = bench.bot(shell, suffix=".sh", network=True, secrets=("KEY",))
    (game,) = bench.play(bot, time="20s+1s")
    _, first, second, third, *_ = re.findall(r"(?s).*?\ngo .*?\n", game.logs[0])
    assert second == third == first[first.index("view ") :] and first.startswith("played ")
    assert (game.faults, game.waits, game.counts) == ((), (2, 0), ({"tokens": 2}, {}))
    # Both the warning and the count reach the runner while the game is still going on.
    news = next(reply for reply in bench.replies if reply.spent)
    assert not (news.final or news.played)
    assert news.warnings == ("bot is unavailable; waiting up to 60 s for it\n  429 for ***",)
    assert bench.replies[-1].warnings == news.warnings


def test_the_sdk_repeats_the_turn_with_its_random_numbers(bench):
    turn = """
        turn.note((turn.history, turn.view, turn.legal, turn.rng.random()))
        turn.legal.clear()
        turn.memory["down"] = not turn.memory.get("down")
        if turn.memory["down"]:
            raise Unavailable(ConnectionError("no\\nroute"), retry_after=0)
        return turn.rng.choice(turn.state.legal_moves())
    """
    (game,) = bench.play(bench.bot(sdk(turn), network=True))
    assert not game.faults and game.waits == (len(game.notes), 0)
    assert [len(set(note.text.split("\n"))) for note in game.notes] == [1] * game.waits[0]


def test_a_bot_that_computes_during_a_pause_is_stopped(bench, monkeypatch):
    monkeypatch.delenv(LIMIT_VARIABLE)
    go = """
        if turn == 1:
            say("unavailable retry_after=999 thinking\\n")
            while True: pass
    """
    bench.should_stop = lambda: bool(bench.worker.processes.ponderers)
    with pytest.raises(Stopped):
        bench.play(bench.bot(raw(go=f"say('count tokens 3\\n')\n{dedent(go)}"), network=True))
    assert bench.worker.processes.ponderers == {"bot"} and bench.spent("tokens") == 3


def test_a_lasting_outage_is_an_error_and_no_game(bench, monkeypatch):
    monkeypatch.setenv(LIMIT_VARIABLE, "0.1")
    down = raw(go="say('count calls 1\\nunavailable 503\\n'); continue")
    assert bench.play(bench.bot(down, network=True)) == []
    reply = pickle.loads(pickle.dumps(bench.replies[-1]))
    assert isinstance(reply.error, Outage) and not reply.failure and bench.spent("calls") > 1
    assert (reply.error.bot, reply.error.reason) == ("bot", "503")
    assert str(reply.error) == "bot stayed unavailable for 100 ms: 503"


def test_without_network_it_is_a_crash_that_says_why(bench):
    bot = bench.bot(sdk("turn.note('asking'); print('noise'); raise Unavailable('503')"))
    (game,) = bench.play(bot)
    assert game.fault.problem.kind == "crash" and not game.waits
    assert game.fault.problem.detail.startswith("said that it is unavailable: 503. Only a bot")
    assert game.notes == (Note(0, None, "asking"),)
    early = bench.bot(raw(f"{ALL} unavailable 503"), "early")
    bench.worker.do(Trial(early, bench.terms()))
    assert bench.replies[-1].unfit.detail == game.fault.problem.detail


def test_a_bot_whose_service_is_down_at_its_start_is_started_again(bench):
    start = f"""
        with open({str(bench.folder / "starts")!r}, "a") as starts:
            starts.write("x")
            if starts.tell() in (1, 3):
                raise Unavailable("loading")
            if starts.tell() == 5:
                sys.exit("401: wrong key " + os.environ["KEY"])
    """
    bot = bench.bot(sdk(start=start), network=True, secrets=("KEY",))
    bench.worker.do(Trial(bot, bench.terms()))
    assert not (bench.replies[-1].unfit or bench.replies[-1].error)
    assert bench.replies[-1].warnings[-1].endswith("\n  loading")
    bench.worker.processes.clear()
    (game,) = bench.play(bot)
    assert not (game.faults or game.logs or game.waits)
    bench.worker.do(Trial(bot, bench.terms()))
    assert bench.replies[-1].unfit.quote == "401: wrong key ***"


def test_check_shows_the_counters_and_spares_a_paid_bot(space):
    space.env[LIMIT_VARIABLE] = "6"
    go = "if turn == 1: say('count tokens 1200\\nunavailable busy\\n'); continue"
    done = space.arena("check", space.write("paid.py", raw(go=go)), "--network", "--game", "anirac")
    assert "played 2 games" in done.stdout and done.stderr.count("paid is unavailable") == 1
    assert "  tokens         1,200 a game, 2,400 in all\n  unavailable    2 times\n" in done.stdout


@pytest.mark.parametrize("game", ["anirac", "prime-rummy"])
def test_a_model_that_is_out_of_reach_after_its_trial_is_waited_for(bench, monkeypatch, game):
    (down := bench.folder / "down").touch()
    shell = f"""
        if [ -e {down} ]; then echo "{WRONG_SETTING}HTTP 401 for $KEY" >&2; exit 1; fi
        while read -r word rest; do
            case $word in
                arena) echo ready ;;
                legal) legal=$rest ;;
                go) echo "move ${{legal%% *}}" ;;
            esac
        done
    """
    bot = bench.bot(shell, suffix=".sh", network=True, secrets=("KEY",))
    bench.worker.do(Trial(bot, bench.terms(game)))
    assert bench.replies[-1].unfit.quote == "HTTP 401 for ***"

    monkeypatch.setenv(LIMIT_VARIABLE, "0.05")
    assert bench.play(bot, game=game) == []
    assert str(bench.replies[-1].error) == "bot stayed unavailable for 50 ms: HTTP 401 for ***"

    monkeypatch.setenv(LIMIT_VARIABLE, "60")
    bench.should_stop = lambda: down.unlink(missing_ok=True)
    bench.worker.processes.clear()
    (record,) = bench.play(bot, game=game)
    assert not (record.faults or record.logs)
