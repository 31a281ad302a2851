// expr
#include <fmt/core.h>
#include <onepath/sdk/registration.hpp>

#include "expr/names.hpp"
#include "expr/path.hpp"
#include "expr/results.hpp"

namespace onepath::expr {
namespace {

// The formulas of all of a call's stages, as one program.
class Chain {
 public:
  explicit Chain(const Call& call) : call_(call) {
    for (std::size_t i = 0; i < call.input_count(); ++i)
      inputs_.push_back(Subject::of(call.input(i)));
    const std::vector<Stage> stages = call.stages();
    for (const Stage& stage : stages) {
      try {
        results_.push_back(result_of(stage));
      } catch (const Error& error) {
        if (&stage == &stages.back()) throw;
        throw Error(fmt::format(R"(in the earlier step "{:.40}": {})",
                                *stage.optional_param<std::string>("formula"), error.what()),
                    error.status());
      }
    }
  }

  void describe_output() const {
    const Subject& result = results_.back();
    const Output output = call_.output();
    output.inherit(result.input);
    if (result.kind == Subject::Kind::array) {
      for (const std::string& name : output.buffer_names()) output.remove(name);
    }
    for (const std::string& name : result.stale_attributes) output.remove_attribute(name.c_str());
    if (result.nodata) output.set_attribute("nodata", *result.nodata);
    for (const Member& member : result.members) {
      if (!member.computed) continue;
      output.add(member.name, member.dtype, member.shape);
      if (!member.is_scaled()) continue;
      output.set_attribute(member.name, "scale", member.scale);
      output.set_attribute(member.name, "offset", member.offset);
    }
  }

  // For the whole of the described output.
  formula::Program program() const {
    std::vector<formula::Sink> sinks;
    for (const Member& member : results_.back().members) {
      if (member.computed)
        sinks.push_back(member.computed->sink(view_of(call_.output()[member.name])));
    }
    const Shape grid = sinks[0].view.shape;
    return workspace_.finish(grid, std::move(sinks));
  }

  void declare(const Plan& plan, const formula::Program& program) const {
    workspace_.declare(plan, program);
    const Subject& result = results_.back();
    if (result.kind == Subject::Kind::image && workspace_.is_local(program)) plan.allow_tiles();
    if (result.kind == Subject::Kind::points && inputs_.size() == 1 && is_row_by_row_) {
      plan.allow_chunks(program.size());
    }
  }

  // What a tile needs of the program.
  void restrict_to_window(formula::Program& program) const {
    if (results_.back().kind != Subject::Kind::image) return;
    const Region window = call_.output()[results_.back().members[0].name].window();
    const auto cut = [](const View& view, std::size_t axis, Range range) {
      return view.narrowed(axis, static_cast<std::int64_t>(range.begin),
                           static_cast<std::int64_t>(range.end - range.begin));
    };
    const auto restrict = [&](View& view) {
      view = cut(cut(view, 0, window.rows), 1, window.columns);
    };
    for (formula::Source& source : program.sources) restrict(source.view);
    restrict(program.sinks[0].view);
  }

 private:
  Subject result_of(const Stage& stage) {
    std::vector<const Subject*> subjects;
    for (const Stage::Input& input : stage.inputs()) {
      subjects.push_back(&(input.is_result ? results_ : inputs_)[input.index]);
    }
    const Names names(workspace_, stage, subjects);
    Request request{.workspace = workspace_,
                    .names = names,
                    .syntax = formula::Syntax::parse(*stage.optional_param<std::string>("formula")),
                    .column = stage.optional_param<std::string>("column")};
    if (const auto name = stage.optional_param<std::string>("dtype"))
      request.dtype = dtype_named(*name);
    is_row_by_row_ &= !request.syntax.has_subscripts() && !request.syntax.asks_about_grid();

    const Subject& first = *subjects[0];
    if (first.kind == Subject::Kind::points) return with_new_column(request, first);
    if (request.column)
      throw Error("'column' is for points, and the first input is " + first.input.kind());
    return first.kind == Subject::Kind::image ? new_image(request, first)
                                              : new_array(request, first);
  }

  Call call_;
  Workspace workspace_;
  std::vector<Subject> inputs_;
  std::vector<Subject> results_;
  bool is_row_by_row_ = true;
};

struct Expr {
  static Declaration declare() {
    return {.name = "expr",
            .doc = "Compute a formula for each element of arrays, images or point columns.",
            .inputs = {{.name = "values", .repeated = true}},
            .outputs = {{"result"}},
            .params = {{.name = "formula",
                        .type = Type::string,
                        .doc = "As in NumPy. One array or image is x, several go by their ids, and "
                               "columns by their names.",
                        .required = true,
                        .formula = true},
                       {.name = "column",
                        .type = Type::string,
                        .doc = "For points: the column to add or replace."},
                       numeric::dtype_param("The result's type. A new column's is float32 by "
                                            "default; other results' follow from the formula.")},
            .tolerance = 1e-5};
  }

  static void check(const Call& call) {
    formula::Syntax::parse(call.param<std::string>("formula"));
    const auto column = call.optional_param<std::string>("column");
    if (column && (column->empty() || column->starts_with('@'))) {
      throw Error("a column's name cannot be empty, or start with '@'");
    }
  }

  // A subscript would compute the earlier formula again for each element that it picks.
  static bool absorbs(const Call& call) {
    return !formula::Syntax::parse(call.param<std::string>("formula")).has_subscripts();
  }

  static void plan(const Plan& plan) {
    const Chain chain(plan);
    chain.describe_output();
    const formula::Program program = chain.program();
    chain.declare(plan, program);
    plan.estimate("cpu", program.cpu_seconds());
    plan.estimate("cuda", program.cuda_seconds());
    plan.estimate_startup("cuda", "NVRTC", compile_seconds);
  }

  static void prepare(const Call&) { require_compiler(); }

  static void run(const Run& run) {
    const Chain chain(run);
    formula::Program program = chain.program();
    chain.restrict_to_window(program);
    execute(run, program);
  }
};

ONEPATH_OPERATOR(Expr);

}  // namespace
}  // namespace onepath::expr
