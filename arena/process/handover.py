"""A referee starts a bot by running a stub, which hands its stdin and stdout over to arena.

The worker then starts the bot as it starts any other. So the bot's secrets are in no file, its
stderr and its memory are in arena's sight, and its life does not hang on a referee's thread.

Each system has its own stubs. They are not among `system`'s names, since few commands need them.
"""

import sys

if sys.platform == "win32":
    from arena.process.system.windows.stubs import BROKEN_PIPE, Handover, Listener, Stubs
else:
    from arena.process.system.unix.stubs import BROKEN_PIPE, Handover, Listener, Stubs

__all__ = ["BROKEN_PIPE", "Handover", "Listener", "Stubs"]
