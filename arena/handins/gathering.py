"""This module gathers one person's files from a download, and makes a bot of them."""

import shutil
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.common.paths import in_order
from arena.config.bots import BOT_FILE
from arena.handins.canvas_names import own_names
from arena.handins.downloads import HandIn, Part
from arena.handins.fitting import Harnesses, fit_for_storing
from arena.handins.places import is_unfit_stray, require_place, undisguised
from arena.handins.programs import Found, find_bot
from arena.handins.sources import programs_in
from arena.process.files import copy_files, list_files, reading, refusal
from arena.records.games import BotError


class Gathered(NamedTuple):
    """This is what came of one person's files."""

    bot: Found | None
    problem: str  # Why there is no bot, if there is none.
    notes: list[str]  # Which files were left out or renamed, and which choices were made.


def gather(
    hand_in: HandIn, folder: Path, harnesses: Harnesses = (None,), protocol: str = "arena"
) -> Gathered:
    """Copy a hand-in's files to an empty folder, and find the bot there.

    Its own copy may be made beside `folder`. Call this only under `read_hand_in`.
    """
    unused = list(hand_in.unused)
    renamed: list[str] = []
    bot, problem = None, ""
    try:
        with reading():
            if hand_in.other_form and not hand_in.parts:
                cause = f"it is {hand_in.other_form}, which arena does not read"
                raise refusal(cause, hint="Hand in the bot as a file.")
            parts = _latest_of_each_name(_with_own_names(hand_in, renamed), unused)
            bot = _make_bot(parts, folder, harnesses, protocol, unused)
    except BotError as error:
        problem = error.problem.detail
    notes = [*(f"not used: {text}" for text in unused), *renamed, *(bot.notes if bot else ())]
    return Gathered(bot, problem, list(map(undisguised, notes)))


def _with_own_names(hand_in: HandIn, renamed: list[str]) -> list[Part]:
    """Return a hand-in's parts under their author's names. Each change is added to `renamed`."""
    if hand_in.site != "Canvas":
        return hand_in.parts
    pairs = list(zip(hand_in.parts, own_names(hand_in.parts), strict=True))
    renamed += [f"{part.name} is taken as {name}" for part, name in pairs if name != part.name]
    return [part._replace(name=name) for part, name in pairs]


def _latest_of_each_name(parts: list[Part], unused: list[str]) -> list[Part]:
    """Keep the latest of the parts that have one name. The others are added to `unused`."""
    latest: dict[str, Part] = {}
    for part in parts:
        namesake = latest.setdefault(part.name or str(part.path), part)
        if namesake is not part:
            earlier, latest[part.name] = sorted((namesake, part), key=lambda rival: rival.order)
            unused.append(f"{earlier.path.name}: a later file has its name")
    return list(latest.values())


def _make_bot(
    parts: list[Part], folder: Path, harnesses: Harnesses, protocol: str, unused: list[str]
) -> Found:
    """Copy the parts to `folder`, and find the bot. What will not run is added to `unused`."""
    for part in parts:
        files = list_files(part.path, [])
        if not part.path.is_dir():
            files = {PurePosixPath(part.name).name.lstrip(".") or part.path.name: part.path}
        for name, file in files.items():
            if is_unfit_stray(folder, undisguised(name)):
                unused.append(f"{undisguised(name)!r}: Windows forbids its name")
                continue
            copy = require_place(folder, undisguised(name))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    copy_files({}, folder)  # This lets any user read and run the copies.
    programs = _keep_latest_programs(parts, folder, unused)
    if fitted := fit_for_storing(folder, harnesses):
        return Found(fitted.folder, fitted.program, unused=[], notes=fitted.notes)
    bot = find_bot(folder, protocol)
    list_files(bot.folder)  # This refuses a bot that its zips have made too large.
    if bot.folder == folder and bot.program != BOT_FILE:
        others = [path for path in programs if path.name != bot.program]
        unused += [f"{path.name}: {bot.program} runs instead" for path in others]
    unused += [f"{path.name}: it lies outside the bot" for path in bot.unused]
    return bot


def _keep_latest_programs(parts: list[Part], folder: Path, unused: list[str]) -> list[Path]:
    """Return the programs and zips in `folder`. If some came late, delete those that did not."""
    programs = [*programs_in(folder), *in_order(folder.glob("*.[zZ][iI][pP]"))]
    late_names = {part.name for part in parts if part.is_late}
    late_programs = [path for path in programs if path.name in late_names]
    if not late_programs:
        return programs
    for path in programs:
        if path.name not in late_names:
            unused.append(f"{path.name}: it is from an earlier attempt")
            path.unlink()
    return late_programs
