// Which points go into which file.
#pragma once

#include <onepath/sdk.hpp>

#include <filesystem>
#include <optional>
#include <vector>

namespace onepath::points::writing {

struct Part {
  std::filesystem::path path;
  std::optional<std::vector<std::uint32_t>> rows;  // rising; absent for all of the cloud's
};

void plan_parts(const Plan& plan);

// One for the step's path, or one for each part that has a point of the tile's own.
std::vector<Part> open_parts(const Run& run);

}  // namespace onepath::points::writing
