// The kinds of LAZ that are read and written, and those that are refused.
#include <algorithm>
#include <map>
#include <random>

#include "las_fixture.hpp"
#include "support/scratch_folder.hpp"

namespace onepath::test {
namespace {

// A byte repeats the last record's, but for one time in `run`.
LasImage with_runs(LasImage image, unsigned run) {
  std::mt19937 random(run);
  for (std::size_t i = image.length; i < image.records.size(); ++i) {
    if (random() % run != 0) image.records[i] = image.records[i - image.length];
  }
  return image;
}

std::string point_data(const std::string& file) {
  return file.substr(peek<std::uint32_t>(file, at::points) + 8);
}

}  // namespace

TEST_CASE("random records on all scanner channels, with extra bytes, survive compression") {
  for (const int format : {0, 1, 2, 3, 6, 7, 8}) {
    CAPTURE(format);
    const LasImage image(4, format, 2001, 5);
    const Cloud cloud = decode(image.laz({1000, 1000, 1}));
    CHECK(cloud.envelope.compressed);
    CHECK((cloud.records == image.records));
    CHECK((decode(encode(cloud, true)).records == image.records));
  }
}

TEST_CASE("points are encoded to the very bytes that laz-perf gives") {
  // From noise to runs so long that the models saturate, on the scanner channel too.
  for (const int format : {3, 8}) {
    for (const unsigned run : {1, 3, 200, 40'000}) {
      for (const std::uint32_t rows : {1, 2, 3, 50'000}) {
        CAPTURE(format);
        CAPTURE(run);
        CAPTURE(rows);
        const LasImage image = with_runs(LasImage(4, format, rows, 6), run);
        CHECK((point_data(encode(decode(image.las()), true)) == point_data(image.laz({rows}))));
      }
    }
  }
}

TEST_CASE("extra bytes of one scanner channel are encoded to laz-perf's bytes too") {
  for (const unsigned extra : {1, 8, 11}) {
    for (const unsigned run : {1, 3, 40'000}) {
      for (const std::uint32_t rows : {1, 2, 134, 50'000}) {
        CAPTURE(extra);
        CAPTURE(run);
        CAPTURE(rows);
        LasImage image = with_runs(LasImage(4, 6, rows, extra), run);
        for (std::size_t row = 0; row < rows; ++row) {
          image.records[row * image.length + 15] = 0x20;
          // No time is NaN, which laz-perf takes for new even where it repeats.
          image.records[row * image.length + 29] &= 0x3f;
        }
        CHECK((point_data(encode(decode(image.las()), true)) == point_data(image.laz({rows}))));
      }
    }
  }
}

TEST_CASE("layers are copied unless a column touches them, with the bytes of a fresh encoding") {
  const LasImage image = with_runs(LasImage(4, 8, 3000, 3), 3);
  const Cloud coded = decode(image.laz({3000}));
  const Cloud plain = decode(image.las());
  const Cloud other = decode(with_runs(LasImage(4, 8, 3000, 3), 5).las());
  const std::map<std::string, std::size_t> several = {
      {"x", 2},           {"y", 2},        {"return_number", 4},   {"number_of_returns", 4},
      {"scan_angle", 2},  {"gps_time", 5}, {"point_source_id", 2}, {"scanner_channel", 14},
      {"undocumented", 3}};
  for (const las::Field& field : coded.envelope.fields()) {
    CAPTURE(field.name);
    const std::string values = other.column(field.name);
    const las::Column column{field.name, field.type, values.data(), 1, 0, field.count};
    las::LayerCounts layers;
    const std::string file = encode(coded, true, {column}, 2, &layers);
    CHECK((file == encode(plain, true, {column})));
    CHECK((decode(file).column(field.name) == values));
    CHECK(layers.encoded == (several.contains(field.name) ? several.at(field.name) : 1));
    CHECK(layers.copied == 14 - layers.encoded);
    CHECK(layers.decoded <= layers.encoded);
  }
}

TEST_CASE("a copy keeps the source's chunks, whatever their sizes") {
  const LasImage image(4, 7, 60, 1);
  for (const std::string& file : {image.laz({25, 25, 10}), image.laz({1, 50, 9}, true)}) {
    las::LayerCounts layers;
    CHECK((point_data(encode(decode(file), true, {}, 2, &layers)) == point_data(file)));
    CHECK(layers.copied == 3 * 11);
    CHECK(layers.decoded + layers.encoded == 0);
  }
}

TEST_CASE("a reader decodes only the layers of its targets, and the first") {
  const LasImage image(4, 8, 500, 3);
  const ScratchFolder folder;
  const las::Reader reader(folder.write("in", image.laz({500})));
  const Cloud whole = decode(image.las());
  std::string values(500, '\0');
  const las::Target target{whole.field("classification"), values.data()};
  CHECK(reader.decode({&target, 1}, on_threads(1)).decoded == 2);
  CHECK(values == whole.column("classification"));
}

TEST_CASE("chunks may vary in size, down to one point or none") {
  for (const int format : {3, 7}) {
    const LasImage image(4, format, 60, 1);
    CHECK(decode(image.laz({1, 50, 1, 8, 0}, true)).records == image.records);
  }
}

TEST_CASE("the pointer to the chunk table may be at the end of the file") {
  const LasImage image(2, 1, 30);
  std::string file = image.laz({20, 10});
  const auto start = peek<std::uint32_t>(file, at::points);
  file += file.substr(start, 8);
  poke<std::int64_t>(file, start, -1);
  CHECK(decode(file).records == image.records);
}

TEST_CASE("clouds of no point, one point and one past a chunk are written as LAZ") {
  for (const int format : {1, 6}) {
    for (const std::size_t count : {0, 1, 2, 50'001}) {
      const LasImage image(4, format, count);
      CHECK((decode(encode(decode(image.las()), true)).records == image.records));
    }
  }
}

TEST_CASE("a million copies of one point in one chunk are not taken for a false count") {
  for (const int format : {0, 6}) {
    LasImage image(4, format, 0);
    image.records.assign(1'000'000 * image.length, '\0');
    CHECK((decode(image.laz({1'000'000})).records == image.records));
  }
}

TEST_CASE("a GPS time of -0 is kept, and negates no time on another scanner channel") {
  const std::vector<double> times = {0.0, -0.0, 5, 6};
  const std::vector<std::uint8_t> channels = {0, 0, 1, 1};
  const std::string file = encode(decode(LasImage(4, 6, 4).las()), true,
                                  {{"gps_time", las::Type::f64, times.data()},
                                   {"scanner_channel", las::Type::u8, channels.data()}});
  CHECK(decode(file).column("gps_time") == bytes_of(times));
}

TEST_CASE("LAZ items of an unknown version are refused with a remedy") {
  std::string file = LasImage(2, 0, 5).laz({5});
  poke<std::uint16_t>(file, 227 + 54 + 38, 7);
  check_unreadable(file, "version 7 are not supported: decompress it with LASzip");
}

}  // namespace onepath::test
