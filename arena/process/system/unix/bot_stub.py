"""This script is what a referee runs in place of a bot.

It hands its stdin and stdout to the worker, which starts the real bot on them. So no move passes
through here. The script ends when the bot does, with its status, and the worker ends the bot if
the script is killed first. Its arguments are the worker's socket, the seat, and any for the bot.
"""

import _socket  # Importing `socket` would take longer than all the rest.
import posix
import sys

assert sys.platform != "win32"


def main(address: str, *words: str) -> int:
    """Have the worker start a bot, and return that bot's exit status."""
    streams = b"".join(descriptor.to_bytes(4, sys.byteorder) for descriptor in (0, 1))
    request = "\0".join(words).encode(errors="surrogateescape")
    worker = _socket.socket(_socket.AF_UNIX)
    try:
        worker.connect(address)
        worker.sendmsg([request], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
        return (worker.recv(1) or b"\1")[0]
    except OSError:  # The game is over.
        return 1


if __name__ == "__main__":
    posix._exit(main(*sys.argv[1:]))
