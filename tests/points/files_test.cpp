// What points.read, points.write and points.sample do with whole files.
#include <cstring>
#include <set>

#include "las/reader.hpp"
#include "runner.hpp"
#include "support/gpu.hpp"
#include "support/scratch_folder.hpp"

namespace onepath::test {
namespace {

const std::string read = R"({"op": "points.read"},)";
const std::string write = R"({"op": "points.write"})";

std::vector<double> counting(std::size_t size, double first) {
  std::vector<double> values(size);
  for (std::size_t i = 0; i < size; ++i) values[i] = first + static_cast<double>(i % 50'000);
  return values;
}

void check_chain(const std::string& backend) {
  const ScratchFolder folder;
  const Cloud cloud = ordinary(5000);
  write_cloud(folder / "in.laz", cloud, envelope_for(cloud));
  const core::JobRecord record =
      run_steps(read + R"({"op": "points.features", "k": 8, "features": ["normal_z", "planarity"]},
                {"op": "points.features", "radius": 0.9, "features": "planarity"},)" +
                    write,
                folder / "in.laz", folder / "out.laz", {backend});
  REQUIRE(record.error == "");
  CHECK(record.uploads.batches == 1);
  CHECK(record.uploads.bytes == 5000 * 12);
  CHECK(record.downloads.batches == 1);
  CHECK(record.downloads.bytes == 5000 * 8);  // the first planarity was replaced
  const Columns got = read_columns(folder / "out.laz");
  CHECK(got.at("normal_z") == features_of(cloud, by_k(8)).columns.at("normal_z"));
  CHECK(got.at("planarity") == features_of(cloud, by_radius(0.9)).columns.at("planarity"));
}

TEST_CASE(
    "a chain of point operators uploads the coordinates once, and downloads its columns once") {
  check_chain("sim");
}
GPU_TEST_CASE("on the GPU, a chain of point operators makes one upload and one download") {
  check_chain("cuda");
}

TEST_CASE("features are added, a column of the same name is replaced, and all else is kept") {
  const ScratchFolder folder;
  const Cloud cloud = ordinary(120'000);  // three chunks
  const std::size_t size = cloud.points.size();
  write_cloud(folder / "in.laz", cloud, envelope_for(cloud, 8),
              {{"nir", counting(size, 1)},
               {"curvature", counting(size, 2)},
               {"Curvature", counting(size, 3)}});
  const std::string steps = read + R"({"op": "points.features"},)" + write;
  REQUIRE(run_steps(steps, folder / "in.laz", folder / "out.laz").error == "");

  Columns want = read_columns(folder / "in.laz");
  const Columns features = features_of(cloud, by_k(20)).columns;
  for (const char* name : {"normal_x", "normal_y", "normal_z", "eigenvalue_1", "eigenvalue_2",
                           "eigenvalue_3", "curvature", "linearity", "planarity", "sphericity"}) {
    want[name] = features.at(name);
  }
  CHECK(read_columns(folder / "out.laz") == want);
}

TEST_CASE("the output's extension picks LAS or LAZ, and a round trip gives the same bytes") {
  const ScratchFolder folder;
  const Cloud cloud = ordinary(300);
  write_cloud(folder / "a.las", cloud, envelope_for(cloud));
  REQUIRE(run_steps(read + write, folder / "a.las", folder / "b.LAZ").error == "");
  REQUIRE(run_steps(read + write, folder / "b.LAZ", folder / "c.las").error == "");
  CHECK(las::Reader(folder / "b.LAZ").envelope().compressed);
  CHECK(read_file(folder / "c.las") == read_file(folder / "a.las"));
}

TEST_CASE("a CRS in degrees is refused with the remedy, which works") {
  const ScratchFolder folder;
  const Cloud cloud = ordinary(30);
  const std::string wkt = R"(GEOGCS["WGS 84",DATUM["WGS_1984"],UNIT["degree",0.0174532925199433]])";
  las::Bytes payload(wkt.size() + 1);
  std::memcpy(payload.data(), wkt.c_str(), payload.size());
  las::Envelope envelope = envelope_for(cloud);
  envelope.evlrs.push_back(las::Vlr::make("LASF_Projection", 2112, "", payload));
  write_cloud(folder / "in.las", cloud, envelope);

  const auto run = [&](const std::string& step) {
    return run_steps(read + step + write, folder / "in.las", folder / "out.las");
  };
  CHECK(doctest::Contains(R"(on points.read, or set "allow_degrees": true)") ==
        run(R"({"op": "points.features"},)").error.c_str());
  CHECK_FALSE(std::filesystem::exists(folder / "out.las"));
  REQUIRE(run(R"({"op": "points.features", "allow_degrees": true},)").error == "");
  CHECK(las::Reader(folder / "out.las").load_envelope().crs().name == "WGS 84");
}

TEST_CASE("a truncated file fails with the cause, and leaves no output") {
  const ScratchFolder folder;
  const Cloud cloud = ordinary(300);
  for (const char* name : {"cut.las", "cut.laz"}) {
    write_cloud(folder / name, cloud, envelope_for(cloud));
    std::filesystem::resize_file(folder / name, std::filesystem::file_size(folder / name) - 100);
    CHECK(doctest::Contains("truncated") ==
          run_steps(read + write, folder / name, folder / "out").error.c_str());
    CHECK_FALSE(std::filesystem::exists(folder / "out"));
  }
}

TEST_CASE("a sample depends on its seed alone, and has ground, trees and houses") {
  const ScratchFolder folder;
  const auto sample = [&](int seed, int threads) {
    const std::string steps =
        R"({"op": "points.sample", "size": 200000, "seed": )" + std::to_string(seed) + "}," + write;
    REQUIRE(
        run_steps(steps, {}, folder / "sample.las", {.backend = "cpu", .threads = threads}).error ==
        "");
    return read_columns(folder / "sample.las");
  };
  const Columns first = sample(0, 1);
  CHECK(first == sample(0, 3));
  CHECK(first.at("z") != sample(1, 1).at("z"));
  const std::vector<double>& classes = first.at("classification");
  CHECK(classes.size() == 200'000);
  CHECK(std::set(classes.begin(), classes.end()) == std::set<double>{2, 5, 6});
}

}  // namespace
}  // namespace onepath::test
