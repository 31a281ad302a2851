// The kinds of LAZ that are read and written, and those that are refused.
#include <algorithm>
#include <mutex>
#include <random>

#include "las_fixture.hpp"
#include "support/scratch_folder.hpp"

namespace onepath::test {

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

TEST_CASE("extra bytes are encoded to the very bytes that laz-perf gives") {
  // From noise to runs so long that the models saturate, on the scanner channel too.
  for (const unsigned run : {1, 3, 200, 40'000}) {
    for (const std::uint32_t rows : {1, 2, 3, 50'000}) {
      CAPTURE(run);
      CAPTURE(rows);
      LasImage image(4, 7, rows, 6);
      std::mt19937 random(run);
      for (std::size_t i = image.length; i < image.records.size(); ++i) {
        if (random() % run != 0) image.records[i] = image.records[i - image.length];
      }
      const auto point_data = [](const std::string& file) {
        return file.substr(peek<std::uint32_t>(file, at::points) + 8);
      };
      CHECK((point_data(encode(decode(image.las()), true)) == point_data(image.laz({rows}))));
    }
  }
}

TEST_CASE("standard fields that no column overwrites are copied as they were coded") {
  const LasImage image(4, 8, 50'010, 3);
  Cloud cloud = decode(image.laz({50'000, 10}));
  const std::vector<std::uint16_t> sevens(50'010, 7);
  const las::Column added{"added", las::Type::u16, sevens.data()};
  const las::Column intensity{"intensity", las::Type::u16, sevens.data()};
  CHECK((encode(cloud, true, {added}) == encode(decode(image.las()), true, {added})));
  CHECK((decode(encode(cloud, true, {intensity})).column("intensity") == bytes_of(sevens)));

  cloud.records[image.length] ^= 1;  // shows only if the records are coded anew
  CHECK((decode(encode(cloud, true)).records == image.records));
  CHECK(decode(image.laz({25'005, 25'005})).coded.empty());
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

TEST_CASE("a GPS time of -0 does not negate the times on another scanner channel") {
  const std::vector<double> times = {0.0, -0.0, 5, 6};
  const std::vector<std::uint8_t> channels = {0, 0, 1, 1};
  const std::string file = encode(decode(LasImage(4, 6, 4).las()), true,
                                  {{"gps_time", las::Type::f64, times.data()},
                                   {"scanner_channel", las::Type::u8, channels.data()}});
  CHECK(decode(file).column("gps_time") == bytes_of<double>({0, 0, 5, 6}));
}

TEST_CASE("each row is reported once, after it is filled") {
  const LasImage image(4, 6, 30'000);
  const ScratchFolder folder;
  for (const std::string& file : {image.las(), image.laz({20'000, 10'000})}) {
    std::string records(image.records.size(), '\0');
    std::vector<int> reports(image.count());
    std::mutex mutex;
    const auto done = [&](std::uint64_t first, std::uint64_t rows) {
      const std::lock_guard lock(mutex);
      for (std::uint64_t row = first; row < first + rows; ++row) {
        reports.at(row) +=
            std::memcmp(&records[row * 30], &image.records[row * 30], 30) == 0 ? 1 : 2;
      }
    };
    las::Reader(folder.write("in", file))
        .read(reinterpret_cast<std::byte*>(records.data()), on_threads(2), done);
    CHECK(std::count(reports.begin(), reports.end(), 1) == 30'000);
  }
}

TEST_CASE("LAZ that laz-perf cannot code is refused with a remedy") {
  check_unreadable(LasImage(3, 4, 1).laz({1}),
                   "waveform packets (point format 4) is not supported");
  check_refused([] { encode(decode(LasImage(4, 9, 1).las()), true); }, "write a .las file");

  constexpr std::size_t payload = 227 + 54;
  std::string unchunked = LasImage(2, 0, 5).laz({5});
  std::string old_items = unchunked;
  poke<std::uint16_t>(unchunked, payload, 1);
  check_unreadable(unchunked, "without chunks is not supported: decompress it with LASzip");
  poke<std::uint16_t>(old_items, payload + 38, 1);
  check_unreadable(old_items, "version 1 are not supported: decompress it with LASzip");
}

}  // namespace onepath::test
