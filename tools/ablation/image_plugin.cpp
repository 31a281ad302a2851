// A reader and a writer of images that take the codec and the disk out of a benchmark.
#include <cstring>
#include <numeric>
#include <onepath/sdk/image.hpp>
#include <onepath/sdk/registration.hpp>
#include <random>

namespace onepath::bench {
namespace {

constexpr std::int64_t side = 256;
constexpr std::size_t image_bytes = side * side * 3;

struct ReadImage {
  static Declaration declare() {
    return {.name = "memory.read_image",
            .doc = "Copy 256 x 256 RGB pixels of noise from memory. The file is never opened.",
            .role = Role::reader,
            .outputs = {{"image", image::kind}},
            .extensions = {"rgb"}};
  }

  static void plan(const Plan& plan) {
    image::Layout{ONEPATH_UINT8, side, side, 3}.add_to(plan.output());
    plan.count_items(side * side);
  }

  // Each name has other pixels, so that a result that goes to the wrong job shows.
  static void run(const Run& run) {
    static const std::vector<std::uint8_t> noise = [] {
      std::vector<std::uint8_t> bytes(2 * image_bytes);
      std::ranges::generate(bytes, std::mt19937());
      return bytes;
    }();
    const std::size_t start = std::filesystem::hash_value(run.path().filename()) % image_bytes;
    std::memcpy(run.output()[image::pixels_buffer].data(), &noise[start], image_bytes);
  }
};

struct CheckImage {
  static Declaration declare() {
    return {.name = "memory.check_image",
            .doc = "Have the pixels in host memory, and give a checksum of a sample.",
            .role = Role::writer,
            .inputs = {{"image", image::kind}}};
  }

  static void plan(const Plan& plan) { plan.input().read(image::pixels_buffer); }

  static void run(const Run& run) {
    const Buffer pixels = run.input()[image::pixels_buffer];
    const auto* bytes = static_cast<const std::uint8_t*>(pixels.data());
    const std::size_t size = pixels.size() * size_of(pixels.dtype());
    std::uint32_t checksum = 0;
    for (std::size_t at = 0; at < size; at += size / 100 + 1) checksum = checksum * 31 + bytes[at];
    run.set_result("checksum", checksum);
  }
};

ONEPATH_OPERATOR(ReadImage);
ONEPATH_OPERATOR(CheckImage);

}  // namespace
}  // namespace onepath::bench
