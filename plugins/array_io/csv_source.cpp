// Reads CSV. Its shape and type are nowhere stated, so the plan goes through the whole file, and
// leaves its findings to the kernel as an attachment.
#include <onepath/sdk/array.hpp>

#include <cmath>

#include "array_io/csv_marks.hpp"
#include "array_io/source.hpp"
#include "array_io/stored_types.hpp"
#include "csv/table.hpp"

namespace onepath::array {
namespace {

using codec::Numeral;
using codec::csv::Table;

constexpr const char* table_attachment = "@csv_table";

codec::csv::Options options_of(const Call& call) {
  codec::csv::Options options{delimiter_of(call), decimal_of(call),
                              call.optional_param<bool>("header")};
  const auto take = [&]<class T>(const char* name, T& option) {
    option = call.optional_param<T>(name).value_or(option);
  };
  take("skip_rows", options.skip_rows);
  take("max_rows", options.max_rows);
  take("columns", options.columns);
  take("column_indices", options.column_indices);
  return options;
}

// An integer type takes only what it holds exactly, since an empty cell must not become a 0.
template <class T>
bool store_numeral(Numeral value, T& out) {
  if constexpr (std::is_integral_v<T>) {
    if (value.kind > Numeral::integer) {
      if (value.re != std::trunc(value.re) || std::abs(value.re) >= 0x1p64 || value.im != 0) {
        return false;
      }
      value.magnitude = static_cast<std::uint64_t>(std::abs(value.re));
    }
    using Limits = std::numeric_limits<T>;
    out = static_cast<T>(value.bits());
    return value.magnitude <= (value.is_negative() ? -numeric::convert<std::uint64_t>(Limits::min())
                                                   : static_cast<std::uint64_t>(Limits::max()));
  } else {
    out = numeric::convert<T>(numeric::Complex<double>{value.re, value.im});
    return true;
  }
}

Shape shape_of_table(const Table& table) {
  return shape_of({table.stretches.rows, table.columns.size()});
}

class CsvSource : public Source {
 public:
  explicit CsvSource(const codec::InputFile& file) : text_(file) {}

  void plan(const Plan& plan) const override {
    auto table = std::make_unique<Table>(codec::csv::survey(text_, options_of(plan)));
    add_buffer(plan, data_buffer, wanted_dtype(plan, dtype_of_stored(table->type)),
               shape_of_table(*table));
    if (!table->names.empty()) plan.output().set_attribute("columns", table->names);
    plan.output().attach(table_attachment, std::move(table));
    plan.count_items(plan.output()[data_buffer].size());
    plan.estimate("cpu", static_cast<double>(text_.size()) * seconds_a_letter);
  }

  void load(const Run& run) const override {
    const auto* table = run.output().attachment<Table>(table_attachment);
    if (table == nullptr) fail_as_changed();
    const auto view = numeric::View::of(run.output()[data_buffer]);
    if (view.base == nullptr) return;
    const codec::csv::Store store = numeric::with_dtype(view.dtype, [&]<class T>(T) {
      return codec::csv::Store([values = view.as<T>()](std::size_t index, const Numeral& value) {
        return store_numeral(value, values[index]);
      });
    });
    codec::csv::read_values(text_, *table, store, name_of(view.dtype), run.codec_threads());
    for (const std::string& warning : table->warnings) run.warn(warning);
    const bool is_chosen = run.optional_param<std::string>("dtype").has_value();
    if (!table->long_integer.empty() && numeric::is_inexact(view.dtype) && !is_chosen) {
      run.warn(table->long_integer + " was rounded to a float; read its column apart to keep it");
    }
  }

 private:
  codec::TextFile text_;
};

}  // namespace

std::unique_ptr<Source> open_csv(const Call&, const codec::InputFile& file) {
  return std::make_unique<CsvSource>(file);
}

}  // namespace onepath::array
