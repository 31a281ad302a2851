// array.matmul
#include "kernels/matrices.hpp"
#include "operators/stacks.hpp"

namespace onepath::array {
namespace {

// The operands as stacks of matrices: (stack, rows, depth) times (stack, depth, columns).
struct MatrixProduct {
  explicit MatrixProduct(const Call& call) : a(Operand::of(call, 0)), b(Operand::of(call, 1)) {
    if (call.param<bool>("transpose_a")) a = a.transposed();
    if (call.param<bool>("transpose_b")) b = b.transposed();
    const auto refuse = [&](const char* why) {
      const auto text = [&](std::size_t index, const char* flag) {
        const Operand given = Operand::of(call, index);
        return given.shape_text() + (call.param<bool>(flag) ? " transposed" : "");
      };
      throw Error(fmt::format("the shapes {} and {} do not fit: {}", text(0, "transpose_a"),
                              text(1, "transpose_b"), why));
    };
    if (a.view.rank() == 0 || b.view.rank() == 0) refuse("a number is multiplied in a formula");
    const bool has_rows = a.view.rank() > 1;
    const bool has_columns = b.view.rank() > 1;
    if (!has_rows) a.view = a.view.with_new_axis(0);
    if (!has_columns) b.view = b.view.with_new_axis(1);
    rows = a.view.shape[a.view.rank() - 2];
    depth = a.view.shape.back();
    columns = b.view.shape.back();
    if (b.view.shape[b.view.rank() - 2] != depth) refuse("a's columns must be as many as b's rows");
    const auto common =
        numeric::broadcast_shape(stack_shape(a.view.shape), stack_shape(b.view.shape));
    if (!common) refuse("their stacks do not broadcast");
    shape = stack = common.value_or(Shape());
    if ((a.sparse || b.sparse) && !stack.empty()) refuse("a sparse matrix takes no stack");
    if (has_rows) shape.push_back(rows);
    if (has_columns) shape.push_back(columns);
    dtype = numeric::promoted(a.view.dtype, b.view.dtype);
    count = static_cast<std::int64_t>(numeric::size_of_shape(stack));
  }

  bool is_sparse() const { return a.sparse || b.sparse; }

  // Without a copy, if BLAS can take it so.
  std::optional<View> in_place(const View& view) const {
    const Shape sides(view.shape.end() - 2, view.shape.end());
    auto stacked = stack.empty()
                       ? view.with_new_axis(0)
                       : view.broadcast_to(joined(stack, sides)).reshaped(joined({count}, sides));
    const bool fits = view.dtype == numeric::working_type(dtype) && stacked &&
                      stacked->strides[0] >= 0 && MatrixLayout::of(*stacked);
    return fits ? stacked : std::nullopt;
  }

  // A dense stack of all its matrices, or of its only one.
  View copied(const Run& run, const View& view, onepath_dtype as) const {
    const Shape sides(view.shape.end() - 2, view.shape.end());
    const bool is_alone = numeric::size_of_shape(stack_shape(view.shape)) == 1;
    return as_stack(as_dense(run, is_alone ? view : view.broadcast_to(joined(stack, sides)), as));
  }

  View for_blas(const Run& run, const View& view) const {
    if (const auto stacked = in_place(view)) return *stacked;
    const View dense = copied(run, view, numeric::working_type(dtype));
    return dense.broadcast_to({count, dense.shape[1], dense.shape[2]});
  }

