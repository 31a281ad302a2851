// array.cholesky, array.eigh and array.svd
#include "kernels/matrices.hpp"
#include "operators/decomposition.hpp"

namespace onepath::array {
namespace {

Declaration decomposing(std::string name, std::string doc, std::vector<Param> params,
                        const std::vector<std::string>& outputs) {
  Declaration declared = declaration(std::move(name), std::move(doc), std::move(params));
  declared.outputs.clear();
  for (const std::string& output : outputs) declared.outputs.push_back({output, kind});
  declared.tolerance = library_tolerance;
  return declared;
}

Axes by_columns(const View& matrices) {
  return numeric::order_ending_with({matrices.rank() - 2}, matrices.rank());
}

struct UsesSolver {
  static void prepare(const Call& /*call*/) { load(Library::solver); }
};

// A row-major lower triangle is a column-major upper one, of the conjugate matrix.
struct Cholesky : UsesSolver {
  static Declaration declare() {
    Declaration declared = decomposing(
        "array.cholesky", "Factor positive definite matrices as L L^H, from their lower triangles.",
        {flag_param("upper", "Give U, where A = U^H U, from the upper triangles.")}, {"array"});
    declared.example_json = R"([{"op": "array.random", "shape": [40, 90], "id": "a"},
        {"op": "array.matmul", "inputs": ["a", "a"], "transpose_b": true}, {"op": "array.cholesky"}])";
    return declared;
  }

  static void plan(const Plan& plan) {
    const Operand input = Operand::read(plan);
    require_matrices(input, true);
    add_result(plan.output(), numeric::working_type(input.view.dtype), input.view.shape,
               plan.param<bool>("upper") ? by_columns(input.view) : Axes());
    plan_decomposition(plan, input.view, 0.17);
  }

  static void run(const Run& run) {
    const bool is_upper = run.param<bool>("upper");
    const Operand input = is_upper ? Operand::of(run).transposed() : Operand::of(run);
    const View out = is_upper ? result(run).transposed() : result(run);
    if (out.size() == 0) return;
    input.copy_to(run, out);
    keep_triangle(run, out, true);
    require_finite(run, out);
    require_success(run, stack_shape(out.shape), "is not positive definite",
                    [&](std::int32_t* statuses) { factor_cholesky(run, as_stack(out), statuses); });
    keep_triangle(run, out, true);
  }
};

struct Eigh : UsesSolver {
  static Declaration declare() {
    return decomposing(
        "array.eigh",
        "Find the eigenvalues, in ascending order, and the eigenvectors, as columns, of "
        "symmetric or Hermitian matrices, from their lower triangles.",
        {flag_param("vectors", "Find the vectors too.", true)}, {"values", "vectors"});
  }

  static void plan(const Plan& plan) {
    const Operand input = Operand::read(plan);
    require_matrices(input, true);
    const Shape& shape = input.view.shape;
    const onepath_dtype dtype = numeric::working_type(input.view.dtype);
    const bool gives_vectors = plan.param<bool>("vectors");
    add_result(plan.output(0), numeric::part_of(dtype), {shape.begin(), shape.end() - 1});
    if (gives_vectors) add_result(plan.output(1), dtype, shape, by_columns(input.view));
    plan_decomposition(plan, input.view, gives_vectors ? 3 : 1.5);
  }

  static void run(const Run& run) {
    const Operand input = Operand::of(run);
    if (input.view.size() == 0) return;
    const bool gives_vectors = run.param<bool>("vectors");
    const View work =
        gives_vectors ? result(run, 1).transposed()
                      : temporary(run, numeric::working_type(input.view.dtype), input.view.shape);
    input.transposed().copy_to(run, work);
    keep_triangle(run, work, false);
    require_finite(run, work);
    require_success(run, stack_shape(work.shape), "has eigenvalues that do not converge",
                    [&](std::int32_t* statuses) {
                      find_eigenvalues(run, as_stack(work), as_stack(result(run), 1), gives_vectors,
                                       statuses);
                    });
    if (gives_vectors) settle_signs(run, as_stack(work));
  }
};

struct Svd : UsesSolver {
  static Declaration declare() {
    return decomposing(
        "array.svd", "Decompose matrices as u diag(s) vh, with the singular values descending.",
        {flag_param("vectors", "Find u and vh too.", true),
         flag_param("full_matrices", "Make u and vh square, as NumPy does by default.")},
        {"s", "u", "vh"});
  }

  static void plan(const Plan& plan) {
    const Operand input = Operand::read(plan);
    require_matrices(input, false);
    const SingularShapes shapes(input.view, plan.param<bool>("full_matrices"));
    const bool gives_vectors = plan.param<bool>("vectors");
    add_result(plan.output(0), shapes.real, shapes.values);
    plan_decomposition(plan, input.view, gives_vectors ? 8 : 4);
    if (!gives_vectors) return;
    add_result(plan.output(1), shapes.dtype, shapes.u, shapes.order);
    add_result(plan.output(2), shapes.dtype, shapes.vh, shapes.order);
  }

  static void run(const Run& run) {
    std::optional<SingularVectors> vectors;
    if (run.param<bool>("vectors")) vectors = {result(run, 1), result(run, 2)};
    decompose_singular(run, Operand::of(run), result(run), vectors ? &*vectors : nullptr);
  }
};

ONEPATH_OPERATOR(Cholesky);
ONEPATH_OPERATOR(Eigh);
ONEPATH_OPERATOR(Svd);

}  // namespace
}  // namespace onepath::array
