#include "expr/launch.hpp"

#include <fmt/core.h>
#include <onepath/sdk/nearest_name.hpp>

#include <nlohmann/json.hpp>

namespace onepath::expr {
namespace {

using Json = nlohmann::json;
using Texts = std::vector<std::string>;

// A number or a formula, as a formula.
std::string formula_in(const Json& item) {
  if (item.is_string()) return item;
  if (item.is_number() || item.is_boolean()) return item.dump();
  throw Error(fmt::format("expected a number or a formula, not {:.60}", item.dump()));
}

Texts formulas_of(const Call& call, const char* name) {
  Texts items = call.optional_param<Texts>(name).value_or(Texts());
  for (std::string& item : items) item = formula_in(Json::parse(item));
  return items;
}

// One item of `outputs`.
struct OutputForm {
  explicit OutputForm(const std::string& description) {
    const Json json = Json::parse(description);
    if (!json.is_object()) throw Error(R"(an output is an object, such as {"name": "y"})");
    for (const auto& [key, value] : json.items()) {
      if (key == "shape") {
        shape.emplace();
        for (const Json& extent : value.is_array() ? value : Json::array({value})) {
          shape->push_back(formula_in(extent));
        }
      } else if (key != "name" && key != "dtype") {
        throw Error(fmt::format("an output has no '{}'; did you mean '{}'?", key,
                                nearest_name(key, {"name", "dtype", "shape"})));
      } else if (!value.is_string() || value.get<std::string>().empty()) {
        throw Error(fmt::format("an output's '{}' must be a name", key));
      } else if (key == "name") {
        name = value;
      } else {
        dtype = dtype_named(value);
      }
    }
  }