  Operand a;
  Operand b;
  Shape stack;
  Shape shape;  // of the result
  onepath_dtype dtype;
  std::int64_t count;
  std::int64_t rows;
  std::int64_t depth;
  std::int64_t columns;
};

// c = a b. The other operand's columns must lie side by side, and so must the result's.
void multiply_sparse(const Run& run, Sparse a, const Operand& b, const View& c) {
  if (a.values.size() == 0) return fill_with_zeros(run, View::dense(c.data(), c.dtype, c.shape));
  const onepath_dtype working = numeric::working_type(c.dtype);
  const bool is_direct = c.is_dense() && c.dtype == working;
  const View out = is_direct ? c : temporary(run, working, c.shape);
  a.values = as_dense(run, a.values, working);
  product_with(run, a, c.shape[1])(as_dense(run, b.plain(run), working), out);
  // Through int64, integers wrap instead of being clamped.
  if (!is_direct)
    copy(run, numeric::is_inexact(c.dtype) ? out : dense_copy(run, out, ONEPATH_INT64), c);
}

void multiply_dense(const Run& run, const MatrixProduct& product, const View& c) {
  const onepath_dtype working = numeric::working_type(c.dtype);
  View a = product.for_blas(run, product.a.view);
  View b = product.for_blas(run, product.b.view);
  const View whole = c.dtype == working ? c : temporary(run, working, c.shape);
  View out = whole;
  // A stack times one matrix is one tall product.
  const auto tall = product.count > 1 && b.strides[0] == 0
                        ? a.reshaped({1, product.count * product.rows, product.depth})
                        : std::nullopt;
  if (tall && MatrixLayout::of(*tall)) {
    a = *tall;
    b = b.narrowed(0, 0, 1);
    out = View::dense(whole.data(), working, {1, a.shape[1], product.columns});
  }
  multiply(run, a, b, out, run.param<bool>("tf32"));
  if (c.dtype != working) copy(run, whole, c);
}

struct Matmul {
  static Declaration declare() {
    Declaration declared = declaration(
        "array.matmul",
        "Multiply matrices, vectors or stacks, as NumPy's @ does. Either may be sparse.",
        {flag_param("transpose_a", "Swap the last two axes of a."),
         flag_param("transpose_b", "Swap the last two axes of b."),
         flag_param("tf32", "Let a GPU round float32 operands to 11 bits, for its tensor cores.")},
        {"a", "b"});
    declared.tolerance = library_tolerance;
    return declared;
  }

  static void plan(const Plan& plan) {
    const MatrixProduct product(plan);
    add_result(plan.output(), product.dtype, product.shape);
    const onepath_dtype working = numeric::working_type(product.dtype);
    if (product.dtype != working || product.b.sparse) reserve(plan, working, product.shape);
    for (const std::size_t index : {0, 1}) {
      Operand::read(plan, index);
      const Operand& operand = index == 0 ? product.a : product.b;
      const bool stays_sparse = operand.sparse && (index == 0 || !product.a.sparse);
      if (!stays_sparse && (operand.sparse || !product.in_place(operand.view))) {
        reserve(plan, working, operand.view.shape);
      }
    }
    estimate(plan, product);
  }

  static void estimate(const Plan& plan, const MatrixProduct& product) {
    const std::size_t size = numeric::size_of_shape(product.shape);
    if (const auto& sparse = product.a.sparse ? product.a.sparse : product.b.sparse) {
      const double terms = static_cast<double>(sparse->values.size()) *
                           static_cast<double>(product.a.sparse ? product.columns : product.rows);
      return estimate_library(plan, Library::sparse, terms * 1e-9, terms * 1e-11);
    }
    const auto depth = static_cast<double>(product.depth);
    if (!numeric::is_inexact(product.dtype)) return estimate_pass(plan, size, depth / 2);
    const double operations = operations_factor(product.dtype) * static_cast<double>(size) * depth;
    estimate_library(plan, Library::blas, operations / 40e9, operations / 20e12);
  }

  static void prepare(const Call& call) {
    const MatrixProduct product(call);
    if (product.is_sparse()) return load(Library::sparse);
    if (numeric::is_inexact(product.dtype)) load(Library::blas);
  }

  static void run(const Run& run) {
    const MatrixProduct product(run);
    const View c = View::dense(result(run).data(), product.dtype,
                               {product.count, product.rows, product.columns});
    if (c.size() == 0 || product.depth == 0) {
      fill_with_zeros(run, c);
    } else if (product.a.sparse) {
      multiply_sparse(run, *product.a.sparse, product.b, c.at(0, 0));
    } else if (product.b.sparse) {
      multiply_sparse(run, product.b.sparse->transposed(), product.a.transposed(),
                      c.at(0, 0).transposed());
    } else if (numeric::is_inexact(product.dtype)) {
      multiply_dense(run, product, c);
    } else {
      multiply_integers(run, product.copied(run, product.a.view, ONEPATH_INT64),
                        product.copied(run, product.b.view.transposed(), ONEPATH_INT64), c);
    }
    if (product.shape.empty()) report_if_single(run, c);
  }
};

ONEPATH_OPERATOR(Matmul);

}  // namespace
}  // namespace onepath::array
