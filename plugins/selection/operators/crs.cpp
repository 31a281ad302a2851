#include "operators/crs.hpp"

#include <fmt/format.h>

namespace onepath::selection {
namespace {

struct Crs {
  explicit Crs(const Value& cloud)
      : name(cloud.attribute<std::string>("crs").value_or("")),
        wkt(cloud.attribute<std::string>("wkt").value_or("")),
        epsg(cloud.attribute<int>("epsg")),
        vertical_epsg(cloud.attribute<int>("vertical_epsg")) {}

  // A compound CRS has that part after " + ".
  std::string vertical() const { return name.substr(std::min(name.find(" + "), name.size())); }

  std::string name;
  std::string wkt;
  std::optional<int> epsg;
  std::optional<int> vertical_epsg;
};

bool lacks_crs(const Value& cloud) { return Crs(cloud).name.empty(); }

bool agree_where_stated(const std::string& a, const std::string& b) {
  return a.empty() || b.empty() || a == b;
}

// Names and definitions vary from file to file, so codes decide where both have one.
bool is_same_crs(const Crs& a, const Crs& b) {
  if (a.vertical_epsg && b.vertical_epsg && a.vertical_epsg != b.vertical_epsg) return false;
  if (a.epsg && b.epsg) return a.epsg == b.epsg && agree_where_stated(a.vertical(), b.vertical());
  return a.name == b.name && (a.epsg || b.epsg || agree_where_stated(a.wkt, b.wkt));
}

}  // namespace

void refuse_mixed_crs(std::span<const Value> clouds) {
  for (std::size_t later = 1; later < clouds.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      const Crs a(clouds[earlier]);
      const Crs b(clouds[later]);
      if (a.name.empty() || b.name.empty() || is_same_crs(a, b)) continue;
      throw Error(fmt::format("input {} is in {}, but input {} is in {}; {}", earlier + 1, a.name,
                              later + 1, a.name == b.name ? "another CRS of that name" : b.name,
                              R"(give them one CRS with "crs" on points.read)"));
    }
  }
}

void warn_of_missing_crs(const Run& run, std::span<const Value> clouds) {
  const auto without = std::ranges::find_if(clouds, lacks_crs);
  const auto with = std::ranges::find_if_not(clouds, lacks_crs);
  if (without == clouds.end() || with == clouds.end()) return;
  run.warn(fmt::format("input {} has no CRS, and input {} is in {}; the result is like input 1",
                       without - clouds.begin() + 1, with - clouds.begin() + 1, Crs(*with).name));
}

}  // namespace onepath::selection
