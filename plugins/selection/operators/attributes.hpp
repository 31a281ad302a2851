// What a cloud's attributes say of its columns and of where it lies.
#pragma once

#include <onepath/sdk.hpp>

#include "kernels/grid.hpp"

namespace onepath::selection {

// Tells writers that the column is no longer a copy of what its file stores.
void mark_changed(const Output& cloud, const std::string& column);

void set_axis(const Output& cloud, const std::string& column, Axis axis);

Box joined(Box a, const Box& b);

// A cloud's `extent`, or the box in its header, by which plans estimate before there is an extent.
enum class BoxKind { extent, header };
std::optional<Box> box_of(const Value& cloud, BoxKind kind);
void set_box(const Output& cloud, BoxKind kind, const Box& box);

}  // namespace onepath::selection
