#include "operators/crs.hpp"

#include <fmt/format.h>

#include <onepath/sdk/crs.hpp>

namespace onepath::selection {
namespace {

bool lacks_crs(const Value& cloud) { return !StatedCrs::of(cloud).is_stated(); }

}  // namespace

void refuse_mixed_crs(std::span<const Value> clouds) {
  for (std::size_t later = 1; later < clouds.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      const StatedCrs a = StatedCrs::of(clouds[earlier]);
      const StatedCrs b = StatedCrs::of(clouds[later]);
      if (!a.is_stated() || !b.is_stated() || a.is_same_as(b)) continue;
      throw Error(fmt::format("input {} is in {}, but input {} is in {}; {}", earlier + 1, a.name,
                              later + 1,
                              a.name == b.name ? "another CRS or unit of that name" : b.name,
                              R"(give them one CRS with "crs" on points.read)"));
    }
  }
}

void warn_of_missing_crs(const Run& run, std::span<const Value> clouds) {
  const auto without = std::ranges::find_if(clouds, lacks_crs);
  const auto with = std::ranges::find_if_not(clouds, lacks_crs);
  if (without == clouds.end() || with == clouds.end()) return;
  run.warn(fmt::format("input {} has no CRS, and input {} is in {}; the result is like input 1",
                       without - clouds.begin() + 1, with - clouds.begin() + 1,
                       StatedCrs::of(*with).name));
}

}  // namespace onepath::selection