  std::string name = "out";
  std::optional<onepath_dtype> dtype;
  std::optional<Texts> shape;
};

Argument constant_argument(const std::string& text, const Term& term) {
  if (const auto value = term.re.constant<double>(); value && !term.im) {
    if (term.re.is_real()) return {text, *value};
    return {text, *term.re.constant<std::int64_t>()};
  }
  throw Error(fmt::format("'{:.60}' is neither an input, an output nor a real constant", text));
}

}  // namespace

void Launch::check(const Call& call) {
  Texts names;
  for (const std::string& description : call.param<Texts>("outputs")) {
    const OutputForm form(description);
    if (std::ranges::count(names, form.name) > 0) throw Error("two outputs are named " + form.name);
    names.push_back(form.name);
    for (const std::string& extent : form.shape.value_or(Texts())) formula::Syntax::parse(extent);
  }
  if (names.empty()) throw Error("'outputs' is empty");
  for (const char* name : {"args", "grid", "block", "shared_memory"}) {
    for (const std::string& text : formulas_of(call, name)) formula::Syntax::parse(text);
  }
  const std::size_t grid_axes = formulas_of(call, "grid").size();
  const std::size_t block_axes = formulas_of(call, "block").size();
  if (std::max(grid_axes, block_axes) > 3) throw Error("a grid or a block has at most three axes");
  if (block_axes > 1 && grid_axes == 0) throw Error("a 'block' with several axes needs a 'grid'");

  const auto formulas = call.optional_param<Texts>("formula");
  if (formulas && formulas->size() != names.size()) {
    throw Error("'formula' must list one formula for each output");
  }
  for (const std::string& text : formulas.value_or(Texts())) formula::Syntax::parse(text);
}

Launch::Launch(const Call& given) : call(given) {
  for (std::size_t i = 0; i < call.input_count(); ++i) inputs.push_back(Subject::of(call.input(i)));
  for (const std::string& description : call.param<Texts>("outputs")) {
    results.push_back(result(description));
  }
  if (results.size() == 1) results[0].buffer = array::data_buffer;
}

Launch::Result Launch::result(const std::string& description) const {
  const OutputForm form(description);
  if (!(form.dtype && form.shape) && (inputs.empty() || !inputs[0].is_plain())) {
    throw Error(fmt::format("the output '{}' needs a 'dtype' and a 'shape'", form.name));
  }
  Workspace workspace;
  if (names_in(workspace).reference(form.name)) {
    throw Error(fmt::format("the output '{}' has the name of an input", form.name));
  }
  Result made{form.name, form.name, form.dtype ? *form.dtype : inputs[0].members[0].dtype,
              form.shape ? Shape() : inputs[0].members[0].shape};
  for (const std::string& extent : form.shape.value_or(Texts())) {
    made.shape.push_back(integer(extent, "an output's extent", INT64_MAX));
  }
  numeric::size_of_shape(made.shape);
  return made;
}

// What size() measures.
Shape Launch::reference_shape() const {
  if (!inputs.empty() && !inputs[0].members.empty()) return inputs[0].members[0].shape;
  return results.empty() ? Shape() : results[0].shape;
}

Names Launch::names_in(Workspace& workspace) const {
  std::vector<const Subject*> subjects;
  subjects.reserve(inputs.size());
  for (const Subject& input : inputs) subjects.push_back(&input);
  return {workspace, call.stages()[0], subjects};
}

Operand Launch::evaluate(Workspace& workspace, const std::string& text, const Shape& grid) const {
  const auto grid_for = [&](const std::optional<Shape>& shape) {
    if (!shape || numeric::broadcast_shape(*shape, grid) == grid) return grid;
    throw Error(fmt::format("'{:.60}' has the shape {}, which does not fit {}", text,
                            array::shape_text(*shape), array::shape_text(grid)));
  };
  return translate(formula::Syntax::parse(text), workspace.builder(), names_in(workspace),
                   grid_for);
}

std::int64_t Launch::integer(const std::string& text, const char* what, std::int64_t most) const {
  Workspace workspace;
  const auto value = evaluate(workspace, text, reference_shape()).term.integer();
  if (value && *value >= 0 && *value <= most) return *value;
  throw Error(
      fmt::format("{} must be a whole number from 0 to {}, and '{:.60}' is not", what, most, text));
}

Argument Launch::argument(const std::string& text) const {
  const formula::Node last = formula::Syntax::parse(text).nodes.back();
  Workspace workspace;
  if (last.kind == formula::Node::Kind::name) {
    const auto output = std::ranges::find(results, last.name, &Result::name);
    if (output != results.end()) return {text, View::of(call.output()[output->buffer]), true};
    const Names names = names_in(workspace);
    if (const auto input = names.reference(last.name)) {
      return {text, View::of(input->subject->input[input->member->name])};
    }
  }
  return constant_argument(text, evaluate(workspace, text, reference_shape()).term);
}

std::vector<Argument> Launch::arguments() const {
  std::vector<Argument> all;
  if (call.optional_param<Texts>("args")) {
    for (const std::string& text : formulas_of(call, "args")) all.push_back(argument(text));
    return all;
  }
  for (const Subject& input : inputs) {
    if (!input.is_plain()) throw Error("an input has several buffers, so 'args' must name them");
    all.push_back(
        {fmt::format("input {}", all.size() + 1), View::of(input.input[input.members[0].name])});
  }
  for (const Result& output : results) {
    all.push_back({output.name, View::of(call.output()[output.buffer]), true});
  }
  const auto count = static_cast<std::int64_t>(numeric::size_of_shape(results[0].shape));
  all.push_back({"the size of " + results[0].name, count});
  return all;
}

std::vector<formula::Program> Launch::programs() const {
  std::vector<formula::Program> all;
  for (const std::string& text : call.optional_param<Texts>("formula").value_or(Texts())) {
    const View output = View::of(call.output()[results[all.size()].buffer]);
    Workspace workspace;
    const Term term = evaluate(workspace, text, output.shape).term;
    all.push_back(workspace.finish(output.shape, {term.sink(output)}));
  }
  return all;
}

Launch::Extents Launch::extents(const char* name) const {
  Extents sizes{1, 1, 1};
  std::ranges::transform(formulas_of(call, name), sizes.begin(), [&](const std::string& text) {
    return static_cast<unsigned>(integer(text, fmt::format("'{}'", name).c_str(), INT32_MAX));
  });
  return sizes;
}

Launch::Geometry Launch::geometry() const {
  constexpr double most_threads = 1024;
  const Extents block = extents("block");
  const double threads = static_cast<double>(block[0]) * block[1] * block[2];
  if (threads < 1 || threads > most_threads) {
    throw Error(fmt::format("a block has 1 to {} threads, not {}", most_threads, threads));
  }
  Extents grid = extents("grid");
  if (formulas_of(call, "grid").empty()) {
    const std::size_t blocks = (numeric::size_of_shape(results[0].shape) + block[0] - 1) / block[0];
    if (blocks > INT32_MAX) throw Error("the output takes too many blocks; give a 'grid'");
    grid[0] = static_cast<unsigned>(blocks);
  }
  const std::string shared = formulas_of(call, "shared_memory")[0];
  return {grid, block, static_cast<int>(integer(shared, "'shared_memory'", INT32_MAX))};
}

}  // namespace onepath::expr
