#include "operators/attributes.hpp"

namespace onepath::selection {

void mark_changed(const Output& cloud, const std::string& column) {
  cloud.remove_attribute(column, "@las.in_records");
}

void set_axis(const Output& cloud, const std::string& column, Axis axis) {
  cloud.set_attribute(column, "scale", axis.scale);
  cloud.set_attribute(column, "offset", axis.offset);
}

Box joined(Box a, const Box& b) {
  for (int axis = 0; axis < 3; ++axis) {
    a.low[axis] = std::min(a.low[axis], b.low[axis]);
    a.high[axis] = std::max(a.high[axis], b.high[axis]);
  }
  return a;
}

std::optional<Box> box_of(const Value& cloud, BoxKind kind) {
  using Numbers = std::vector<double>;
  const auto numbers = [&](const char* name) {
    return cloud.attribute<Numbers>(name).value_or(Numbers());
  };
  Numbers all = numbers(kind == BoxKind::extent ? "extent" : "header_min");
  if (kind == BoxKind::header) std::ranges::copy(numbers("header_max"), std::back_inserter(all));
  if (all.size() != 6) return std::nullopt;
  return Box{{all[0], all[1], all[2]}, {all[3], all[4], all[5]}};
}

void set_box(const Output& cloud, BoxKind kind, const Box& box) {
  const auto& [low, high] = box;
  if (kind == BoxKind::extent) {
    cloud.set_attribute("extent", std::vector{low[0], low[1], low[2], high[0], high[1], high[2]});
  } else {
    cloud.set_attribute("header_min", std::vector(low.begin(), low.end()));
    cloud.set_attribute("header_max", std::vector(high.begin(), high.end()));
  }
}

}  // namespace onepath::selection
