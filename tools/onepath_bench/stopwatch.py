"""Runs the command in its arguments, then prints its seconds and peak memory in bytes.

Linux counts a parent's peak memory into its child's. The benchmark holds whole clouds, so it starts
each command through this small process.
"""

import os
import sys
import time

if __name__ == "__main__":
    stdout_to_stderr = [(os.POSIX_SPAWN_DUP2, 2, 1)]
    start = time.perf_counter()
    child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=stdout_to_stderr)
    _, status, usage = os.wait4(child, 0)
    print(time.perf_counter() - start, usage.ru_maxrss * 1024)
    sys.exit(os.waitstatus_to_exitcode(status))
