// array.solve
#include "operators/linear_system.hpp"

namespace onepath::array {

LinearSystem::LinearSystem(const Call& call)
    : a(Operand::of(call, 0)),
      b(Operand::of(call, 1)),
      is_of_vector(b.view.rank() == 1),
      dtype(solution_type(a, b)) {
  const auto refuse = [&](const char* why) {
    throw Error(fmt::format("the shapes {} and {} do not fit: {}", a.shape_text(),
                            Operand::of(call, 1).shape_text(), why));
  };
  if (a.view.rank() < 2 || a.view.shape.back() != a.view.shape[a.view.rank() - 2]) {
    refuse("a must be square; array.lstsq takes any matrix");
  }
  side = a.view.shape.back();
  if (is_of_vector) b.view = b.view.with_new_axis(1);
  if (b.view.rank() == 0 || b.view.shape[b.view.rank() - 2] != side) {
    refuse("b must have as many rows as a");
  }
  width = b.view.shape.back();
  const auto common =
      numeric::broadcast_shape(stack_shape(a.view.shape), stack_shape(b.view.shape));
  if (!common) refuse("their stacks do not broadcast");
  stack = common.value_or(Shape());
}

Shape LinearSystem::result_shape() const {
  return joined(stack, is_of_vector ? Shape{side} : Shape{side, width});
}

namespace {

struct Solve {
  static constexpr std::int64_t most_rows_made_dense = 4096;

  static Declaration declare() {
    Declaration declared = declaration(
        "array.solve", "Solve a x = b, for a square matrix or a stack of them.",
        {choice_param("method",
                      "'lu' factors the matrix. 'cg' iterates, and needs it symmetric and positive "
                      "definite. 'auto' is 'cg' for a sparse one of over 4096 rows.",
                      {"auto", "lu", "cg"}),
         {.name = "tolerance",
          .type = Type::number,
          .doc = "cg: stop when |b - a x| is this share of |b|, also with each row divided by its "
                 "diagonal.",
          .default_json = "1e-10",
          .minimum = 0,
          .above_minimum = true},
         {.name = "max_iterations",
          .type = Type::integer,
          .doc = "cg: fail after this many. By default ten for each row.",
          .minimum = 1}},
        {"a", "b"});
    declared.tolerance = library_tolerance;
    return declared;
  }

  static bool iterates(const Call& call, const LinearSystem& system) {
    const auto method = call.param<std::string>("method");
    if (method != "auto") return method == "cg";
    return system.a.sparse && system.side > most_rows_made_dense;
  }

  static void plan(const Plan& plan) {
    const LinearSystem system(plan);
    Operand::read(plan, 0);
    Operand::read(plan, 1);
    add_result(plan.output(), system.dtype, system.result_shape());
    iterates(plan, system) ? plan_by_gradients(plan, system) : plan_by_factors(plan, system);
  }

  static void prepare(const Call& call) {
    const LinearSystem system(call);
    if (!iterates(call, system)) load(Library::solver);
    load(iterates(call, system) && system.a.sparse ? Library::sparse : Library::blas);
  }

  static void run(const Run& run) {
    const LinearSystem system(run);
    const View x = View::dense(result(run).data(), system.dtype,
                               joined(system.stack, {system.side, system.width}));
    if (x.size() == 0) return;
    iterates(run, system) ? solve_by_gradients(run, system, x) : solve_by_factors(run, system, x);
  }
};

ONEPATH_OPERATOR(Solve);

}  // namespace
}  // namespace onepath::array
