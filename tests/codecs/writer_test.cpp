// What an output keeps of its source, and what is recomputed.
#include <sys/resource.h>

#include <array>
#include <csignal>

#include "las_fixture.hpp"
#include "support/scratch_folder.hpp"

namespace onepath::test {
namespace {

// Blanks the header fields that a writer is meant to change.
std::string without_recomputed(std::string file) {
  poke(file, at::software, std::array<char, 32>{});
  poke(file, at::legacy_by_return, std::array<std::uint32_t, 5>{});
  poke(file, at::bounds, std::array<double, 6>{});
  if (file[at::version_minor] == 4) poke(file, at::by_return, std::array<std::uint64_t, 15>{});
  return file;
}

// Makes writes fail past a size, as they do on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

}  // namespace

TEST_CASE("a copy of any version and format differs only in the recomputed fields") {
  constexpr int last_format[] = {1, 1, 3, 5, 10};
  for (int minor = 0; minor <= 4; ++minor) {
    for (int format = 0; format <= last_format[minor]; ++format) {
      CAPTURE(minor);
      CAPTURE(format);
      LasImage image(minor, format, 100);
      image.header_tail = "user bytes";
      image.vlrs = {{"sixteen letters.", 1, "payload"}, {"empty", 2, ""}};
      image.padding = "\xdd\xcc";
      if (minor == 4) image.evlrs = {{"one", 3, std::string(70'000, 'e')}, {"two", 4, ""}};
      const std::string copy = encode(decode(image.las()), false);
      CHECK(without_recomputed(copy) == without_recomputed(image.las()));
      CHECK(std::string(&copy[at::software]) == "onepath");
      if (format == 4 || format == 5 || format >= 9) continue;
      CHECK(encode(decode(encode(decode(image.las()), true)), false) == copy);
    }
  }
}

TEST_CASE("bounds and counts describe the points as written") {
  const std::vector<std::int32_t> x = {-2147483647 - 1, 2147483647, 0};
  const std::vector<std::int32_t> y = {4, 2, 8};
  const std::vector<std::uint8_t> returns = {1, 7, 1};
  for (const int format : {1, 6}) {
    const ScratchFolder folder;
    const std::vector<las::Column> columns = {{"x", las::Type::i32, x.data()},
                                              {"y", las::Type::i32, y.data()},
                                              {"return_number", las::Type::u8, returns.data()}};
    las::write(folder / "out", las::Envelope::make(format, {2, -0.5, 1}, {0, 10, 3}),
               {.count = 3, .columns = columns}, {las::Storage::las}, on_threads(1));
    const std::string file = read_file(folder / "out");
    CHECK(peek<std::array<double, 6>>(file, at::bounds) ==
          std::array<double, 6>{4294967294, -4294967296, 9, 6, 3, 3});
    CHECK(peek<std::uint64_t>(file, at::count) == 3);
    CHECK(peek<std::array<std::uint64_t, 15>>(file, at::by_return) ==
          std::array<std::uint64_t, 15>{2, 0, 0, 0, 0, 0, 1});
    CHECK(peek<std::uint32_t>(file, at::legacy_count) == (format < 6 ? 3 : 0));
    CHECK(peek<std::uint32_t>(file, at::legacy_by_return) == (format < 6 ? 2 : 0));
    CHECK(decode(file).column("gps_time") == std::string(24, '\0'));
  }
}

TEST_CASE("embedded waveform data is kept, and the header follows it") {
  const std::vector<float> values(5);
  for (const int minor : {3, 4}) {
    LasImage image(minor, 4, 5);
    image.global_encoding = 2;
    if (minor == 4) image.evlrs = {{"copc", 1000, "dropped"}, {"first", 1, "kept"}};
    image.evlrs.push_back({"LASF_Spec", 65535, "samples"});
    const std::string file =
        encode(decode(image.las()), false, {{"new", las::Type::f32, values.data()}});
    CHECK(file.substr(peek<std::uint64_t>(file, at::waveform) + 60) == "samples");
  }
}

TEST_CASE("a large EVLR stays on disk until it is asked for, and is never written empty") {
  LasImage image(4, 6, 0);
  image.evlrs = {{"large", 1, std::string(2U << 20, 'w')}};
  const ScratchFolder folder;
  const las::Reader reader(folder.write("in", image.las()));
  CHECK(reader.envelope().evlrs.at(0).bytes().empty());
  CHECK(reader.load_envelope().evlrs.at(0).bytes().size() == 2U << 20);
  check_refused([&] { encode({reader.envelope()}, false); }, "load_envelope");
}

TEST_CASE("COPC records are dropped") {
  LasImage image(4, 6, 7);
  image.vlrs = {{"copc", 1, std::string(160, '\0')}, {"other", 1, "kept"}};
  image.evlrs = {{"copc", 1000, "hierarchy"}};
  const Cloud source = decode(image.laz({3, 4}, true));
  CHECK(source.envelope.copc);
  const las::Envelope output = decode(encode(source, false)).envelope;
  CHECK_FALSE(output.copc);
  CHECK(output.vlrs.size() == 1);
  CHECK(output.evlrs.empty());
}

TEST_CASE("the bytes written do not depend on the number of threads") {
  const Cloud cloud = decode(LasImage(2, 0, 260'001).las());
  for (const bool compressed : {false, true}) {
    const std::string file = encode(cloud, compressed, {}, 1);
    CHECK((encode(cloud, compressed, {}, 5) == file));
    CHECK((decode(file).records == cloud.records));
  }
}

TEST_CASE("a failed write is reported, and leaves nothing that passes for a LAS file") {
  const ScratchFolder folder;
  const las::Envelope envelope = las::Envelope::make(6, {1, 1, 1}, {});
  const auto write = [&](const char* name) {
    const FileSizeLimit limit(1'500'000);
    las::write(folder / name, envelope, {.count = 200'000}, {las::Storage::las}, on_threads(3));
  };
  check_refused([&] { write("out"); }, "cannot write");
  check_unreadable(read_file(folder / "out"), "not a LAS");
  check_refused([&] { write("no/such/folder"); }, "cannot create");
}

}  // namespace onepath::test
