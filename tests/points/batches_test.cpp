// Point features in chunks, with a shared index, and for many clouds at once.
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <onepath/sdk/datum.hpp>

#include "batch/jobs.hpp"
#include "runner.hpp"
#include "support/gpu.hpp"
#include "support/scratch_folder.hpp"
#include "support/skipping.hpp"
#include "support/traffic_jam.hpp"

namespace onepath::test {
namespace {

void check_chunks(const std::string& backend, const Cloud& cloud, const std::string& neighborhood) {
  INFO(cloud.name, ", ", neighborhood);
  const Features cut = features_of(
      cloud, neighborhood, {.backend = backend, .devices = {0, 0}, .device_memory = 2 << 20});
  CHECK((cut.record.chunks > 2 || cloud.points.size() < 20'000));
  CHECK((cut.columns == features_of(cloud, neighborhood, {backend}).columns));
}

// Among them are clouds whose neighbours lie far outside any chunk, and clouds full of ties.
void check_all_in_chunks(const std::string& backend) {
  for (const Cloud& cloud : all_clouds(20'000)) {
    for (const int k : {3, 20, 70}) check_chunks(backend, cloud, by_k(k));
  }
  check_chunks(backend, ordinary(20'000), by_k(256));
  check_chunks(backend, ordinary(20'000), by_radius(0.9));
}

void check_shared_index(const std::string& backend) {
  const ScratchFolder folder;
  const Cloud cloud = ordinary(5000);
  write_cloud(folder / "in.las", cloud, envelope_for(cloud));
  const core::JobRecord record = run_steps(
      R"({"op": "points.read", "id": "tile"}, {"op": "points.features", "radius": 1},
         {"op": "points.features", "k": 30, "inputs": "tile"}, {"op": "points.write"})",
      folder / "in.las", folder / "out.las", {backend});
  CHECK(from_datum<std::string>(record.steps[1].result.find("index")) == "built");
  CHECK(from_datum<std::string>(record.steps[2].result.find("index")) == "reused");
  CHECK((read_columns(folder / "out.las").at("planarity") ==
         features_of(cloud, by_k(30)).columns.at("planarity")));
}

// The most clouds that shared a launch.
int check_together(const std::string& backend, const std::vector<Cloud>& clouds, int k) {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder / "in");
  const auto name = [](std::size_t i) { return fmt::format("{:02}.las", i); };
  for (std::size_t i = 0; i < clouds.size(); ++i)
    write_cloud(folder / "in" / name(i), clouds[i], envelope_for(clouds[i]));
  const core::Registry registry;
  const auto pipeline =
      core::Pipeline::parse(core::Json::parse(fmt::format(R"({{"steps": [{{"op": "points.read"}},
      {{"op": "points.features", "k": {}}}, {{"op": "points.features", "k": 5, "features": "neighbor_distance"}},
      {{"op": "points.write"}}]}})",
                                                          k)),
                            registry);
  const auto jobs_into = [&](const char* out) {
    return core::make_jobs(registry, pipeline, {{folder / "in"}, folder / out});
  };

  core::Runtime host(registry, {"cpu"});
  core::Observer silent;
  core::Batch{host, pipeline, jobs_into("apart")}.run(silent);
  core::Runtime runtime(registry, {backend, {0}});
  core::Batch batch{runtime, pipeline, jobs_into("together")};
  run_after_jam(batch, runtime.fleet(registry.backend_named(backend)));

  CHECK(batch.timeline.tracker().statistics().uploads.batches < clouds.size());
  int most = 0;
  for (std::size_t i = 0; i < clouds.size(); ++i) {
    INFO(clouds[i].name, " of ", clouds[i].points.size(), ", k = ", k, ": ",
         batch.records[i].error);
    CHECK((read_file(folder / "together" / name(i)) == read_file(folder / "apart" / name(i))));
    most = std::max(
        most,
        from_datum<int>(batch.records[i].steps[1].result.find("clouds_in_launch")).value_or(1));
  }
  return most;
}

std::vector<Cloud> small_clouds() {
  std::vector<Cloud> clouds = all_clouds(1500);
  for (const int size : {0, 1, 2, 20, 32, 33, 1024, 1025, 9000, 33'000})
    clouds.push_back(ordinary(size));
  return clouds;
}

TEST_CASE("every cloud gives the same features in chunks" * doctest::skip(is_quick())) {
  check_all_in_chunks("sim");
}
GPU_TEST_CASE("every cloud gives the same features in chunks on cuda") {
  check_all_in_chunks("cuda");
}

TEST_CASE("a radius that holds more than a device does cannot be cut") {
  CHECK_THROWS_WITH(
      features_of(ordinary(20'000), by_radius(100), {.backend = "sim", .device_memory = 1 << 20}),
      doctest::Contains("no chunk that fits"));
}

TEST_CASE("steps on one cloud share one index") {
  check_shared_index("cpu");
  check_shared_index("sim");
}
GPU_TEST_CASE("steps on one cloud share one index on cuda") { check_shared_index("cuda"); }

TEST_CASE("small clouds that go through a device together keep their features") {
  check_together("sim", small_clouds(), 20);
}

GPU_TEST_CASE("the resident kernel gives the CPU's features, for many clouds in one launch") {
  for (const int k : {3, 20, 21, 32}) CHECK(check_together("cuda", small_clouds(), k) > 1);
  check_together("cuda", small_clouds(), 33);  // too many for it, but in the smallest clouds
}

}  // namespace
}  // namespace onepath::test
