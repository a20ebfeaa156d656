"""The pipes to a child are used through the system's own calls, which keeps a move quick."""

import os
import select
import sys

assert sys.platform != "win32"

READABLE = select.POLLIN
Poller = select.poll
read = os.read
write = os.write
