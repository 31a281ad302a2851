// index(), size() and fftfreq() need the result's shape, which follows from all other nodes. So a
// first pass finds the shapes and whatever terms it can, and a second one the remaining terms.
#include "formula/translation.hpp"

#include <fmt/core.h>
#include <onepath/sdk/nearest_name.hpp>

#include "formula/functions.hpp"
#include "formula/tokens.hpp"

namespace onepath::formula {
namespace {

Number number_of(const onepath_datum* datum, const std::string& name) {
  switch (datum == nullptr ? ONEPATH_DATUM_JSON : datum->type) {
    case ONEPATH_DATUM_BOOLEAN: return *from_datum<bool>(datum);
    case ONEPATH_DATUM_INTEGER: return *from_datum<std::int64_t>(datum);
    case ONEPATH_DATUM_NUMBER: return *from_datum<double>(datum);
    default: throw Error(name + " must be a number, true or false");
  }
}

std::optional<Shape> joint_shape(const std::optional<Shape>& a, const std::optional<Shape>& b) {
  if (!a || !b) return a ? a : b;
  if (std::optional<Shape> joint = numeric::broadcast_shape(*a, *b)) return joint;
  throw Error(fmt::format("the shapes {} and {} do not broadcast", array::shape_text(*a),
                          array::shape_text(*b)));
}

class Translator {
 public:
  Translator(const Syntax& syntax, Builder& builder, const Scope& scope)
      : syntax_(syntax), builder_(builder), scope_(scope), values_(syntax.nodes.size()) {}

  Operand translate(const GridRule& grid_for) {
    translate_nodes();
    grid_ = grid_for(values_.back().shape);
    numeric::size_of_shape(*grid_);
    translate_nodes();
    return {*values_.back().term, *grid_, values_.back().is_missing};
  }

 private:
  struct Value {
    std::optional<Term> term{};    // nothing while it waits for the grid
    std::optional<Shape> shape{};  // nothing if no name is in it
    std::optional<Wire> is_missing{};
  };

  static Value value_of(const Operand& operand) {
    return {operand.term, operand.shape, operand.is_missing};
  }

  void translate_nodes() {
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const Node& node = syntax_.nodes[i];
      try {
        if (!values_[i].term) values_[i] = translate_node(node);
      } catch (const Error& error) {
        refuse_at(syntax_.text, node.place, error.what());
      }
    }
  }

  Value translate_node(const Node& node) const {
    switch (node.kind) {
      case Node::Kind::number: return {Term::literal(builder_, node.number)};
      case Node::Kind::parameter:
        return {Term::literal(builder_, number_of(scope_.parameter(node.name), node.name))};
      case Node::Kind::name: return named(node.name);
      case Node::Kind::subscript: return subscripted(node);
      case Node::Kind::call: break;
    }
    return is_about_grid(node.name) ? Value{about_grid(node)} : called(node);
  }

  Value named(const std::string& name) const {
    if (const std::optional<Operand> operand = scope_.find(name)) return value_of(*operand);
    if (const auto number = constant_named(name)) return {Term::literal(builder_, *number)};
    if (name == "None") throw Error("None is no value; for one bound, use minimum() or maximum()");
    std::vector<std::string> known = scope_.names();
    if (name.size() > 1 || known.empty()) known.insert(known.end(), {"pi", "inf", "nan"});
    throw Error(
        fmt::format("unknown name '{:.40}'; did you mean '{}'?", name, nearest_name(name, known)));
  }

  Value called(const Node& node) const {
    Value result;
    std::vector<Term> arguments;
    for (const std::size_t child : node.children) {
      const Value& argument = values_[child];
      result.shape = joint_shape(result.shape, argument.shape);
      if (argument.term) arguments.push_back(*argument.term);
      if (!argument.is_missing) continue;
      const Wire other = *argument.is_missing;
      const Wire so_far = result.is_missing.value_or(other);
      result.is_missing = so_far.id == other.id ? other : so_far | other;
    }
    if (arguments.size() != node.children.size()) return result;
    result.term = call_function(node.name, arguments);
    if (node.name != "fill_nodata") return result;
    const std::optional<Wire>& holes = values_[node.children[0]].is_missing;
    const std::optional<Wire>& unfilled = values_[node.children[1]].is_missing;
    result.is_missing = holes && unfilled ? std::optional(*holes & *unfilled) : std::nullopt;
    if (holes) {
      result.term =
          call_function("where", std::vector{Term::of(*holes), arguments[1], arguments[0]});
    }
    return result;
  }

