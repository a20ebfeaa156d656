"""A seccomp filter refuses a sandboxed bot the system calls that it could misuse.

It refuses all that Docker's default profile refuses, and some more.
"""

import errno
import socket
import struct
from pathlib import Path

# No game needs these, and each opens up more of the kernel.
_FORBIDDEN = (
    "ptrace process_vm_readv process_vm_writev process_madvise pidfd_getfd kcmp"
    " io_uring_setup io_uring_enter io_uring_register bpf userfaultfd perf_event_open"
    " keyctl add_key request_key unshare setns chroot pivot_root mount umount umount2"
    " fsopen fsconfig fsmount fspick move_mount open_tree mount_setattr"
    " mbind set_mempolicy get_mempolicy migrate_pages move_pages"
    " open_by_handle_at fanotify_init quotactl quotactl_fd swapon swapoff acct syslog reboot"
    " init_module finit_module delete_module kexec_load kexec_file_load iopl ioperm vm86 vm86old"
    " settimeofday stime clock_settime clock_settime64 sethostname setdomainname vhangup"
    " pciconfig_iobase pciconfig_read pciconfig_write usr26 usr32 get_tls"
    # The rest are obsolete, and C libraries use their successors.
    " uselib ustat sysfs _sysctl lookup_dcookie bdflush nice readdir oldstat oldfstat oldlstat"
    " olduname oldolduname signal sigaction sigsuspend sigpending sgetmask ssetmask"
).split()
# These seem not to exist, so that programs go another way. A filter cannot read the flags of
# clone3, and the others hold memory that no process maps, which could not be counted.
_ABSENT = "clone3 memfd_create memfd_secret shmget msgget semget".split()
# Linux has given these numbers to its new calls since 5.17, alike on every processor.
_NEW_CALLS = range(450, 1024)
_NEW_NAMESPACES = (1 << 17, *(1 << bit for bit in range(25, 31)))  # The CLONE_NEW flags.
_READ_PERSONALITY = 0xFFFFFFFF
_UNKNOWN_CALL = -1


def _answer_new_calls(action: int) -> bytes:
    """Return BPF instructions that answer the newest calls with `action`, and pass on the rest.

    They are written by hand, because libseccomp takes rules only for the calls that it knows.
    """
    load_number, jump_if_at_least, answer = 0x20, 0x35, 0x06
    # Each instruction has its code, how many to skip if true and if false, and its operand.
    instructions = (
        (load_number, 0, 0, 0),
        (jump_if_at_least, 0, 2, _NEW_CALLS.start),
        (jump_if_at_least, 1, 0, _NEW_CALLS.stop),
        (answer, 0, 0, action),
    )
    return b"".join(struct.pack("HBBI", *instruction) for instruction in instructions)


def write_filter(path: Path) -> str | None:
    """Write the filter to a file that bubblewrap can load. Return why that failed, or None."""
    try:
        import pyseccomp as seccomp
    except (ImportError, RuntimeError, OSError) as error:
        return f"{error}; install libseccomp (sudo apt install libseccomp2) and pyseccomp"
    refuse = seccomp.ERRNO(errno.EPERM)
    pretend_absent = seccomp.ERRNO(errno.ENOSYS)
    arch = seccomp.Arch
    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    rules.set_attr(seccomp.Attr.ACT_BADARCH, pretend_absent)
    # A 32-bit program makes its calls under other numbers, and must get the same rules.
    if arch_32 := {arch.X86_64: arch.X86, arch.AARCH64: arch.ARM}.get(seccomp.system_arch()):
        rules.add_arch(arch_32)
    for action, names in ((refuse, _FORBIDDEN), (pretend_absent, _ABSENT)):
        for name in names:
            if seccomp.resolve_syscall(arch.NATIVE, name) != _UNKNOWN_CALL:
                rules.add_rule(action, name)
    # `clone` also makes threads and processes, so it is refused only with these flags.
    for flag in _NEW_NAMESPACES:
        rules.add_rule(refuse, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, flag, flag))
    rules.add_rule(refuse, "personality", seccomp.Arg(0, seccomp.NE, _READ_PERSONALITY))
    # A network namespace does not hold in every family of sockets, so only the usual ones pass.
    families = {socket.AddressFamily[f"AF_{name}"] for name in ("UNIX", "INET", "INET6", "NETLINK")}
    rules.add_rule(refuse, "socket", seccomp.Arg(0, seccomp.GT, max(families)))
    for family in sorted(set(range(max(families))) - families):
        rules.add_rule(refuse, "socket", seccomp.Arg(0, seccomp.EQ, family))
    with path.open("wb", buffering=0) as file:
        file.write(_answer_new_calls(pretend_absent))
        rules.export_bpf(file)
    return None
