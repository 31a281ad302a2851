// A reader and a writer that take the codec and the disk out of a benchmark.
#include <bit>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <onepath/sdk.hpp>
#include <onepath/sdk/points.hpp>

namespace onepath::bench {
namespace {

// Links to one file share its contents, which stay in ordinary memory.
const std::vector<std::int32_t>& contents_of(const std::filesystem::path& path) {
  static std::mutex mutex;
  static std::map<std::filesystem::path, std::vector<std::int32_t>> files;
  const std::filesystem::path real = std::filesystem::canonical(path);
  const std::lock_guard lock(mutex);
  if (const auto found = files.find(real); found != files.end()) return found->second;
  std::vector<std::int32_t> items(std::filesystem::file_size(real) / sizeof(std::int32_t));
  std::ifstream file(real, std::ios::binary);
  file.read(reinterpret_cast<char*>(items.data()),
            static_cast<std::streamsize>(std::span(items).size_bytes()));
  if (!file) throw Error("cannot read the file");
  return files[real] = std::move(items);
}

struct Read {
  static constexpr const char* axes[] = {"x", "y", "z"};

  static Declaration declare() {
    return {.name = "memory.read",
            .doc = "Copy a cloud from memory. Its file has all x, all y and all z, as int32.",
            .role = Role::reader,
            .outputs = {{"points", points::kind}},
            .extensions = {"int32"}};
  }

  static void plan(const Plan& plan) {
    const std::int64_t rows = std::ssize(contents_of(plan.path())) / 3;
    for (const char* axis : axes) plan.output().add(axis, ONEPATH_INT32, {rows});
    plan.count_items(rows);
  }

  static void run(const Run& run) {
    constexpr std::size_t block = 1 << 18;
    const std::size_t rows = points::count(run.output());
    const std::int32_t* from = contents_of(run.path()).data();
    for (const char* axis : axes) {
      auto* to = run.output()[axis].as<std::int32_t>();
      run.parallel_for(blocks_of(rows, block), [&](std::size_t number) {
        const std::size_t first = number * block;
        std::memcpy(to + first, from + first, std::min(block, rows - first) * sizeof *to);
      });
      from += rows;
    }
  }
};

struct Check {
  static Declaration declare() {
    return {.name = "memory.check",
            .doc = "Have the float32 columns in host memory, and give a checksum of a sample.",
            .role = Role::writer,
            .inputs = {{"points", points::kind}},
            .extensions = {"empty"}};
  }

  static std::vector<std::string> columns_of(const Value& cloud) {
    std::vector<std::string> names = cloud.buffer_names();
    std::erase_if(names,
                  [&](const std::string& name) { return cloud[name].dtype() != ONEPATH_FLOAT32; });
    return names;
  }

  static void plan(const Plan& plan) {
    for (const std::string& name : columns_of(plan.input())) plan.input().read(name);
  }

  static void run(const Run& run) {
    std::uint32_t checksum = 0;
    for (const std::string& name : columns_of(run.input())) {
      const Buffer column = run.input()[name];
      const auto* values = column.as<const float>();
      const std::size_t step = column.size() / 1000 + 1;
      for (std::size_t row = 0; row < column.size(); row += step) {
        checksum = checksum * 31 + std::bit_cast<std::uint32_t>(values[row]);
      }
    }
    run.set_result("checksum", checksum);
  }
};

ONEPATH_OPERATOR(Read);
ONEPATH_OPERATOR(Check);

}  // namespace
}  // namespace onepath::bench
