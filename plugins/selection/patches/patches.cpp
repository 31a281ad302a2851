// points.patches
#include <onepath/sdk/point_columns.hpp>

#include "kernels/lane.hpp"
#include "npy/header.hpp"
#include "npz/writer.hpp"
#include "operators/cloud.hpp"
#include "patches/sampling.hpp"

namespace onepath::selection {
namespace {

using codec::NumberType;

constexpr NumberType float64{NumberType::real, 8};
constexpr NumberType int64{NumberType::signed_integer, 8};

NumberType number_type_of(onepath_dtype dtype) {
  if (is_floating(dtype)) return {NumberType::real, size_of(dtype)};
  return {is_signed_integer(dtype) ? NumberType::signed_integer : NumberType::unsigned_integer,
          size_of(dtype)};
}

class PatchFile {
 public:
  PatchFile(const Run& run, const Patches& patches)
      : run_(run),
        patches_(patches),
        coordinates_(run.input()),
        threads_([run](std::size_t count, const auto& body) { run.parallel_for(count, body); }),
        archive_(run.path(), false, threads_) {}

  // From the grid's steps, so that nothing is lost far from the origin.
  void add_xyz() {
    add("xyz", codec::float32, {patches_.size, 3}, [&](std::size_t patch, std::byte* to) {
      const GridPoint center = coordinates_.point(patches_.centers[patch]);
      for (const std::uint32_t row : rows_of(patch)) {
        for (int axis = 0; axis < 3; ++axis) {
          const double steps = static_cast<double>(coordinates_.raw[axis][row]) - center[axis];
          put(to, static_cast<float>(steps * coordinates_.grid[axis].scale));
        }
      }
    });
  }

  void add_centers() {
    add("center", float64, {3}, [&](std::size_t patch, std::byte* to) {
      for (int axis = 0; axis < 3; ++axis)
        put(to, coordinates_.value(axis, patches_.centers[patch]));
    });
  }

  void add_index() {
    const points::Ownership ownership(run_.input());
    const std::size_t count = points::count(run_.input());
    auto* ranks = run_.scratch<std::int64_t>(count);
    std::int64_t own = 0;
    for (std::size_t row = 0; row < count; ++row) ranks[row] = ownership.is_own(row) ? own++ : -1;
    add("index", int64, {patches_.size}, [&](std::size_t patch, std::byte* to) {
      for (const std::uint32_t row : rows_of(patch)) put(to, ranks[row]);
    });
  }

  void add_column(const Buffer& column) {
    std::vector<Lane> lanes;
    while (std::ssize(lanes) < lane_count(column)) lanes.emplace_back(column, std::ssize(lanes));
    const bool is_scaled = Axis::of(column) != Axis{};
    const NumberType type = is_scaled ? float64 : number_type_of(column.dtype());
    std::vector shape{patches_.size};
    if (column.shape().size() > 1) shape.push_back(lanes.size());
    add(column.name(), type, shape, [&](std::size_t patch, std::byte* to) {
      for (const std::uint32_t row : rows_of(patch)) {
        for (const Lane& lane : lanes) {
          if (is_scaled) {
            put(to, lane.value(row));
          } else {
            to = std::copy_n(&lane.at<std::byte>(row), type.size, to);
          }
        }
      }
    });
  }

  void close() { archive_.close(); }

 private:
  template <class T>
  static void put(std::byte*& to, T value) {
    codec::store(to, value);
    to += sizeof value;
  }

  std::span<const std::uint32_t> rows_of(std::size_t patch) const {
    return {patches_.rows + patch * patches_.size, patches_.size};
  }

  // `shape` is that of one patch's values, which fill(patch, to) stores.
  void add(const std::string& name, NumberType type, std::vector<std::size_t> shape,
           const std::function<void(std::size_t, std::byte*)>& fill) {
    std::size_t bytes_each = type.size;
    for (const std::size_t extent : shape) bytes_each *= extent;
    const std::size_t count = patches_.centers.size();
    const std::size_t in_piece = std::max<std::size_t>((1 << 18) / bytes_each, 1);
    const auto make_piece = [&](std::size_t piece) {
      const std::size_t first = piece * in_piece;
      const std::size_t patches = std::min(in_piece, count - first);
      codec::Bytes bytes(patches * bytes_each);
      for (std::size_t i = 0; i < patches; ++i) fill(first + i, &bytes[i * bytes_each]);
      return bytes;
    };
    shape.insert(shape.begin(), count);
    archive_.add(name, [&](const codec::Sink& sink) {
      sink(codec::bytes_of(codec::npy::make_header(codec::npy::description_of(type), shape)));
      codec::write_in_order(blocks_of(count, in_piece), threads_, make_piece, sink);
    });
  }

  Run run_;
  const Patches& patches_;
  Coordinates coordinates_;
  codec::ParallelFor threads_;
  codec::npz::Writer archive_;
};

struct WritePatches {
  static Declaration declare() {
    return {
        .name = "points.patches",
        .doc = "Write random patches with equally many points, as NumPy arrays.",
        .role = Role::writer,
        .inputs = {{"points", points::kind}},
        .params = {{.name = "count",
                    .type = Type::integer,
                    .doc = "The number of patches.",
                    .default_json = "64",
                    .minimum = 1,
                    .maximum = 1 << 24},
                   {.name = "size",
                    .type = Type::integer,
                    .doc = "The points in each.",
                    .default_json = "1024",
                    .minimum = 1,
                    .maximum = 1 << 24},
                   {.name = "length",
                    .type = Type::number,
                    .doc =
                        "Sample a square of this side around each centre, not its nearest points.",
                    .minimum = 0,
                    .above_minimum = true},
                   names_param("columns", "Columns to add, each as an array of its name."),
                   points::allow_degrees_param()},
        .extensions = {"npz"},
        .default_path = "{stem}.npz"};
  }

  static void plan(const Plan& plan) {
    const Value cloud = plan.input();
    const std::size_t count = points::count(cloud);
    if (count >= UINT32_MAX) throw Error("a cloud is limited to 4.29 billion points");
    points::refuse_degrees(cloud, plan.param<bool>("allow_degrees"));
    Coordinates::plan(cloud);
    points::Ownership::plan(cloud);
    for (const std::string& name : columns_of(plan, "columns")) {
      if (name == "xyz" || name == "center" || name == "index")
        throw Error("the file has its own array '" + name +
                    "'; rename the column with points.select");
      cloud.read(name);
    }
    plan.reserve_scratch(patches_scratch_bytes(plan) + count * sizeof(std::int64_t));
    const double drawn = plan.param<double>("count") * plan.param<double>("size");
    plan.estimate("cpu", static_cast<double>(count) * 60e-9 + drawn * 300e-9);
  }

  static void run(const Run& run) {
    const Patches patches = draw_patches(run);
    if (patches.centers.empty()) run.warn("the cloud has no points, so the file has no patches");
    PatchFile file(run, patches);
    file.add_xyz();
    file.add_centers();
    file.add_index();
    for (const std::string& name : columns_of(run, "columns")) file.add_column(run.input()[name]);
    file.close();
    run.set_result("patches", patches.centers.size());
    run.set_result("padded", patches.padded);
  }
};

ONEPATH_OPERATOR(WritePatches);

}  // namespace
}  // namespace onepath::selection
