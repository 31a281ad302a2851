// Reads and writes tables as text: on each line a column's name, then its exact values.
#include <array>
#include <charconv>
#include <fstream>
#include <iterator>
#include <sstream>

#include "table.hpp"

namespace onepath::test {
namespace {

// Calls use(name, items) for each column.
template <class Use>
void each_column(const std::filesystem::path& path, Use use) {
  std::ifstream file(path);
  if (!file) throw Error("cannot open the table");
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::string name;
    words >> name;
    use(name, std::vector<std::string>(std::istream_iterator<std::string>(words), {}));
  }
}

double parse_item(const std::string& word) {
  double item = 0;
  const auto parsed = std::from_chars(word.data(), word.data() + word.size(), item);
  if (parsed.ec != std::errc()) throw Error("'" + word + "' is not a number");
  return item;
}

struct Read {
  static Declaration declare() {
    return {.name = "table.read",
            .doc = "Read a table, and say which columns were loaded.",
            .role = Role::reader,
            .outputs = {{"table", "table"}},
            .extensions = {"tab"}};
  }

  static void plan(const Plan& plan) {
    each_column(plan.path(), [&](const std::string& name, const std::vector<std::string>& items) {
      plan.output().add(name, ONEPATH_FLOAT64, {std::ssize(items)});
      plan.count_items(items.size());
    });
  }

  static void run(const Run& run) {
    std::vector<std::string> loaded;
    each_column(run.path(), [&](const std::string& name, const std::vector<std::string>& items) {
      const Buffer column = run.output()[name];
      if (column.data() == nullptr) return;
      std::transform(items.begin(), items.end(), column.as<double>(), parse_item);
      loaded.push_back(name);
    });
    run.output().set_attribute("was_read", true);
    run.set_result("loaded", loaded);
  }
};

struct Write {
  static Declaration declare() {
    return {.name = "table.write",
            .doc = "Write the columns of a value of any kind.",
            .role = Role::writer,
            .inputs = {{"value"}},
            .params =
                {{.name = "columns", .type = Type::string, .doc = "By default, all.", .list = true},
                 {"fail", Type::boolean, "Fail after writing.", "false"}},
            .extensions = {"tab"}};
  }

  static std::vector<std::string> columns(const Call& call) {
    return call.optional_param<std::vector<std::string>>("columns").value_or(
        call.input().buffer_names());
  }

  static void plan(const Plan& plan) {
    for (const std::string& name : columns(plan)) {
      if (plan.input().read(name).shape().size() != 1) throw Error("'" + name + "' is no column");
    }
  }

  static void run(const Run& run) {
    std::ofstream file(run.path());
    for (const std::string& name : columns(run)) {
      const Buffer column = run.input()[name];
      file << name;
      for (std::int64_t row = 0; row < column.shape()[0]; ++row) {
        const void* at = static_cast<const std::byte*>(column.data()) + row * column.strides()[0];
        const double item = with_real_type(column.dtype(), [at]<class T>(T) {
          return static_cast<double>(*static_cast<const T*>(at));
        });
        std::array<char, 32> word{' '};
        file.write(word.data(), std::to_chars(&word[1], &word.back(), item).ptr - word.data());
      }
      file << '\n';
    }
    if (!file.flush() || run.param<bool>("fail")) throw Error("the disk is full");
  }
};

ONEPATH_OPERATOR(Read);
ONEPATH_OPERATOR(Write);

}  // namespace
}  // namespace onepath::test
