// A cloud's columns, in the types that LAS prescribes for them.
#pragma once

#include <onepath/sdk.hpp>

#include "las/writer.hpp"
#include "point_io/writing/placement.hpp"

namespace onepath::points::writing {

class LasColumns {
 public:
  static void plan(const Plan& plan);

  // `format` is the point format that was asked for, or else the envelope's.
  LasColumns(const Run& run, const Placement& placement, const las::Envelope& file, int format);

  // What the stored points do not already hold.
  std::span<const las::Column> changed() const { return changed_; }
  // The envelope's fields for which the file is to have no column.
  std::span<const std::string> omitted() const { return omitted_; }

 private:
  std::vector<las::Column> changed_;
  std::vector<std::string> omitted_;
  std::vector<las::Bytes> converted_;
};

}  // namespace onepath::points::writing
