#pragma once

namespace animate::cli {

// Makes SIGINT, SIGTERM and SIGHUP terminate the process at once, whatever its threads are doing,
// after run_termination_cleanup(). Call it before any other thread starts.
void start_signal_thread();

}  // namespace animate::cli
