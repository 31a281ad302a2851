#include "point_io/tables/table_writer.hpp"

#include <onepath/sdk/points.hpp>

#include "csv/records.hpp"
#include "npy/header.hpp"
#include "ply/header.hpp"
#include "point_io/tables/column_names.hpp"
#include "point_io/tables/restored_table.hpp"
#include "point_io/tables/text_output.hpp"

namespace onepath::points {
namespace {

constexpr std::pair<const char*, TableFormat> written_formats[] = {{"ply", TableFormat::ply},
                                                                   {"xyz", TableFormat::xyz},
                                                                   {"csv", TableFormat::csv},
                                                                   {"txt", TableFormat::csv},
                                                                   {"npy", TableFormat::npy}};

// Nothing for a binary file.
std::optional<TextStyle> text_style(const Call& call, TableFormat format) {
  TextStyle style{format == TableFormat::csv ? ',' : ' ', call.optional_param<int>("precision")};
  if (format == TableFormat::npy) return std::nullopt;
  if (format == TableFormat::ply) {
    return call.param<bool>("ascii") ? std::optional(style) : std::nullopt;
  }
  if (const auto delimiter = call.optional_param<std::string>("delimiter")) {
    style.delimiter = codec::csv::delimiter_named(*delimiter);
  }
  return style;
}

std::string ply_head(const Value& cloud, OutputTable& table, bool is_text) {
  namespace ply = codec::ply;
  ply::Element vertices{"vertex", table.row_count()};
  UniqueNames names;
  for (OutputColumn& column : table.columns) {
    if (size_of(column.written) == 8) table.write_as_float64(column, "PLY");  // it has no int64
    vertices.properties.push_back(
        {names.take(ply_name(column.name)), numeric::stored_type_of(column.written)});
  }
  const auto comments = cloud.attribute<std::vector<std::string>>(ply_comments_attribute);
  return ply::make_header({is_text ? ply::Encoding::ascii : ply::Encoding::little_endian,
                           comments.value_or(std::vector<std::string>()),
                           {vertices}});
}

std::string npy_description(const OutputColumn& column) {
  return codec::npy::description_of(numeric::stored_type_of(column.written));
}

std::string npy_records_head(const OutputTable& table, std::span<const TableColumn> sources) {
  std::vector<codec::npy::Field> fields;
  UniqueNames names;
  std::size_t first = 0;
  for (const TableColumn& source : sources) {
    fields.push_back({names.take(source.name), npy_description(table.columns[first])});
    if (source.count > 1) fields.back().shape = {source.count};
    first += source.count;
  }
  return codec::npy::make_header(fields, std::array{table.row_count()});
}

std::string npy_matrix_head(OutputTable& table) {
  std::vector<OutputColumn>& columns = table.columns;
  if (std::ranges::count(columns, columns[0].written, &OutputColumn::written) <
      std::ssize(columns)) {
    for (OutputColumn& column : columns) table.write_as_float64(column, "a float64 matrix");
  }
  return codec::npy::make_header(npy_description(columns[0]),
                                 std::array{table.row_count(), columns.size()});
}

}  // namespace

std::optional<TableFormat> table_format_of(const std::string& path) {
  const std::string extension = codec::lower_case(path.substr(path.rfind('.') + 1));
  for (const auto& [known, format] : written_formats) {
    if (extension == known) return format;
  }
  return std::nullopt;
}

std::vector<std::string> table_writer_extensions() {
  std::vector<std::string> extensions;
  for (const auto& [extension, format] : written_formats) extensions.emplace_back(extension);
  return extensions;
}

std::vector<Param> table_writer_params() {
  return {{.name = "ascii",
           .type = Type::boolean,
           .doc = "PLY: write text, and not binary.",
           .default_json = "false"},
          {.name = "precision",
           .type = Type::integer,
           .doc = "Text: the decimals of each float. By default, the fewest that keep its value.",
           .minimum = 0,
           .maximum = TextStyle::most_decimals},
          {.name = "delimiter",
           .type = Type::string,
           .doc = "Text: one character, or comma, semicolon, tab, space or pipe. By default a "
                  "space for .xyz, and otherwise a comma."},
          {.name = "header",
           .type = Type::boolean,
           .doc = "Text and .npy: write the columns' names. Without them, .npy is a plain matrix.",
           .default_json = "true"}};
}

void plan_table_writer(const Plan& plan, const Value& cloud, TableFormat format) {
  RestoredTable::plan(cloud);
  const auto values = static_cast<double>(count(cloud) * column_names(cloud).size());
  plan.estimate("cpu", values * (text_style(plan, format) ? 20e-9 : 4e-9));
}

void write_table(const Run& run, const Value& cloud, TableFormat format, const std::string& path,
                 std::span<const TableColumn> columns,
                 std::optional<std::span<const std::uint32_t>> rows) {
  const RestoredTable restored(cloud, columns, !rows);
  OutputTable table(restored.columns(), restored.row_count(), rows);
  const std::optional<TextStyle> style = text_style(run, format);
  const bool has_names = run.param<bool>("header");
  std::string head;
  if (format == TableFormat::ply) {
    head = ply_head(cloud, table, style.has_value());
  } else if (format == TableFormat::npy) {
    head = has_names ? npy_records_head(table, columns) : npy_matrix_head(table);
  } else if (has_names) {
    head = print_names(table, style->delimiter);
  }
  table.write(run, path, head, [&](RowBlock block) {
    return style ? print_rows(table, block, *style) : pack_records(table, block);
  });
}

}  // namespace onepath::points
