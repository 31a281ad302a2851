// array.slice
#include <charconv>

#include "operators/array.hpp"

namespace onepath::array {
namespace {

using numeric::Subscript;

// Splits at each `mark`, and drops the spaces around the pieces.
std::vector<std::string_view> pieces_of(std::string_view text, char mark) {
  std::vector<std::string_view> pieces;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(mark, start), text.size());
    std::string_view& piece = pieces.emplace_back(text.substr(start, end - start));
    piece.remove_prefix(std::min(piece.find_first_not_of(" \t\r\n"), piece.size()));
    piece.remove_suffix(piece.size() - (piece.find_last_not_of(" \t\r\n") + 1));
    start = end + 1;
  }
  return pieces;
}

std::optional<std::int64_t> bound_in(const Call& call, std::string_view text) {
  if (text.empty() || text == "None") return std::nullopt;
  const bool is_negated = text.starts_with("-$");
  if (is_negated || text.starts_with('$')) {
    const std::string name(text.substr(is_negated ? 1 : 0));
    const onepath_datum* datum = host->param(call.handle(), name.c_str());
    if (datum != nullptr && datum->type == ONEPATH_DATUM_INTEGER) {
      const auto value = std::max(call.param<std::int64_t>(name.c_str()), -INT64_MAX);
      return is_negated ? -value : value;
    }
  }
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc() && end == text.data() + text.size()) return value;
  throw Error(fmt::format("'{}' in 'index' is no whole number", text));
}

Subscript subscript_in(const Call& call, std::string_view text) {
  if (text == "...") return {Subscript::Kind::ellipsis};
  if (text == "None" || text == "newaxis") return {Subscript::Kind::new_axis};
  if (text.empty()) throw Error("'index' has an empty item; ':' takes a whole axis");
  std::vector<std::string_view> bounds = pieces_of(text, ':');
  if (bounds.size() == 1) return {Subscript::Kind::index, bound_in(call, text)};
  if (bounds.size() > 3) throw Error(fmt::format("'{}' in 'index' has too many colons", text));
  bounds.resize(3);
  const std::int64_t step = bound_in(call, bounds[2]).value_or(1);
  if (step == 0) throw Error(fmt::format("'{}' in 'index' has a step of 0", text));
  return {Subscript::Kind::slice, bound_in(call, bounds[0]), bound_in(call, bounds[1]), step};
}

std::vector<Subscript> subscripts_of(const Call& call) {
  const auto given = call.param<std::string>("index");
  if (given.find('[') != std::string::npos) {
    throw Error("'index' takes no list of places, and no brackets around it");
  }
  std::vector<std::string_view> items = pieces_of(given, ',');
  if (items.size() > 1 && items.back().empty()) items.pop_back();
  std::vector<Subscript> subscripts;
  subscripts.reserve(items.size());
  for (const std::string_view item : items) subscripts.push_back(subscript_in(call, item));
  if (std::ranges::count(subscripts, Subscript::Kind::ellipsis, &Subscript::kind) > 1) {
    throw Error("'index' can have only one '...'");
  }
  return subscripts;
}

// The names of the columns that are left, if the last axis is still that of the columns.
void keep_column_names(const Plan& plan, const View& input,
                       const std::vector<Subscript>& subscripts) {
  const auto names = plan.input().attribute<std::vector<std::string>>("columns");
  if (!names || input.rank() == 0 || input.shape.back() != std::ssize(*names)) return;
  View places{.shape = input.shape, .strides = Shape(input.rank())};
  places.strides.back() = 1;
  places = places.subscripted(subscripts);
  if (places.size() == 0 || places.rank() == 0 || places.strides.back() == 0) return;
  std::vector<std::string> kept(places.shape.back());
  for (std::int64_t i = 0; i < places.shape.back(); ++i) {
    kept[i] = (*names)[places.offset + i * places.strides.back()];
  }
  plan.output().set_attribute("columns", kept);
}

struct Slice : OnlyViews {
  static Declaration declare() {
    return declaration("array.slice", "Take a part, without a copy.",
                       {{.name = "index",
                         .type = Type::string,
                         .doc = R"(What NumPy has in square brackets, such as "0, 10:$end, ::-1".)",
                         .required = true,
                         .formula = true}});
  }

  static void check(const Call& call) { subscripts_of(call); }

  static void plan(const Plan& plan) {
    const View input = plain_input(plan);
    const std::vector<Subscript> subscripts = subscripts_of(plan);
    add_view(plan.output(), data_buffer, plan.input(), plain_buffer(plan.input()),
             input.subscripted(subscripts));
    keep_column_names(plan, input, subscripts);
    estimate_pass(plan, 0, 0);
  }
};

ONEPATH_OPERATOR(Slice);

}  // namespace
}  // namespace onepath::array
