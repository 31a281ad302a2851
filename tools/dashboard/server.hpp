// The dashboard's HTTP server. It listens on loopback only, and gives out nothing but its own
// pages and what it has parsed from the history's entries.
#pragma once

#include <filesystem>
#include <functional>

namespace onepath::dashboard {

// Tells `on_listening` the port, which is any free one for 0, and serves until `wants_to_stop`.
// Throws a UsageError if the port cannot be had.
void serve(const std::filesystem::path& history, int port,
           const std::function<void(int)>& on_listening,
           const std::function<bool()>& wants_to_stop);

}  // namespace onepath::dashboard
