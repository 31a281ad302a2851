// The columns that a file gets.
#pragma once

#include <onepath/sdk.hpp>

#include <onepath/sdk/points.hpp>

namespace onepath::points::writing {

Param columns_param();

// Those of `columns`, in its order, or else all.
std::vector<std::string> chosen_columns(const Call& call);

std::uint32_t values_per_point(const Buffer& column);

// In a plan: reads a column, and refuses one that no format can hold.
void read_column(const Value& cloud, const std::string& name);

}  // namespace onepath::points::writing
