#include "operators/array.hpp"

#include <array>
#include <numeric>

namespace onepath::array {

Declaration declaration(std::string name, std::string doc, std::vector<Param> params,
                        const std::vector<std::string>& inputs) {
  Declaration declared{.name = std::move(name),
                       .doc = std::move(doc),
                       .outputs = {{"array", kind}},
                       .params = std::move(params)};
  for (const std::string& input : inputs) declared.inputs.push_back({input, kind});
  return declared;
}

Param axes_param(std::string name, std::string doc) {
  return {.name = std::move(name), .type = Type::integer, .doc = std::move(doc), .list = true};
}

Axes axes_in(const Call& call, const char* name, const Shape& shape) {
  const auto given = call.optional_param<Shape>(name);
  Axes axes =
      given ? numeric::axes_of(*given, shape) : numeric::order_ending_with({}, shape.size());
  std::ranges::sort(axes);
  return axes;
}

onepath_dtype common_type(std::vector<onepath_dtype> dtypes) {
  std::ranges::partition(dtypes, numeric::is_inexact);
  return std::accumulate(dtypes.begin(), dtypes.end(), dtypes.at(0), numeric::promoted);
}

onepath_dtype total_type(onepath_dtype dtype) {
  if (numeric::is_inexact(dtype)) return dtype;
  return numeric::holds_unsigned(dtype) ? ONEPATH_UINT64 : ONEPATH_INT64;
}

void require_order(const View& view) {
  if (!numeric::holds_complex(view.dtype)) return;
  throw Error("complex numbers have no order; take real(x) or abs(x) in a formula first");
}

View plain_input(const Call& call, std::size_t index) {
  return View::of(call.input(index)[plain_buffer(call.input(index))]);
}

View read_plain_input(const Plan& plan, std::size_t index) {
  return View::of(plan.input(index).read(plain_buffer(plan.input(index))));
}

void add_result(const Output& output, onepath_dtype dtype, const Shape& shape, const Axes& order) {
  const View wanted = View::dense(nullptr, dtype, shape);
  if (std::ranges::is_sorted(order)) return output.add(data_buffer, dtype, shape);
  const View stored = View::dense(nullptr, dtype, wanted.permuted(order).shape);
  output.add(data_buffer, dtype, stored.shape);
  Axes back(order.size());
  for (std::size_t axis = 0; axis < order.size(); ++axis) back[order[axis]] = axis;
  add_view(output, data_buffer, output, data_buffer, stored.permuted(back));
}

void add_view(const Output& output, const std::string& name, const Value& source,
              const std::string& buffer, const View& view) {
  output.add_view(name, source, buffer, view.shape, view.strides, view.offset);
}

View result(const Run& run, std::size_t index) { return View::of(run.output(index)[data_buffer]); }

void report_if_single(const Run& run, const View& view) {
  if (view.size() != 1) return;
  const auto fetch = [&]<class T>(T) { return run.read_back(view.as<T>()); };
  numeric::with_dtype(view.dtype, [&]<class T>(T zero) {
    const T value = fetch(zero);
    if constexpr (numeric::is_complex<T>) {
      run.set_result("value", std::vector<double>{value.re, value.im});
    } else if constexpr (std::is_same_v<T, numeric::Half>) {
      run.set_result("value", numeric::widened(value));
    } else if constexpr (std::is_same_v<T, std::uint64_t>) {
      value > INT64_MAX ? run.set_result("value", static_cast<double>(value))
                        : run.set_result("value", value);
    } else {
      run.set_result("value", value);
    }
  });
}

void reserve(const Plan& plan, onepath_dtype dtype, const Shape& shape) {
  plan.reserve_scratch(numeric::size_of_shape(shape) * size_of(dtype));
}

void reserve_unless_dense(const Plan& plan, const View& view, onepath_dtype dtype) {
  if (!view.is_dense() || view.dtype != dtype) reserve(plan, dtype, view.shape);
}

void estimate_pass(const Plan& plan, std::size_t elements, double nanoseconds) {
  constexpr double threads_a_device_is_worth = 150;
  const double seconds = static_cast<double>(elements) * nanoseconds * 1e-9;
  plan.estimate("cpu", seconds);
  plan.estimate("cuda", 10e-6 + seconds / threads_a_device_is_worth);
}

void estimate_library(const Plan& plan, Library library, double cpu_seconds, double cuda_seconds) {
  // Opening it, its handle and its first kernel, in the order of Library.
  constexpr std::array<std::pair<const char*, double>, 4> startups{
      {{"cuBLAS", 0.17}, {"cuSOLVER", 0.23}, {"cuSPARSE", 0.1}, {"cuFFT", 0.05}}};
  const auto& [name, seconds] = startups[static_cast<std::size_t>(library)];
  plan.estimate_startup("cuda", name, seconds);
  plan.estimate("cpu", cpu_seconds);
  plan.estimate("cuda", 20e-6 + cuda_seconds);
}

}  // namespace onepath::array
