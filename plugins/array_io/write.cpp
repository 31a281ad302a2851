// array.write
#include <onepath/sdk/array.hpp>
#include <onepath/sdk/registration.hpp>

#include "array_io/csv_marks.hpp"
#include "array_io/payload.hpp"

namespace onepath::array {
namespace {

constexpr double npy_nanoseconds = 0.4;

struct WriteFormat {
  void (*check)(const Call& call, const Payload& payload);  // null if it holds anything
  void (*write)(const Run& run, const Payload& payload);
  double nanoseconds_a_byte;  // on one thread
};

WriteFormat format_to_write(const Call& call) {
  if (call.extension() == "npy") return {check_npy, write_npy, npy_nanoseconds};
  if (call.extension() == "npz")
    return {nullptr, write_npz, call.param<bool>("compress") ? 4. : 1.};
  if (call.extension() == "mtx") return {check_mtx, write_mtx, 20};
  return {check_csv, write_csv, 20};
}

std::vector<Param> write_parameters() {
  return {{.name = "key",
           .type = Type::string,
           .doc = "The array's name in an .npz, which is arr_0 by default. Of a bundle, the one "
                  "array to write."},
          {.name = "compress",
           .type = Type::boolean,
           .doc = "Deflate the arrays of an .npz.",
           .default_json = "false"},
          delimiter_param("By default, as the extension says."),
          decimal_param("By default, a point."),
          {.name = "header",
           .type = Type::boolean,
           .doc = "CSV: write a line of names. By default, if the columns have names."},
          {.name = "columns",
           .type = Type::string,
           .doc = "CSV: the names for the header, one for each column.",
           .list = true}};
}

struct Write {
  static Declaration declare() {
    return {.name = "array.write",
            .doc = "Write a .npy, .npz, Matrix Market or CSV file, as the extension says.",
            .role = Role::writer,
            .inputs = {{.name = "arrays", .kind = kind, .repeated = true}},
            .params = write_parameters(),
            .extensions = {"npy", "npz", "mtx", "csv", "tsv", "txt"},
            .default_path = "{stem}.npy"};
  }

  static void check(const Call& call) { delimiter_of(call); }

  static void plan(const Plan& plan) {
    const Payload payload = payload_of(plan, true);
    const WriteFormat format = format_to_write(plan);
    if (format.check != nullptr) format.check(plan, payload);
    const double gigabytes = static_cast<double>(payload.bytes()) * 1e-9;
    plan.estimate("cpu", gigabytes * format.nanoseconds_a_byte);
    if (payload.arrays.size() == 1 && payload.columns.empty()) {
      plan.estimate_format("npy", gigabytes * npy_nanoseconds);
    }
  }

  static void run(const Run& run) { format_to_write(run).write(run, payload_of(run, false)); }
};

ONEPATH_OPERATOR(Write);

}  // namespace
}  // namespace onepath::array
