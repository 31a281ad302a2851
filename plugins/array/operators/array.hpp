// What the array operators share: their inputs, results, parameters and estimates.
#pragma once

#include <fmt/format.h>

#include <onepath/sdk/params.hpp>
#include <onepath/sdk/registration.hpp>

#include "kernels/lines.hpp"
#include "libraries.hpp"

namespace onepath::array {

// With one output. The inputs are arrays with those names.
Declaration declaration(std::string name, std::string doc, std::vector<Param> params = {},
                        const std::vector<std::string>& inputs = {"array"});

Param axes_param(std::string name, std::string doc);

// Those that the parameter names, in ascending order, or else all.
Axes axes_in(const Call& call, const char* name, const Shape& shape);

// As numpy.result_type, for which int8, uint8 and float16 make float16.
onepath_dtype common_type(std::vector<onepath_dtype> dtypes);

// Of a sum or a product: integers widen to 64 bits.
onepath_dtype total_type(onepath_dtype dtype);

void require_order(const View& view);  // throws for complex numbers

View plain_input(const Call& call, std::size_t index = 0);
View read_plain_input(const Plan& plan, std::size_t index = 0);

// With an `order`, the result is laid out so that its permutation by that is dense.
void add_result(const Output& output, onepath_dtype dtype, const Shape& shape,
                const Axes& order = {});
void add_view(const Output& output, const std::string& name, const Value& source,
              const std::string& buffer, const View& view);
View result(const Run& run, std::size_t index = 0);

// A result of one element also goes into the report, as "value".
void report_if_single(const Run& run, const View& view);

void reserve(const Plan& plan, onepath_dtype dtype, const Shape& shape);
void reserve_unless_dense(const Plan& plan, const View& view, onepath_dtype dtype);

// For a kernel that takes that long for each element on one thread.
void estimate_pass(const Plan& plan, std::size_t elements, double nanoseconds);

// Says that the step takes that long, and needs that library on a GPU.
void estimate_library(const Plan& plan, Library library, double cpu_seconds, double cuda_seconds);

// How far the libraries of the two paths may differ, in float32.
inline constexpr double library_tolerance = 1e-3;

// For an operator whose plan does all.
struct OnlyViews {
  static void run(const Run& /*run*/) {}
};

}  // namespace onepath::array
