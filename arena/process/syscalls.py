"""A seccomp filter refuses a sandboxed bot the system calls that it could misuse."""

import errno
import socket
from pathlib import Path

# Docker refuses these too. No game needs them, and each opens up more of the kernel.
_FORBIDDEN = (
    "ptrace process_vm_readv process_vm_writev process_madvise pidfd_getfd kcmp"
    " io_uring_setup io_uring_enter io_uring_register bpf userfaultfd perf_event_open"
    " keyctl add_key request_key unshare setns chroot pivot_root mount umount umount2"
    " fsopen fsconfig fsmount fspick move_mount open_tree open_tree_attr mount_setattr"
    " open_by_handle_at fanotify_init quotactl quotactl_fd swapon swapoff acct syslog reboot"
    " init_module finit_module delete_module kexec_load kexec_file_load iopl ioperm vm86 vm86old"
    " settimeofday clock_settime sethostname setdomainname uselib ustat sysfs vhangup"
).split()
# These seem not to exist, so that programs go another way. A filter cannot read the flags of
# clone3, and the others hold memory that no process maps, which could not be counted.
_ABSENT = "clone3 memfd_create memfd_secret shmget msgget semget".split()
_NEW_NAMESPACES = (1 << 17, *(1 << bit for bit in range(25, 31)))  # The CLONE_NEW flags.
_UNKNOWN_CALL = -1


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
    for family in (socket.AF_VSOCK, socket.AF_ALG):  # No network namespace holds these in.
        rules.add_rule(refuse, "socket", seccomp.Arg(0, seccomp.MASKED_EQ, 2**32 - 1, family))
    with path.open("wb") as file:
        rules.export_bpf(file)
    return None
