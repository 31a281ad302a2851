// A difference between a PDAL pipeline and its conversion.
#pragma once

#include <string>

namespace onepath::pdal {

struct Finding {
  bool is_gap;        // the result lacks something; otherwise this is a note
  std::string place;  // a JSON pointer into PDAL's pipeline, or empty
  std::string text;

  bool operator==(const Finding&) const = default;
  std::string in_words() const { return place.empty() ? text : place + ": " + text; }
};

}  // namespace onepath::pdal
