// All that is asked of PROJ. A definition is a code such as "EPSG:2154", WKT or a PROJ string.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>

#include "point_io/projection/crs.hpp"

namespace onepath::points {

// A transformation between two CRSs, for one thread at a time.
class Transformer {
 public:
  struct End {
    std::string name;
    double metres_per_unit;  // of x and y; for an angle, at the equator
  };

  virtual ~Transformer() = default;

  virtual End source() const = 0;
  virtual End target() const = 0;

  // PROJ knows no shift between the datums, or lacks the grid for it, and so applies none.
  virtual bool is_ballpark() const = 0;

  virtual void transform(std::span<std::array<double, 3>> positions) = 0;
};

std::unique_ptr<Transformer> make_transformer(const std::string& source, const std::string& target);

StatedCrs look_up_crs(const std::string& definition);

}  // namespace onepath::points
