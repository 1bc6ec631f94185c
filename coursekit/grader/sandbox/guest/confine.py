"""Confinement of one process on Linux: Landlock for files, seccomp for the rest. Neither needs privileges."""

import ctypes
import errno
import fcntl
import os
import re
import signal
import termios
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from coursekit.grader.sandbox import quotas
from coursekit.grader.sandbox.guest.absent import EVALKIT
from coursekit.grader.sandbox.guest.readable import PACKAGE_FOLDERS, python_folders, readable

# Whatever is not listed fails with EPERM: sockets, new processes, signals, ptrace, chmod, System V IPC ...
SYSCALLS = """
read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 fsync fdatasync ftruncate
stat fstat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd
chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 umask
brk mmap munmap mremap mprotect madvise mbind futex membarrier rseq set_robust_list set_tid_address
rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall pause alarm setitimer
clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
poll ppoll select pselect6 sched_yield sched_getaffinity getcpu getrandom uname sysinfo getrlimit
getpid gettid getuid geteuid getgid getegid exit exit_group
""".split()  # noqa: SIM905
CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG = 1
SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib")
SYSTEM_FILES = ("/etc/ld.so.cache", "/etc/localtime", "/usr/share/zoneinfo", "/dev/urandom")


class LinuxGuards:
    """Prepared once, and applied after each fork."""

    NAME = "Landlock"
    ADVICE = "install below Linux's own home folder"

    def __init__(
        self, scratch: Path, files: Path, absent: Collection[str], private: Collection[Path]
    ) -> None:
        from landlock import FSAccess as Access
        from landlock import Ruleset

        ctypes.set_errno(0)  # the landlock package takes any earlier errno for its own
        self.files = Ruleset()
        allowed, listable = [files], [files, *python_folders(), EVALKIT]
        for root, hidden in readable((*SYSTEM_LIBRARIES, *SYSTEM_FILES), absent, private).items():
            allowed += _without(root, hidden)
        self.needed = [*listable, *filter(Path.is_file, allowed)]
        _hold_open_on_9p([*allowed, *listable, scratch])
        self.files.allow(*allowed, rules=Access.READ_FILE)
        self.files.allow(*listable, rules=Access.READ_DIR)
        use = self.files.restrict_rules & (Access.READ_FILE | Access.WRITE_FILE | Access.TRUNCATE)
        self.files.allow(os.devnull, rules=use)
        use |= self.files.restrict_rules & (Access.MAKE_DIR | Access.REMOVE_DIR | Access.REFER)
        self.files.allow(scratch, rules=use | Access.READ_DIR | Access.MAKE_REG | Access.REMOVE_FILE)
        self.libc = ctypes.CDLL(None, use_errno=True)
        self.syscalls = _syscall_filter()

    def apply(self) -> None:
        self.libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        ctypes.set_errno(0)
        self.files.apply()
        self.syscalls.load()


def _hold_open_on_9p(paths: list[Path]) -> None:
    """A rule sticks to an inode, and 9p (WSL 2's /mnt/c) makes a new one whenever a path is not open."""
    mounts = Path("/proc/self/mountinfo").read_bytes()
    devices = {
        os.makedev(int(a), int(b)) for a, b in re.findall(rb"(?m)^\d+ \d+ (\d+):(\d+) .* - 9p ", mounts)
    }
    for path in (path for path in paths if devices and path.stat().st_dev in devices):
        descriptor = os.open(path, os.O_PATH)
        fcntl.fcntl(descriptor, fcntl.F_DUPFD, quotas.OPEN_FILES)  # the low numbers are the student's
        os.close(descriptor)


def _without(root: Path, hidden: set[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder with something hidden in it is allowed entry by entry."""
    if not hidden:
        if os.access(root, os.R_OK):
            yield root
        return
    parents = {parent for path in hidden for parent in path.parents}
    for entry in root.iterdir() if root.is_dir() else ():
        if entry in parents:
            yield from _without(entry, {path for path in hidden if entry in path.parents})
        elif entry not in hidden and not (entry.is_symlink() and root.name not in PACKAGE_FOLDERS):
            yield from _without(entry, set())


def _syscall_filter() -> Any:
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter

    rules = SyscallFilter(ERRNO(errno.EPERM))
    for name in SYSCALLS:
        rules.add_rule(ALLOW, name)
    # Before Linux 6.2, Landlock lets a read-only open truncate a file.
    for name, flags in (("open", 1), ("openat", 2)):
        for mask, value in ((os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)):
            rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, mask, value))
    # Not F_SETOWN, with which a file could send signals.
    flags_and_copies = (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL, fcntl.F_DUPFD_CLOEXEC)
    for command in (*flags_and_copies, fcntl.F_GETLK, fcntl.F_SETLK):  # SQLite locks its file
        rules.add_rule(ALLOW, "fcntl", Arg(1, EQ, command))
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        rules.add_rule(ALLOW, "ioctl", Arg(1, EQ, request))
    rules.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # reading its own limits
    rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    rules.add_rule(ERRNO(errno.ENOSYS), "clone3")  # its flags cannot be inspected; libc falls back to clone
    return rules
