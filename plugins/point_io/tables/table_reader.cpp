#include "point_io/tables/table_reader.hpp"

#include <fmt/format.h>

#include <onepath/sdk/point_grid.hpp>

#include "files/fail.hpp"
#include "npy/header.hpp"
#include "ply/header.hpp"
#include "point_io/tables/stored_axes.hpp"
#include "point_io/tables/table_source.hpp"

namespace onepath::points {
namespace {

constexpr const char* source_attachment = "@table.source";  // from the plan to the kernel

std::unique_ptr<TableSource> open_table(const Call& call, const codec::InputFile& file) {
  if (file.size() == 0) codec::fail("the file is empty");
  const codec::Bytes head = file.read(0, std::min<std::uint64_t>(file.size(), 64));
  if (codec::ply::recognizes(head)) return open_ply(file);
  if (codec::npy::recognizes(head)) return open_npy(call, file);
  if (call.extension() == "ply") codec::fail("not a PLY file: its first line is not 'ply'");
  if (call.extension() == "npy") codec::fail("not a .npy file");
  return open_text(call, file);
}

// The file's own coordinates have buffers beside x, y and z.
std::string buffer_for(const SourceColumn& column) {
  const std::optional<std::size_t> axis = axis_named(column.name);
  return axis ? exact_buffers[*axis] : column.name;
}

void add_column(const Output& cloud, const SourceColumn& column, std::size_t rows) {
  Shape shape{static_cast<std::int64_t>(rows)};
  if (column.width > 1) shape.push_back(static_cast<std::int64_t>(column.width));
  cloud.add(buffer_for(column), column.dtype, shape);
  cloud.set_attribute(buffer_for(column), table_column_attribute, column.name);
}

struct LoadedColumn {
  SourceColumn column;
  std::byte* data;
};

// Moves those rows out of the column, and closes the gaps.
UnplacedPoints::Column take_out(const LoadedColumn& loaded, std::size_t rows,
                                const std::vector<std::uint32_t>& taken) {
  const SourceColumn& column = loaded.column;
  const std::size_t size = size_of(column.dtype) * column.width;
  UnplacedPoints::Column out{column.name, column.dtype, column.width, {}};
  for (std::size_t i = 0; i < taken.size(); ++i) {
    std::byte* row = loaded.data + taken[i] * size;
    const std::size_t next = i + 1 < taken.size() ? taken[i + 1] : rows;
    codec::append(out.values, {row, size});
    std::memmove(row - i * size, row + size, (next - taken[i] - 1) * size);
  }
  return out;
}

// Gives the number of rows that are left.
std::size_t set_aside_unplaced(const Run& run, const std::vector<LoadedColumn>& columns,
                               const StoredAxes& axes, std::size_t rows) {
  auto unplaced = std::make_unique<UnplacedPoints>();
  unplaced->rows = find_unplaced(run, axes, rows);
  const std::size_t count = unplaced->rows.size();
  if (count == 0) return rows;
  unplaced->columns.resize(columns.size());
  run.parallel_for(columns.size(), [&](std::size_t i) {
    unplaced->columns[i] = take_out(columns[i], rows, unplaced->rows);
  });
  std::size_t bytes = 0;
  for (const UnplacedPoints::Column& column : unplaced->columns) bytes += column.values.size();
  run.output().attach(unplaced_attachment, std::move(unplaced), bytes);
  run.warn(fmt::format(
      "{} point{} a NaN or infinite coordinate; no step sees such points, and only unfiltered "
      "PLY, text and .npy outputs keep them",
      count, count == 1 ? " has" : "s have"));
  return rows - count;
}

}  // namespace

// A folder of tiles is searched for these. Its other text and .npy files are most likely no clouds.
std::vector<std::string> table_extensions() { return {"ply", "xyz", "pts"}; }

std::vector<Param> table_params() {
  return {{.name = "columns",
           .type = Type::string,
           .doc = "Text and .npy: names for the file's columns, in order; \"-\" leaves one out.",
           .list = true},
          {.name = "delimiter",
           .type = Type::string,
           .doc = "Text: one character, or comma, semicolon, tab, space or pipe. By default it is "
                  "detected."},
          {.name = "decimal",
           .type = Type::string,
           .doc = "Text: the decimal mark. By default it is detected.",
           .choices = {"point", "comma", ".", ","}},
          {.name = "header",
           .type = Type::boolean,
           .doc = "Text: whether a line of names comes first. By default it is detected."},
          {.name = "skip_rows",
           .type = Type::integer,
           .doc = "Text: the number of lines to ignore at the top.",
           .minimum = 0}};
}

bool recognizes_table(std::span<const std::byte> head) { return codec::ply::recognizes(head); }

void plan_table(const Plan& plan) {
  const codec::InputFile file(plan.path());
  std::unique_ptr<TableSource> source = open_table(plan, file);
  source->file_size = file.size();
  const std::size_t rows = source->rows;
  plan_grid(plan, rows);
  const Output cloud = plan.output();
  for (const SourceColumn& column : source->columns) add_column(cloud, column, rows);
  cloud.set_attribute("format", source->format);
  cloud.set_attribute("degrees", source->degrees);
  if (!source->comments.empty()) cloud.set_attribute(ply_comments_attribute, source->comments);
  plan.count_items(rows);
  plan.estimate("cpu", static_cast<double>(file.size()) * (source->is_text ? 5e-9 : 1.5e-9));
  cloud.attach(source_attachment, std::move(source));
}

void read_table(const Run& run) {
  const codec::InputFile file(run.path());
  const Output cloud = run.output();
  const auto* source = cloud.attachment<TableSource>(source_attachment);
  if (source == nullptr || source->file_size != file.size()) {
    codec::fail("the file changed while it was being read");
  }
  std::vector<LoadedColumn> columns;
  const auto memory_for = [&](const SourceColumn& column) {
    const std::string buffer = buffer_for(column);
    if (cloud[buffer].dtype() != column.dtype) add_column(cloud, column, source->rows);
    auto* data = static_cast<std::byte*>(cloud[buffer].data());
    if (data == nullptr && axis_named(column.name)) {
      data = run.scratch<std::byte>(source->rows * size_of(column.dtype));
    }
    if (data != nullptr || axis_named(column.name)) columns.push_back({column, data});
    return data;
  };
  const TableSource::Loaded loaded = source->load(file, memory_for, run.codec_threads());
  if (!source->left_out.empty()) {
    run.warn(fmt::format("left out: {}", fmt::join(source->left_out, ", ")));
  }
  for (const std::string& warning : source->warnings) run.warn(warning);
  for (const std::string& warning : loaded.warnings) run.warn(warning);

  StoredAxes axes{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    axes[axis] = {columns[axis].data, columns[axis].column.dtype};
  }
  const std::size_t rows = set_aside_unplaced(run, columns, axes, loaded.rows);
  const auto numbers = [&](const StoredAxis& axis) {
    return ScaledColumn(axis.data, axis.dtype, static_cast<std::int64_t>(size_of(axis.dtype)));
  };
  put_on_grid(run, {numbers(axes[0]), numbers(axes[1]), numbers(axes[2])}, rows);
  if (rows == source->rows) return;
  for (const std::string& name : cloud.buffer_names()) {
    cloud.trim(name, static_cast<std::int64_t>(rows));
  }
}

}  // namespace onepath::points
