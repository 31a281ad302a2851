// array.random
#include "kernels/random.hpp"

#include <cmath>

#include "operators/array.hpp"

namespace onepath::array {
namespace {

struct Random {
  static Declaration declare() {
    const auto number = [](const char* name, const char* doc) {
      return Param{.name = name, .type = Type::number, .doc = doc};
    };
    Param deviation = number("std", "normal: the standard deviation. By default 1.");
    deviation.minimum = 0;
    Declaration declared = declaration(
        "array.random", "Make an array of random numbers, the same on every path.",
        {{.name = "shape",
          .type = Type::integer,
          .doc = "The sizes.",
          .required = true,
          .list = true,
          .minimum = 0},
         choice_param("distribution", "The distribution.", {"uniform", "normal", "integers"}),
         numeric::dtype_param("By default float64, or int64 for integers."),
         number("low", "uniform, integers: the lowest value. By default 0."),
         number("high", "uniform, integers: all values are below it. For uniform, by default 1."),
         number("mean", "normal: the mean. By default 0."),
         deviation,
         {.name = "seed",
          .type = Type::integer,
          .doc = "By default it follows from --seed, the job and the step.",
          .minimum = 0}},
        {});
    declared.tolerance = 1e-5;  // of normal numbers, whose logarithms and sines differ
    return declared;
  }

  struct Draw {
    explicit Draw(const Call& call)
        : distribution(call.param<std::string>("distribution")),
          dtype(dtype_named(call.optional_param<std::string>("dtype").value_or(
              distribution == "integers" ? "int64" : "float64"))),
          first(call.optional_param<double>(is_normal() ? "mean" : "low").value_or(0)),
          second(call.optional_param<double>(is_normal() ? "std" : "high").value_or(1)) {}

    bool is_normal() const { return distribution == "normal"; }

    std::string distribution;
    onepath_dtype dtype;
    double first;
    double second;
  };

  static void check_integers(const Call& call, const Draw& draw) {
    if (numeric::is_inexact(draw.dtype))
      throw Error("integers cannot be of " + name_of(draw.dtype));
    if (!call.optional_param<double>("high")) throw Error("integers need 'high'");
    const int bits = draw.dtype == ONEPATH_BOOL8 ? 1 : 8 * static_cast<int>(size_of(draw.dtype));
    const bool has_sign = bits > 1 && !numeric::holds_unsigned(draw.dtype);
    const double end = std::ldexp(1.0, has_sign ? bits - 1 : bits);
    const double lowest = has_sign ? -end : 0;
    for (const double bound : {draw.first, draw.second}) {
      if (bound == std::floor(bound) && bound >= lowest && bound <= end) continue;
      throw Error(fmt::format("for {}, 'low' and 'high' must be whole, from {:.0f} to {:.0f}",
                              name_of(draw.dtype), lowest, end));
    }
  }

  static void check(const Call& call) {
    Draw draw(call);
    for (const std::string name : {"low", "high", "mean", "std"}) {
      const bool is_of_normal = name == "mean" || name == "std";
      if (call.optional_param<double>(name.c_str()) && is_of_normal != draw.is_normal()) {
        throw Error(fmt::format("the distribution '{}' has no '{}'", draw.distribution, name));
      }
    }
    numeric::size_of_shape(call.param<Shape>("shape"));
    if (draw.distribution == "integers") {
      check_integers(call, draw);
    } else if (numeric::working_type(draw.dtype) != draw.dtype) {
      throw Error(fmt::format("{} numbers cannot be of {}; draw float32 or float64",
                              draw.distribution, name_of(draw.dtype)));
    }
    const auto as_stored = [&](double value) {
      return numeric::part_of(draw.dtype) == ONEPATH_FLOAT32 ? static_cast<float>(value) : value;
    };
    const double first = as_stored(draw.first);
    const double second = as_stored(draw.second);
    if (!std::isfinite(as_stored(second - first))) {
      throw Error("the range is too wide for " + name_of(draw.dtype));
    }
    if (!draw.is_normal() && first >= second) throw Error("'low' must be below 'high'");
  }

  static void plan(const Plan& plan) {
    const Draw draw(plan);
    const auto shape = plan.param<Shape>("shape");
    add_result(plan.output(), draw.dtype, shape);
    estimate_pass(plan, numeric::size_of_shape(shape), draw.is_normal() ? 20 : 5);
  }

  static void run(const Run& run) {
    const Draw draw(run);
    const std::uint64_t seed = run.optional_param<std::uint64_t>("seed").value_or(run.seed());
    if (draw.is_normal()) return draw_normal(run, seed, draw.first, draw.second, result(run));
    if (draw.distribution == "uniform") {
      return draw_uniform(run, seed, draw.first, draw.second, result(run));
    }
    const auto low = static_cast<__int128_t>(draw.first);
    const auto most = static_cast<__int128_t>(draw.second) - low - 1;
    draw_integers(run, seed, static_cast<std::uint64_t>(low), static_cast<std::uint64_t>(most),
                  result(run));
  }
};

ONEPATH_OPERATOR(Random);

}  // namespace
}  // namespace onepath::array
