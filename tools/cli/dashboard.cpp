// `onepath dashboard`
#include <fmt/core.h>

#include "commands.hpp"
#include "errors.hpp"
#include "frontend/profile_options.hpp"
#include "server.hpp"
#include "signals.hpp"

namespace onepath::cli {

int show_dashboard(Arguments& arguments) {
  constexpr int default_port = 8471;
  arguments.add_option("history", "DIR", "the folder of recorded runs (default: $ONEPATH_HISTORY)");
  arguments.add_option("port", "N", "on 127.0.0.1; 0 takes any that is free (default: 8471)");
  if (!arguments.parse(0, 0)) return success;
  const std::filesystem::path folder = history_from(arguments);
  if (folder.empty()) {
    throw core::UsageError(
        "name the folder of recorded runs with --history or ONEPATH_HISTORY, here and for `onepath "
        "run`");
  }
  if (std::error_code unknown; exists(folder, unknown) && !is_directory(folder, unknown)) {
    throw core::UsageError(folder.string() + " is not a folder");
  }
  const auto port = static_cast<int>(arguments.integer("port", 0, 65535).value_or(default_port));

  catch_stop_signals();
  const auto announce = [](int bound) {
    fmt::print("http://127.0.0.1:{}/\n", bound);
    std::fflush(stdout);
  };
  dashboard::serve(folder, port, announce, [] { return stop_signal() != 0; });
  return 128 + stop_signal();
}

}  // namespace onepath::cli
