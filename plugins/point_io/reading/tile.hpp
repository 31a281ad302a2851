// One file of a survey: where its header says that it lies, and its points.
#pragma once

#include "point_io/reading/crs_options.hpp"
#include "point_io/reading/las_file.hpp"
#include "point_io/reading/point_set.hpp"
#include "point_io/reading/tile_files.hpp"

namespace onepath::points::reading {

struct Tile : TileFile {
  // Reads the header, and gives the CRS in which the box is. Throws if that does not tell the box.
  StatedCrs probe(const CrsOptions& options);

  // Holds its points, if the header is right. Some writers measure before they round.
  Box box() const { return claim.widened(step); }
  Box ground() const { return box().joined(seams); }

  std::uint64_t count = 0;
  Box claim;        // the header's bounds, after any reprojection
  double step = 0;  // how far rounding can have moved a point out of them
  Box seams;
  bool states_crs = false;
};

struct TilePoints {
  std::size_t size_in_bytes() const;

  PointSet points;
  Decoded file;
};

// x, y, z and those of `columns` that the file has, after any reprojection.
TilePoints decode_tile(const Tile& tile, const CrsOptions& options, const ColumnNames& columns,
                       bool keeps_stored, const codec::ParallelFor& threads);

}  // namespace onepath::points::reading
