// points.render, read back with libpng.
#include <doctest/doctest.h>
#include <png.h>

#include "runner.hpp"
#include "support/scratch_folder.hpp"

namespace onepath::test {
namespace {

using Pixel = std::array<std::uint8_t, 4>;
constexpr Pixel transparent{0, 0, 0, 0};
constexpr Pixel ramp_start{51, 13, 89, 255};
constexpr Pixel ramp_end{255, 235, 51, 255};

struct Picture {
  std::string error;
  std::uint32_t width = 0;
  std::vector<Pixel> pixels{};
};

// `steps` follow the reader.
Picture render(const Cloud& cloud, const std::string& steps, const Columns& columns = {}) {
  const ScratchFolder folder;
  write_cloud(folder / "in.las", cloud, envelope_for(cloud, 7), columns);
  Picture picture{
      run_steps(R"({"op": "points.read"},)" + steps, folder / "in.las", folder / "out").error};
  if (!picture.error.empty()) return picture;
  png_image image{.version = PNG_IMAGE_VERSION};
  REQUIRE(png_image_begin_read_from_file(&image, (folder / "out/in.png").c_str()));
  image.format = PNG_FORMAT_RGBA;
  picture.width = image.width;
  picture.pixels.resize(std::size_t{image.width} * image.height);
  REQUIRE(png_image_finish_read(&image, nullptr, picture.pixels.data(), 0, nullptr));
  return picture;
}

// South-west, north-east, and a lower point under the first.
const Cloud corners{"corners", {{0, 0, 5}, {100, 100, 9}, {1, 1, 4}}};

TEST_CASE("north is up, the highest point shows, and empty pixels are transparent") {
  const Picture picture =
      render(corners, R"({"op": "points.render", "color": "rgb", "size": 2})",
             {{"red", {65535, 0, 0}}, {"green", {0, 257 * 9, 0}}, {"blue", {0, 0, 65535}}});
  CHECK(picture.pixels ==
        std::vector<Pixel>{transparent, {0, 9, 0, 255}, {255, 0, 0, 255}, transparent});
}

TEST_CASE("8-bit colours in a LAS file are not drawn black") {
  const Picture picture = render(corners, R"({"op": "points.render", "color": "rgb", "size": 1})",
                                 {{"red", {1, 200, 3}}});
  CHECK(picture.pixels == std::vector<Pixel>{{200, 0, 0, 255}});
}

TEST_CASE("a column is found in any letter case, and an exact match wins") {
  const Columns columns{{"intensity", {0, 9, 0}}, {"Intensity", {9, 0, 0}}};
  const auto south_west = [&](const std::string& name) {
    return render(corners, R"({"op": "points.render", "size": 2, "color": ")" + name + "\"}",
                  columns)
        .pixels.at(2);
  };
  CHECK(south_west("intensity") == ramp_start);
  CHECK(south_west("INTENSITY") == ramp_start);
  CHECK(south_west("Intensity") == ramp_end);
}

TEST_CASE("a range fixes the ends of the ramp, in scaled values") {
  const Picture picture =
      render(corners, R"({"op": "points.render", "size": 2, "range": [0.08, 0.06]})");
  CHECK(picture.pixels == std::vector<Pixel>{transparent, ramp_start, ramp_end, transparent});
}

TEST_CASE("level ground is drawn in the colour of an upright normal, in the cloud's aspect") {
  Cloud ground{"ground"};
  for (int i = 0; i < 41 * 20; ++i) ground.points.push_back({i % 41, i / 41, 0});
  const Picture picture = render(
      ground,
      R"({"op": "points.features"}, {"op": "points.render", "color": "normals", "size": 8})");
  CHECK(picture.width == 8);
  CHECK(picture.pixels == std::vector<Pixel>(32, {128, 128, 255, 255}));
}

TEST_CASE("no point and one point give a picture of one pixel") {
  CHECK(render({"empty"}, R"({"op": "points.render"})").pixels == std::vector{transparent});
  CHECK(render({"one", {{1, 2, 3}}}, R"({"op": "points.render", "range": [0, 0.01]})").pixels ==
        std::vector{ramp_end});
}

TEST_CASE("a missing column is refused with what the cloud has, or how to get it") {
  CHECK(doctest::Contains("'height'; the cloud has x, y, z") ==
        render(corners, R"({"op": "points.render", "color": "height"})").error.c_str());
  CHECK(doctest::Contains("run points.features") ==
        render(corners, R"({"op": "points.render", "color": "normals"})").error.c_str());
}

}  // namespace
}  // namespace onepath::test
