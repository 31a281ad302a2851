// Turns Ctrl-C and SIGTERM into a request to stop, so that a run can clean up and report.
#pragma once

namespace onepath::cli {

// Another signal, a second or more after the first, ends the process at once.
void catch_stop_signals();

// The signal that has arrived, or 0.
int stop_signal();

}  // namespace onepath::cli
