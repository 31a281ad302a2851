#include "link.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>

namespace onepath::cuda {
namespace {

namespace fs = std::filesystem;

double number_in(const fs::path& file) {
  double number = 0;
  std::ifstream(file) >> number;
  return number;
}

// An idle GPU slows its link down, so the current speed says nothing. The current width does.
std::optional<double> limit_of_port(const fs::path& folder) {
  const double gigatransfers = number_in(folder / "max_link_speed");
  const double lanes = number_in(folder / "current_link_width");
  if (gigatransfers <= 0 || lanes <= 0 || lanes > 32) return std::nullopt;
  const double payload = gigatransfers < 8 ? 8.0 / 10 : 128.0 / 130;  // the line codes
  return std::round(gigatransfers * lanes * payload / 8 * 10) / 10;
}

}  // namespace

// A device's folder lies in its bridge's, and the slowest port on the way to the host decides.
std::optional<double> link_gbps(const fs::path& folder) {
  std::error_code unknown;
  fs::path port = fs::canonical(folder, unknown);
  std::optional<double> slowest;
  for (; const auto gbps = unknown ? std::nullopt : limit_of_port(port);
       port = port.parent_path()) {
    slowest = std::min(*gbps, slowest.value_or(*gbps));
  }
  return slowest;
}

}  // namespace onepath::cuda
