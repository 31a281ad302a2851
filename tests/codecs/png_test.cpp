// The PNG encoder, held against libpng's decoder.
#include <doctest/doctest.h>
#include <png.h>

#include <random>
#include <stdexcept>
#include <utility>

#include "png/encoder.hpp"

namespace onepath::test {

TEST_CASE("libpng reads back the pixels, for each number of channels") {
  constexpr png_uint_32 formats[] = {PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB,
                                     PNG_FORMAT_RGBA};
  constexpr std::pair<std::uint32_t, std::uint32_t> sizes[] = {
      {1, 1}, {32768, 1}, {1, 9}, {131, 67}};
  std::mt19937 random(1);
  for (int channels = 1; channels <= 4; ++channels) {
    for (const auto& [width, height] : sizes) {
      std::vector<std::uint8_t> pixels(std::size_t{width} * height * channels);
      for (std::uint8_t& sample : pixels) sample = static_cast<std::uint8_t>(random());
      const std::vector<std::byte> file = png::encode(pixels, width, height, channels);

      png_image image{.version = PNG_IMAGE_VERSION};
      REQUIRE(png_image_begin_read_from_memory(&image, file.data(), file.size()) != 0);
      REQUIRE(image.format == formats[channels - 1]);
      REQUIRE((image.width == width && image.height == height));
      std::vector<std::uint8_t> decoded(pixels.size());
      REQUIRE(png_image_finish_read(&image, nullptr, decoded.data(), 0, nullptr) != 0);
      CHECK(decoded == pixels);
    }
  }
}

TEST_CASE("sizes that describe no image, or not these pixels, are refused") {
  const std::vector<std::uint8_t> pixels(10);
  CHECK_THROWS_AS(png::encode(pixels, 3, 3, 1), std::invalid_argument);
  CHECK_THROWS_AS(png::encode(pixels, 2, 1, 5), std::invalid_argument);
  CHECK_THROWS_AS(png::encode({}, 0, 1, 1), std::invalid_argument);
}

}  // namespace onepath::test
