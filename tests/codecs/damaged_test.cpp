// Damaged input: an error that names the cause, and no crash or huge allocation.
#include <limits>
#include <random>

#include "las_fixture.hpp"
#include "support/scratch_folder.hpp"

namespace onepath::test {
namespace {

template <class T>
std::string with(std::string file, std::size_t offset, T value) {
  poke(file, offset, value);
  return file;
}

std::size_t first_chunk(const std::string& file) {
  return peek<std::uint32_t>(file, at::points) + 8;
}

// Offsets within a chunk of point format 6.
constexpr std::size_t own_count = 30, layer_sizes = 34, first_layer = 70;

}  // namespace

TEST_CASE("a header that cannot describe points is refused") {
  const std::string file = LasImage(2, 1, 3).las();
  constexpr double infinity = std::numeric_limits<double>::infinity();
  check_unreadable(with(file, at::scale + 8, 0.0), "the y scale is zero");
  check_unreadable(with(file, at::scale, std::numeric_limits<double>::quiet_NaN()), "not finite");
  check_unreadable(with(file, at::scale, 1e300), "overflow");
  check_unreadable(with(file, at::offset + 16, infinity), "the z offset is not finite");
  check_unreadable(with<std::uint8_t>(file, at::version_minor, 9), "LAS 1.9");
  check_unreadable(with<std::uint8_t>(file, at::format, 11), "unknown point format 11");
  check_unreadable(with<std::uint16_t>(file, at::record_length, 27), "needs 28");
  check_unreadable(with<std::uint16_t>(file, at::header_size, 100), "header size");
  check_unreadable(with<std::uint32_t>(file, at::points, 100), "inside the header");
  check_unreadable(with(file, 0, 'l'), "not a LAS");
  check_unreadable("", "empty");
  check_unreadable(with<std::uint32_t>(LasImage(4, 1, 3).las(), at::legacy_count, 2),
                   "two point counts");
}

TEST_CASE("a missing file and a folder are refused") {
  const ScratchFolder folder;
  check_refused([&] { las::Reader{folder / "missing"}; }, "cannot open");
  check_refused([&] { las::Reader{folder.path()}; }, "not a regular file");
}

TEST_CASE("a file cut at any byte is reported as truncated") {
  LasImage image(4, 6, 4);
  image.vlrs = {{"user", 1, "payload"}};
  const std::string plain = image.las();
  const std::string compressed = image.laz({2, 2});
  image.evlrs = {{"user", 2, "payload"}};
  for (const std::string& file : {plain, compressed, image.las()}) {
    for (std::size_t size = 4; size < file.size(); ++size) {
      check_unreadable(file.substr(0, size), "truncated");
    }
  }
}

TEST_CASE("a header that promises more points than the file holds is refused on opening") {
  const ScratchFolder folder;
  for (const std::uint64_t count : {std::uint64_t{21}, std::uint64_t{1} << 62}) {
    for (const int format : {1, 6}) {
      LasImage image(4, format, 20);
      image.evlrs = {{"user", 1, std::string(100, 'e')}};
      for (std::string file : {image.las(), image.laz({10, 10}), image.laz({15, 5}, true)}) {
        poke<std::uint32_t>(file, at::legacy_count, 0);
        poke(file, at::count, count);
        check_refused([&] { las::Reader{folder.write("in", file)}; }, "the header promises");
      }
    }
  }
}

TEST_CASE("a wrong count within the last LAZ chunk is found") {
  const std::string pointwise = LasImage(2, 1, 15).laz({10, 5});
  check_unreadable(with<std::uint32_t>(pointwise, at::legacy_count, 16), "too many points");
  check_unreadable(with<std::uint32_t>(pointwise, at::legacy_count, 14), "too few points");
  check_unreadable(with<std::uint32_t>(pointwise, at::legacy_count, 10), "chunks hold more");
  check_unreadable(with<std::uint64_t>(LasImage(4, 6, 15).laz({10, 5}), at::count, 16),
                   "promises 16 points, but the LAZ chunks hold 15");
}

TEST_CASE("a header that counts no points, though some follow, is refused") {
  const LasImage image(2, 1, 100);
  for (const std::string& file : {image.las(), image.laz({100})}) {
    check_unreadable(with<std::uint32_t>(file, at::legacy_count, 0), "the header counts 0 points");
  }
}

TEST_CASE("a huge count is refused even where the header and the chunk agree on it") {
  std::string file = LasImage(4, 6, 5).laz({5});
  poke<std::uint64_t>(file, at::count, 4'000'000'000);
  poke<std::uint32_t>(file, first_chunk(file) + own_count, 4'000'000'000);
  check_unreadable(file, "promises 4000000000 points in a LAZ chunk of only");
}

TEST_CASE("VLRs and EVLRs that overrun their space are refused") {
  LasImage image(4, 6, 3);
  image.vlrs = {{"user", 1, "payload"}};
  image.evlrs = {{"user", 2, "payload"}};
  const std::string file = image.las();
  const auto evlr = peek<std::uint64_t>(file, at::evlrs);
  check_unreadable(with<std::uint32_t>(file, at::vlr_count, 1'000'000'000), "only 1 fit");
  check_unreadable(with<std::uint16_t>(file, 375 + 20, 8), "VLR 1 claims 8 bytes");
  check_unreadable(with<std::uint32_t>(file, at::evlr_count, 1'000'000'000), "EVLR 2 starts");
  check_unreadable(with<std::int64_t>(file, evlr + 20, -1), "EVLR 1 claims");
  check_unreadable(with<std::uint64_t>(file, at::evlrs, 375), "before the points");
}

TEST_CASE("a LAZ record or chunk table that contradicts the file is refused") {
  const std::string file = LasImage(4, 6, 5).laz({5}, true);
  const std::size_t pointer = first_chunk(file) - 8;
  const auto table = peek<std::uint64_t>(file, pointer);
  check_unreadable(with<std::uint16_t>(file, 375 + 54 + 34, 6), "items do not match");
  check_unreadable(with<std::uint16_t>(file, at::record_length, 31), "items do not match");
  check_unreadable(with<std::uint32_t>(file, 375 + 54 + 12, 0), "chunk size is zero");
  check_unreadable(with<std::uint32_t>(file, at::vlr_count, 0), "no LAZ VLR");
  check_unreadable(with<std::uint64_t>(file, pointer, pointer), "table is missing");
  check_unreadable(with<std::int32_t>(file, table + 4, -1), "more than the file holds");
  check_unreadable(with<std::uint32_t>(file, pointer + 8 + own_count, 6),
                   "the chunk table gives 5");
}

TEST_CASE("layers that would lead the decoder out of bounds are refused") {
  const std::string file = LasImage(4, 6, 50).laz({50});
  const std::size_t chunk = first_chunk(file);
  check_unreadable(with<std::int32_t>(file, chunk + layer_sizes, -1), "its layers claim");
  check_unreadable(with<std::int32_t>(file, chunk + first_layer, -1), "not arithmetic-coded");
  const std::string pointwise = LasImage(2, 0, 50).laz({50});
  check_unreadable(with<std::int32_t>(pointwise, first_chunk(pointwise) + 20, -1),
                   "not arithmetic-coded");
}

TEST_CASE("a layer that is emptied, though the points draw on it, is never read past its end") {
  const std::string file = LasImage(4, 6, 500).laz({500});
  const std::size_t sizes = first_chunk(file) + layer_sizes;
  for (std::size_t layer = 0; layer < 9; ++layer) {
    const std::size_t emptied = sizes + 4 * layer;
    const std::size_t grown = sizes + 4 * ((layer + 1) % 9);
    const std::uint32_t sum = peek<std::uint32_t>(file, emptied) + peek<std::uint32_t>(file, grown);
    const std::string damaged = with(with<std::uint32_t>(file, emptied, 0), grown, sum);
    if (layer == 0) check_unreadable(damaged, "ends early");
    try {
      const std::string records = decode(damaged).records;
      CHECK((records != decode(file).records));
    } catch (const las::Error& error) {
      CHECK(std::string_view(error.what()).find("LAZ chunk") != std::string_view::npos);
    }
  }
}

TEST_CASE("random damage gives points or an error, never another failure") {
  std::mt19937 random(1);
  for (const int format : {3, 8}) {
    const std::string sound = LasImage(4, format, 40, 2).laz({40});
    for (int trial = 0; trial < 200; ++trial) {
      std::string file = sound;
      for (int i = 0; i < 3; ++i) file[random() % file.size()] = static_cast<char>(random());
      try {
        decode(file);
      } catch (const las::Error& error) {
        CHECK(std::string_view(error.what()).find('\n') == std::string_view::npos);
      }
    }
  }
}

}  // namespace onepath::test
