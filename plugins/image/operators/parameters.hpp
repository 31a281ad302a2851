// Parameters that several image operators have.
#pragma once

#include "operators/image.hpp"

namespace onepath::image {

Param pixels_param(std::string name, std::string doc, double minimum = 1);

// The choices are in the order of an enum's values.
using Choices = std::vector<std::string>;

template <class Enum>
Enum chosen(const Call& call, const char* name, const Choices& choices) {
  return static_cast<Enum>(std::ranges::find(choices, call.param<std::string>(name)) -
                           choices.begin());
}

// `params`, and then "border" and "fill".
std::vector<Param> with_border(std::vector<Param> params, const std::string& usual);
Border border_of(const Call& call, const Image& image);

// The part of an axis that holds the places from `first` up to `end`, wherever those lie.
Range source_range(std::int64_t first, std::int64_t end, int size, Border::Mode mode);
// The same, for a region and that many places around it.
Region source_around(Region region, const Image& image, Border::Mode mode, Footprint around);

Param dtype_param();
onepath_dtype dtype_of_result(const Call& call, const Image& input);

// "range", which must be two ascending numbers.
std::optional<Limits> given_range(const Call& call);

// A JSON list of numbers, or of equally long lists of them. A flat list is one row.
struct Matrix {
  static Matrix of(const Call& call, const char* name);

  std::size_t columns() const { return values.size() / rows; }

  std::size_t rows;
  std::vector<double> values;
};

}  // namespace onepath::image
