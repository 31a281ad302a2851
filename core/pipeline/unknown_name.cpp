#include "pipeline/unknown_name.hpp"

#include <fmt/core.h>
#include <onepath/sdk/nearest_name.hpp>

namespace onepath::core {

std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string>& known) {
  if (known.empty()) return fmt::format("unknown {} '{}'; there is none", what, name);
  return fmt::format("unknown {} '{}'; did you mean '{}'?", what, name, nearest_name(name, known));
}

}  // namespace onepath::core
