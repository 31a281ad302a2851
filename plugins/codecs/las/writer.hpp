// Writes LAS, LAZ and COPC files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "las/cloud.hpp"
#include "las/envelope.hpp"
#include "las/error.hpp"
#include "las/file.hpp"

namespace onepath::las {

struct Outline {
  int point_format = 0;
  std::vector<std::string> dropped;  // the source's fields that this format has no place for
  int minor_version = 4;
  bool wants_wkt = false;  // and the source may have had GeoTIFF keys
  std::vector<std::string> warnings;
};

// What write() would make, or its complaint about the options and the columns. Looks at no data.
Outline preview(const Envelope& envelope, const Cloud& cloud, const WriteOptions& options);

// `envelope` has the source's point format and extra bytes; its scales, offsets and CRS may be new.
// In each LAZ chunk of the source that is written whole, layers that no column touches are copied.
//
// A failure can leave a partial file, which has no LAS signature.
LayerCounts write(const std::filesystem::path& path, const Envelope& envelope, const Cloud& cloud,
                  const WriteOptions& options, const ParallelFor& parallel_for);

}  // namespace onepath::las
