// kitti.read: a Velodyne scan as the KITTI data set stores it, with no header. Each point is four
// little-endian float32: x, y, z and the reflectance.
#include <bit>
#include <fstream>
#include <onepath/sdk.hpp>
#include <onepath/sdk/point_grid.hpp>

namespace {

using namespace onepath;

static_assert(std::endian::native == std::endian::little);

struct Record {
  float xyz[3];
  float reflectance;
};

struct Read {
  static Declaration declare() {
    return {.name = "kitti.read",
            .doc = "Read a Velodyne scan in KITTI's format.",
            .role = Role::reader,
            .outputs = {{"points", points::kind}},
            .extensions = {"bin"}};
  }

  // A reader's plan looks at no more than the header. Here that is the file's size.
  static void plan(const Plan& plan) {
    std::error_code failure;
    const std::uintmax_t bytes = std::filesystem::file_size(plan.path(), failure);
    if (failure) throw Error(failure.message());
    if (bytes % sizeof(Record) != 0) throw Error("the file ends within a point");
    const std::size_t count = bytes / sizeof(Record);
    points::plan_grid(plan, count);
    plan.output().add("reflectance", ONEPATH_FLOAT32, {static_cast<std::int64_t>(count)});
    plan.reserve_scratch(bytes);
    plan.count_items(count);
  }

  static void run(const Run& call) {
    const std::size_t count = points::count(call.output());
    auto* records = call.scratch<Record>(count);
    std::ifstream file(call.path(), std::ios::binary);
    file.read(reinterpret_cast<char*>(records),
              static_cast<std::streamsize>(count * sizeof(Record)));
    if (!file) throw Error("the file cannot be read to its end");

    const auto axis = [records](int which) {
      return points::ScaledColumn(records->xyz + which, ONEPATH_FLOAT32, sizeof(Record));
    };
    points::put_on_grid(call, {axis(0), axis(1), axis(2)}, count);
    // A column that no step needs has no memory.
    if (auto* reflectance = static_cast<float*>(call.output()["reflectance"].data())) {
      for_each(call, count, [=](std::size_t i) { reflectance[i] = records[i].reflectance; });
    }
  }
};

ONEPATH_OPERATOR(Read);

}  // namespace
