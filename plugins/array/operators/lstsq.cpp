// array.lstsq
#include "kernels/matrices.hpp"
#include "operators/decomposition.hpp"

namespace onepath::array {
namespace {

struct Lstsq {
  static Declaration declare() {
    Declaration declared =
        declaration("array.lstsq", "Find the shortest x for which a x is nearest to b.",
                    {{.name = "rcond",
                      .type = Type::number,
                      .doc = "Singular values up to this share of the largest count as 0. By "
                             "default the type's epsilon times the longer side.",
                      .minimum = 0}},
                    {"a", "b"});
    declared.tolerance = library_tolerance;
    return declared;
  }

  static void plan(const Plan& plan) {
    const Operand a = Operand::read(plan, 0);
    const Operand b = Operand::read(plan, 1);
    const std::size_t rank = b.view.rank();
    if (a.view.rank() != 2 || rank < 1 || rank > 2 || a.view.shape[0] != b.view.shape[0]) {
      throw Error(
          fmt::format("the shapes {} and {} do not fit: a must be (m, n), and b (m,) or (m, k)",
                      a.shape_text(), b.shape_text()));
    }
    View matrix = a.view;
    matrix.dtype = solution_type(a, b);
    Shape shape = b.view.shape;
    shape[0] = matrix.shape[1];
    add_result(plan.output(), matrix.dtype, shape);
    const SingularShapes shapes(matrix, false);
    for (const Shape& part : {shapes.u, shapes.vh, b.view.shape, shape}) {
      reserve(plan, matrix.dtype, part);
    }
    plan_decomposition(plan, matrix, 8);
  }

  static void prepare(const Call& /*call*/) {
    load(Library::solver);
    load(Library::blas);
  }

  // x = V (U^H b / s). Conjugating b and x instead leaves only transposes, which cost nothing.
  static void run(const Run& run) {
    Operand a = Operand::of(run, 0);
    const Operand b = Operand::of(run, 1);
    const View out = result(run);
    if (a.view.size() == 0) {
      run.set_result("rank", 0);
      return fill_with_zeros(run, out);
    }
    if (numeric::working_type(a.view.dtype) != out.dtype) {
      a = {dense_copy(run, a.plain(run), out.dtype), std::nullopt};
    }
    const SingularShapes shapes(a.view, false);
    const auto laid_out = [&](const Shape& shape) {
      const bool is_by_rows = shapes.order[0] == 0;
      return is_by_rows ? temporary(run, out.dtype, shape)
                        : temporary(run, out.dtype, {shape[1], shape[0]}).transposed();
    };
    const View values = temporary(run, shapes.real, shapes.values);
    const SingularVectors vectors{laid_out(shapes.u), laid_out(shapes.vh)};
    decompose_singular(run, a, values, &vectors);

    const std::int64_t width = out.rank() == 1 ? 1 : out.shape[1];
    const View target = temporary(run, out.dtype, b.view.shape);
    const View weights = temporary(run, out.dtype, {values.shape[0], width});
    const auto project = [&](const View& basis, const View& from, const View& to) {
      if (width == 0) return;
      const auto stacked = [&](const View& it) { return *it.reshaped({1, it.shape[0], width}); };
      multiply(run, basis.transposed().with_new_axis(0), stacked(from), stacked(to));
    };
    b.copy_to(run, target);
    conjugate(run, target);
    project(vectors.u, target, weights);
    const auto longer = static_cast<double>(std::ranges::max(a.view.shape));
    const double cutoff =
        run.optional_param<double>("rcond").value_or(epsilon_of(out.dtype) * longer);
    run.set_result("rank", divide_rows(run, weights, values, cutoff));
    project(vectors.vh, weights, out);
    conjugate(run, out);
  }
};

ONEPATH_OPERATOR(Lstsq);

}  // namespace
}  // namespace onepath::array
