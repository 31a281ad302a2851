"""`python -m onepath` is the `onepath` command."""

import os
import signal
import sys

from onepath._options import PREFIX

os.environ.setdefault("ONEPATH_PYTHON", sys.executable)
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
os.execv(PREFIX / "bin/onepath", ["onepath", *sys.argv[1:]])
