"""A bot makes each forbidden system call, with arguments that could do nothing anyway."""

import errno
import json
import os
import platform
import resource
import shutil

import pytest

from arena.process import sandbox
from tests.support import RANDOM, needs, needs_sandbox

pytestmark = [needs_sandbox, needs("cc")]
# Each call has its arguments in C, and the error that the filter should give.
CALLS = {
    "ptrace": ("PTRACE_PEEKDATA, getpid(), 0, 0", errno.EPERM),
    "io_uring_setup": ("0, 0", errno.EPERM),
    "keyctl": ("-1", errno.EPERM),
    "add_key": ("0, 0, 0, 0, 0", errno.EPERM),
    "bpf": ("-1, 0, 0", errno.EPERM),
    "userfaultfd": ("1", errno.EPERM),
    "perf_event_open": ("0, 0, -1, -1, 0", errno.EPERM),
    "unshare": ("CLONE_NEWUSER | 1", errno.EPERM),
    "setns": ("-1, 0", errno.EPERM),
    "clone": ("CLONE_NEWUSER | CLONE_FS, 0, 0, 0, 0", errno.EPERM),
    "mbind": ("0, 0, 0, 0, 0, 0", errno.EPERM),
    "get_mempolicy": ("0, 0, 0, 0, 0", errno.EPERM),
    "set_mempolicy": ("0, 0, 0", errno.EPERM),
    "move_pages": ("0, 0, 0, 0, 0, 0", errno.EPERM),
    "migrate_pages": ("0, 0, 0, 0", errno.EPERM),
    "personality": ("ADDR_NO_RANDOMIZE", errno.EPERM),
    "socket": ("AF_VSOCK, -1, 0", errno.EPERM),
    "socketpair": ("AF_UNIX, SOCK_STREAM, 0, (int[2]){}", 0),
    "lsm_list_modules": ("0, 0, 0", errno.ENOSYS),
    "clone3": ("0, 0", errno.ENOSYS),
    "memfd_create": ('"held", 0', errno.ENOSYS),
    "shmget": ("IPC_PRIVATE, 0, 0", errno.ENOSYS),
    "msgget": ("1, 0", errno.ENOSYS),
    "semget": ("IPC_PRIVATE, -1, 0", errno.ENOSYS),
}
HEADERS = "errno sched stdio unistd sys/ipc sys/personality sys/ptrace sys/socket sys/syscall"


def make_calls(space):
    """Play a bot that makes every call. Return each call's errno or 0, and what the run said."""
    lines = ["#define _GNU_SOURCE", *(f"#include <{name}.h>" for name in HEADERS.split())]
    lines += ["#define SYS_lsm_list_modules 461", "int main() {"]  # Older headers lack this call.
    for name, (arguments, _) in CALLS.items():
        lines.append(f'printf("{name} %d\\n", syscall(SYS_{name}, {arguments}) < 0 ? errno : 0);')
    space.write("curious/calls.c", "\n".join([*lines, "}"]))
    space.write(
        "curious/bot.yaml", "build: cc -o calls calls.c\ncommand: ./calls >&2; python3 bot.py"
    )
    space.bot("curious/bot")
    played = space.play(["curious", RANDOM], sandbox=True)
    assert played.row("curious").faults == 0
    words = "\n".join(played.logs_of("curious")).split()
    return dict(zip(words[::2], map(int, words[1::2]), strict=True)), played.said


def test_each_call_returns_an_error_and_the_bot_plays_on(space):
    errors, said = make_calls(space)
    assert errors == {name: error for name, (_, error) in CALLS.items()}
    assert "filter" not in " ".join(said)


# A 64-bit program can make 32-bit calls, so this needs no 32-bit compiler.
CALLS_32 = r"""
#include <stdio.h>
int call(int number, int first, int second) {
    asm volatile("int $0x80" : "+a"(number) : "b"(first), "c"(second), "d"(0) : "memory");
    return number < 0 ? -number : 0;
}
int main() {
    int socket = 359, socketcall = 102, mbind = 274, local = 1, vsock = 40;
    printf("%d %d ", call(socket, local, 1), call(socket, vsock, -1));
    printf("%d %d\n", call(socketcall, 1, 0), call(mbind, 0, 0));
}
"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86 processor")
def test_a_32_bit_program_gets_the_same_rules(space):
    space.write("old/calls.c", CALLS_32)
    space.write("old/bot.yaml", "build: cc -o calls calls.c\ncommand: ./calls >&2; python3 bot.py")
    space.bot("old/bot")
    played = space.play(["old", RANDOM], sandbox=True)
    errors = "".join(played.logs_of("old")).split()
    assert list(map(int, errors)) == [0, errno.EPERM, errno.EPERM, errno.EPERM]


def test_where_the_filter_cannot_be_loaded_the_run_says_so(space, monkeypatch):
    refuses = 'case "$*" in *--seccomp*) echo "no filters here" >&2; exit 1;; esac'
    fake = space.write("fake/bwrap", f'#!/bin/bash\n{refuses}\nexec {shutil.which("bwrap")} "$@"')
    (space.folder / fake).chmod(0o755)
    monkeypatch.setenv("PATH", f"{space.folder / 'fake'}:{os.environ['PATH']}")
    errors, said = make_calls(space)
    assert "the filter cannot be loaded: no filters here" in " ".join(said)
    assert (errors["memfd_create"], errors["unshare"]) == (0, errno.EINVAL)


@pytest.mark.skipif(resource.getrlimit(resource.RLIMIT_NOFILE)[1] < 1024, reason="needs more files")
def test_shared_memory_still_works_and_open_files_are_capped(space):
    code = """
    import json, mmap, multiprocessing, resource
    mmap.mmap(-1, 4096)
    with multiprocessing.Pool(2) as pool:
        total = sum(pool.map(abs, [-1, -2])) + multiprocessing.Value("i", 4).value
    print(json.dumps([total, resource.getrlimit(resource.RLIMIT_NOFILE)[1]]), file=sys.stderr)
    """
    played = space.play([space.bot("busy", start=code), RANDOM], sandbox=True)
    assert json.loads("".join(played.logs_of("busy"))) == [7, sandbox.MAX_OPEN_FILES]
