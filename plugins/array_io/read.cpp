// array.read
#include <onepath/sdk/array.hpp>
#include <onepath/sdk/registration.hpp>

#include "array_io/csv_marks.hpp"
#include "array_io/source.hpp"
#include "files/fail.hpp"
#include "mtx/header.hpp"
#include "npy/header.hpp"
#include "npz/reader.hpp"

namespace onepath::array {
namespace {

struct ReadFormat {
  const char* name;
  std::string_view extension;
  bool (*recognizes)(codec::ByteView head);
  std::unique_ptr<Source> (*open)(const Call& call, const codec::InputFile& file);
};

constexpr ReadFormat marked_formats[] = {
    {"NPY", "npy", codec::npy::recognizes, open_npy},
    {"NPZ", "npz", codec::npz::recognizes, open_npz},
    {"Matrix Market", "mtx", codec::mtx::recognizes, open_mtx}};
constexpr ReadFormat csv_format{"CSV", "csv", nullptr, open_csv};

// The content decides before the extension does.
const ReadFormat& format_of(const Call& call, const codec::InputFile& file) {
  if (file.size() == 0) codec::fail("the file is empty");
  const codec::Bytes head = file.read(0, std::min<std::uint64_t>(file.size(), 64));
  for (const ReadFormat& format : marked_formats) {
    if (format.recognizes(head)) return format;
  }
  for (const ReadFormat& format : marked_formats) {
    if (format.extension == call.extension()) return format;
  }
  return csv_format;
}

// To ignore these would give other data than were asked for.
void refuse_foreign_choices(const Call& call, const ReadFormat& format) {
  const auto is_given = [&](const char* name) { return host->param(call.handle(), name); };
  if (is_given("key") && format.open != open_npy && format.open != open_npz) {
    codec::fail("'key' is for .npz files and records, and this is {}", format.name);
  }
  for (const char* name : {"skip_rows", "max_rows", "columns", "column_indices"}) {
    if (is_given(name) && format.open != open_csv) {
      codec::fail("'{}' is for CSV, and this is {}; use 'key' or array.slice", name, format.name);
    }
  }
}

std::vector<Param> read_parameters() {
  return {{.name = "key",
           .type = Type::string,
           .doc = "The arrays of an .npz, or the fields of records, to read. By default, all.",
           .list = true},
          numeric::dtype_param("Convert the numbers to this type. By default, the file's."),
          {.name = "dense",
           .type = Type::boolean,
           .doc = "Read a sparse matrix as a dense one.",
           .default_json = "false"},
          delimiter_param("By default, it is detected."),
          decimal_param("By default, it is detected."),
          {.name = "header",
           .type = Type::boolean,
           .doc = "CSV: whether a line of names precedes the numbers. By default, it is detected."},
          {.name = "skip_rows",
           .type = Type::integer,
           .doc = "CSV: pass over this many lines at the top.",
           .minimum = 0},
          {.name = "max_rows",
           .type = Type::integer,
           .doc = "CSV: stop after this many rows of numbers.",
           .minimum = 1},
          {.name = "columns",
           .type = Type::string,
           .doc = "CSV: the columns to read, by their names in the header.",
           .list = true},
          {.name = "column_indices",
           .type = Type::integer,
           .doc = "CSV: the columns to read, counted from 0.",
           .list = true,
           .minimum = 0,
           .excludes = "columns"}};
}

struct Read {
  static Declaration declare() {
    return {.name = "array.read",
            .doc = "Read a .npy, .npz, Matrix Market or CSV file, dense or sparse.",
            .role = Role::reader,
            .outputs = {{"array", kind}},
            .params = read_parameters(),
            .extensions = {"npy", "npz", "mtx", "csv", "tsv", "txt"}};
  }

  // Many formats are ZIP archives, so an .npz goes by its extension.
  static bool recognizes(std::span<const std::byte> head) {
    return codec::npy::recognizes(head) || codec::mtx::recognizes(head);
  }

  static void check(const Call& call) {
    delimiter_of(call);
    const auto keys = call.optional_param<std::vector<std::string>>("key");
    const auto names = call.optional_param<std::vector<std::string>>("columns");
    const auto indices = call.optional_param<std::vector<std::size_t>>("column_indices");
    if ((keys && keys->empty()) || (names && names->empty()) || (indices && indices->empty())) {
      codec::fail("an empty list chooses nothing; leave it out to read everything");
    }
    if (names && call.optional_param<bool>("header") == false) {
      codec::fail("without a header, the columns have no names; use 'column_indices'");
    }
  }

  static void plan(const Plan& plan) {
    const codec::InputFile file(plan.path());
    const ReadFormat& format = format_of(plan, file);
    refuse_foreign_choices(plan, format);
    plan.output().set_attribute("format", std::string(format.name));
    format.open(plan, file)->plan(plan);
  }

  static void run(const Run& run) {
    const codec::InputFile file(run.path());
    format_of(run, file).open(run, file)->load(run);
  }
};

ONEPATH_OPERATOR(Read);

}  // namespace
}  // namespace onepath::array
