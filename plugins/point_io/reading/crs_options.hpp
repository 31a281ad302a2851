// What the parameters `crs` and `source_crs` make of a file's points.
#pragma once

#include <onepath/sdk.hpp>

#include "point_io/projection/reprojection.hpp"
#include "point_io/reading/box.hpp"

namespace onepath::points::reading {

class CrsOptions {
 public:
  static std::vector<Param> params();

  explicit CrsOptions(const Call& call);

  std::string key() const;  // equal where the options are
  bool reprojects() const { return target_.has_value(); }

  // For a file that states that CRS. Null if its points stay where they are.
  const Reprojection* reprojection(const StatedCrs& stated) const;
  StatedCrs result(const StatedCrs& stated) const;

  // Changes the description of a cloud, which is its file's, and no point.
  void relabel(const Output& cloud) const;

  // Marks x, y and z as no longer those of the stored points, if they move.
  void mark_coordinates(const Output& cloud) const;

 private:
  Call call_;
  std::optional<std::string> source_;
  std::optional<std::string> target_;
};

// A box that holds all of this one's image. Empty if no part of it can be transformed.
Box reprojected(const Box& box, const Reprojection& reprojection);

// Moves the points of the reader's output, which are as its file has them.
void reproject(const Run& run, const Reprojection& reprojection);

}  // namespace onepath::points::reading