  std::int64_t integer_at(std::size_t node, const char* what) const {
    const std::optional<Term>& term = values_[node].term;
    if (const auto integer = term ? term->integer() : std::nullopt) return *integer;
    throw Error(fmt::format("{} must be a constant integer{}", what,
                            term ? "" : "; take sizes from an input, as in size(x, 0)"));
  }

  Value subscripted(const Node& node) const {
    using Kind = numeric::Subscript::Kind;
    const Value& base = values_[node.children[0]];
    if (!base.term || !base.shape)
      throw Error("only inputs, and what is made of them, have elements");
    if (std::ranges::count(node.selectors, Kind::ellipsis, &Selector::kind) > 1) {
      throw Error("a subscript may have one '...'");
    }
    std::vector<numeric::Subscript> items;
    for (const Selector& selector : node.selectors) {
      numeric::Subscript& item = items.emplace_back(numeric::Subscript{selector.kind});
      if (selector.start) item.start = integer_at(*selector.start, "an index");
      if (selector.stop) item.stop = integer_at(*selector.stop, "an index");
      if (selector.step) item.step = integer_at(*selector.step, "a step");
      if (item.step == 0) throw Error("a slice's step cannot be 0");
    }
    const Operand whole{*base.term, *base.shape, base.is_missing};
    return value_of(whole.rearranged([&](const View& view) { return view.subscripted(items); }));
  }

  Term whole_number(std::size_t number) const {
    return Term::literal(builder_, static_cast<std::int64_t>(number));
  }

  std::optional<Term> about_grid(const Node& node) const {
    std::span<const std::size_t> arguments = node.children;
    const bool measures_operand =
        node.name == "size" && !arguments.empty() && values_[arguments[0]].shape;
    if (!measures_operand && arguments.size() > 1) throw Error("size takes an input, then an axis");
    if (!measures_operand && !grid_) return std::nullopt;
    const Shape& shape = measures_operand ? *values_[arguments[0]].shape : *grid_;
    arguments = arguments.subspan(measures_operand ? 1 : 0);
    if (arguments.empty()) return whole_number(numeric::size_of_shape(shape));
    const std::size_t axis = numeric::axis_of(integer_at(arguments[0], "an axis"), shape);
    if (node.name == "size") return whole_number(shape[axis]);

    View counter{.dtype = ONEPATH_INT64, .shape = shape, .strides = Shape(shape.size(), 0)};
    counter.strides[axis] = 1;
    Wire place = builder_.fetch(Op::coordinate, {Source::no_buffer, counter});
    if (node.name == "fftfreq") place = frequency(place, shape[axis]);
    return Term{.dtype = place.type(), .re = place, .is_weak = true};
  }

  Wire frequency(Wire place, std::int64_t extent) const {
    const Wire is_positive = place < builder_.constant((extent + 1) / 2);
    const Wire cycles = choose(is_positive, place, place - builder_.constant(extent));
    return cycles.as(ONEPATH_FLOAT64) * builder_.constant(1 / static_cast<double>(extent));
  }

  const Syntax& syntax_;
  Builder& builder_;
  const Scope& scope_;
  std::vector<Value> values_;
  std::optional<Shape> grid_;
};

}  // namespace

Operand Operand::rearranged(const std::function<View(const View&)>& change) const {
  const auto move = [&](Wire wire) {
    return wire.builder->rearranged(
        wire, [&](const View& view) { return change(view.broadcast_to(shape)); });
  };
  Operand moved{term, change(View::dense(nullptr, ONEPATH_UINT8, shape)).shape};
  moved.term.re = move(term.re);
  if (term.im) moved.term.im = move(*term.im);
  if (is_missing) moved.is_missing = move(*is_missing);
  return moved;
}

Operand translate(const Syntax& syntax, Builder& builder, const Scope& scope,
                  const GridRule& grid_for) {
  return Translator(syntax, builder, scope).translate(grid_for);
}

}  // namespace onepath::formula
