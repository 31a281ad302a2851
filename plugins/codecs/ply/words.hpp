// Splits a line of a PLY file.
#pragma once

#include "text/lines.hpp"

namespace onepath::codec::ply {

// Empty at the end of the line.
inline std::string_view take_word(std::string_view& rest) {
  const auto* start = std::ranges::find_if_not(rest, is_blank);
  const auto* end = std::find_if(start, rest.end(), is_blank);
  rest = {end, rest.end()};
  return {start, end};
}

}  // namespace onepath::codec::ply
