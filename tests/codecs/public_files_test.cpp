// Files from other writers. These run where ONEPATH_TEST_DATA names the folder that holds them.
#include <map>
#include <set>

#include "las_fixture.hpp"
#include "support/public_data.hpp"
#include "support/scratch_folder.hpp"

namespace onepath::test {
namespace {

std::filesystem::path points_folder() { return data_folder() / "points"; }

}  // namespace

DATA_TEST_CASE("each public file is copied without loss, or refused for its known cause") {
  const std::map<std::string, std::string> refused = {
      {"1.2-no-points.las", "promises 1065 points, but the file holds 0"},
      {"1.2-with-color-clipped.las", "promises 1065 points, but the file holds 1064"},
      {"garbage_nVariableLength.las", "VLRs"},
      {"bad_vlr_count.las", "VLRs"},
      {"10_points_format_9.laz", "items do not match"}};
  const std::set<std::string> in_degrees = {"epsg_4326.las", "spurious.las", "no-points.las"};

  for (const auto& entry : std::filesystem::recursive_directory_iterator(points_folder())) {
    const std::string name = entry.path().filename();
    if (!name.ends_with(".las") && !name.ends_with(".laz")) continue;
    CAPTURE(name);
    const std::string file = read_file(entry.path());
    CHECK(las::looks_like_las(std::as_bytes(std::span(file))));
    if (refused.contains(name)) {
      check_unreadable(file, refused.at(name));
      continue;
    }
    const Cloud source = decode(file);
    const std::string copy = encode(source, source.envelope.compressed);
    const Cloud output = decode(copy);
    CHECK((output.records == source.records));
    CHECK(output.extra_names() == source.extra_names());
    CHECK(output.envelope.crs().name == source.envelope.crs().name);
    CHECK(output.envelope.crs().in_degrees == in_degrees.contains(name));
    CHECK((encode(output, source.envelope.compressed) == copy));
  }
}

DATA_TEST_CASE("public LAZ files decode to their uncompressed twins") {
  const auto records = [](const char* name) {
    return decode(read_file(points_folder() / "variety" / name)).records;
  };
  CHECK((records("1_4_w_evlr.laz") == records("1_4_w_evlr.las")));
  CHECK((records("point-color.las.laz") == records("point-color.las")));
  CHECK((records("simple-laszip-compressor-version-1.2r0.laz") == records("simple.laz")));
}

}  // namespace onepath::test
