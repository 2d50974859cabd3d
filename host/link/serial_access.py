"""Why a serial device cannot be opened, or is not ours alone."""

import errno
import grp
import os
from contextlib import suppress
from pathlib import Path


def refusal(device: str, error: OSError) -> str | None:
    """The cause of a failure to open the device, and its remedy, if the error's number points to one."""
    if error.errno in (errno.EBUSY, errno.EAGAIN):  # TIOCEXCL, as screen sets; a lock, as picocom and kemsoc take
        return f"it is busy, since {other_users(device) or 'another program, such as a terminal,'} has it open"
    if error.errno == errno.EACCES:
        with suppress(OSError, KeyError):
            group = grp.getgrgid(os.stat(device).st_gid)
            if group.gr_gid not in (0, os.getegid(), *os.getgroups()):
                return (
                    f"permission is denied, since you are not in the group {group.gr_name}. "
                    f"Join it with `sudo usermod -aG {group.gr_name} $USER`, and log in again"
                )
        return "permission is denied. A serial port usually belongs to the group dialout, which you must be in"
    return None


def other_users(device: str) -> str:
    """The other processes that have it open, as far as /proc shows them. Some terminals take no lock."""
    target, users = os.path.realpath(device), []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # it has ended, or is another user's
            if int(process.name) != os.getpid() and any(os.readlink(fd) == target for fd in (process / "fd").iterdir()):
                users.append(f"{(process / 'comm').read_text(errors='replace').strip()} (process {process.name})")
    return " and ".join(users)
