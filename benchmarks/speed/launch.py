"""Run a command and print its seconds, processor seconds, largest process in MB and stolen seconds.

A child's peak starts at its parent's size, so the parent has to be this small script.
"""

import os
import sys
import time


def stolen_seconds() -> float:
    """That the host of a virtual machine has kept from its cores."""
    with open("/proc/stat") as counts:  # noqa: PTH123 (pathlib would add to this script's size)
        return int(counts.readline().split()[8]) / os.sysconf("SC_CLK_TCK")


stolen, started = stolen_seconds(), time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)])
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)
print(stolen_seconds() - stolen)
sys.exit(bool(status))
