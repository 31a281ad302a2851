#include "formula/functions.hpp"

#include <fmt/core.h>
#include <onepath/sdk/nearest_name.hpp>

#include <cmath>
#include <limits>
#include <numbers>

#include "formula/complex.hpp"

namespace onepath::formula {
namespace {

using Terms = std::span<const Term>;
using std::numbers::ln10, std::numbers::ln2, std::numbers::pi;

// What becomes of the arguments' common type.
enum class Domain {
  any,
  numbers,   // bool becomes int64
  inexact,   // bool and integers become float64
  bits,      // floats are refused
  integers,  // both of those
  truth,     // all become bool
  unchanged  // the function sees to their types itself
};

// It gets arguments of one type, unless its domain is `unchanged`.
using Body = Term (*)(Terms);

struct Function {
  std::size_t fewest;
  std::size_t most;
  Domain domain;
  Body on_reals;
  Body on_complex = nullptr;
};

// A result in the arguments' kind of register keeps their precision.
Term result_of(Wire wire, const Term& argument) {
  const bool is_half = argument.dtype == ONEPATH_FLOAT16 && wire.is_real();
  return is_half ? Term::of(wire).cast(ONEPATH_FLOAT16) : Term::of(wire);
}

Term result_of(Pair pair, const Term&) {
  return {numeric::complex_of(pair.re.type()), pair.re, pair.im};
}

Pair pair_of(const Term& term) { return {term.re, *term.im}; }

// Makes a Body of a function of one or two wires or pairs.
template <auto function>
Term body(Terms terms) {
  using Given = decltype(function);
  if constexpr (std::is_invocable_v<Given, Wire>) {
    return result_of(function(terms[0].re), terms[0]);
  } else if constexpr (std::is_invocable_v<Given, Wire, Wire>) {
    return result_of(function(terms[0].re, terms[1].re), terms[0]);
  } else if constexpr (std::is_invocable_v<Given, Pair>) {
    return result_of(function(pair_of(terms[0])), terms[0]);
  } else {
    return result_of(function(pair_of(terms[0]), pair_of(terms[1])), terms[0]);
  }
}

template <Op op>
Term plain(Terms terms) {
  const Wire a = terms[0].re;
  return result_of(terms.size() == 1 ? apply(op, a) : apply(op, a, terms[1].re), terms[0]);
}

template <onepath_dtype dtype>
Term body_of_cast(Terms terms) {
  return terms[0].cast(dtype);
}

template <Op op>
Term swapped(Terms terms) {
  return Term::of(apply(op, terms[1].re, terms[0].re));
}

Term itself(Terms terms) { return terms[0]; }

template <Op op, Op on_bools>
Term plain_or_logical(Terms terms) {
  return terms[0].dtype == ONEPATH_BOOL8 ? plain<on_bools>(terms) : plain<op>(terms);
}

template <Op op>
Term rounding(Terms terms) {
  return terms[0].re.is_real() ? plain<op>(terms) : terms[0];
}

Term absolute(Terms terms) {
  return terms[0].dtype == ONEPATH_BOOL8 ? terms[0] : plain<Op::absolute>(terms);
}

Wire inverted(Wire a) { return ~a; }
Wire zero_like(Wire a) { return a.like(0); }
Wire squared(Wire a) { return a * a; }
Wire reciprocal(Wire a) { return a.like(1) / a; }
Wire in_degrees(Wire a) { return a * a.like(180 / pi); }
Wire in_radians(Wire a) { return a * a.like(pi / 180); }
Wire real_angle(Wire a) { return apply(Op::atan2, a.like(0), a); }
Wire sign_bit(Wire a) { return apply(Op::copy_sign, a.like(1), a) < a.like(0); }
Wire lesser_number(Wire a, Wire b) { return choose((a <= b) | is_nan(b), a, b); }
Wire greater_number(Wire a, Wire b) { return choose((b <= a) | is_nan(b), a, b); }

Wire signum(Wire a) {
  const Wire zero = a.like(0);
  return choose(zero < a, a.like(1), choose(a < zero, a.like(-1), magnitude(a)));
}

Wire heaviside(Wire a, Wire at_zero) {
  return choose(equals(a, a.like(0)), at_zero, apply(Op::maximum, signum(a), a.like(0)));
}

// These three raise e to no positive power, so nothing overflows.
Wire softplus(Wire a) {
  return apply(Op::maximum, a, a.like(0)) + apply(Op::log1p, apply(Op::exp, -magnitude(a)));
}

Wire sigmoid(Wire a) {
  const Wire small = apply(Op::exp, -magnitude(a));
  const Wire one = a.like(1);
  return choose(a < a.like(0), small, one) / (one + small);
}

Wire log_add_exp(Wire a, Wire b) {
  const Wire gap = choose(equals(a, b), a.like(0), magnitude(a - b));  // equal infinities too
  return apply(Op::maximum, a, b) + apply(Op::log1p, apply(Op::exp, -gap));
}

Wire real_power(Wire base, Wire exponent) {
  if (!base.is_real()) return apply(Op::integer_power, base, exponent);
  const std::optional<double> known = exponent.constant<double>();
  if (known == 0.5) return apply(Op::square_root, base);
  return known == -1 ? reciprocal(base) : apply(Op::pow, base, exponent);
}

Term power(Terms terms) {
  const std::optional<double> exponent = terms[1].re.constant<double>();
  if (exponent == 2) return body<squared>(terms);
  if (terms[0].re.is_real() || exponent.value_or(0) >= 0) return body<real_power>(terms);
  return Term::of(real_power(terms[0].re.as(ONEPATH_FLOAT64), terms[1].re.as(ONEPATH_FLOAT64)));
}

Wire real_part(Pair a) { return a.re; }
Wire imaginary_part(Pair a) { return a.im; }
Wire differ(Pair a, Pair b) { return ~complex::equal(a, b); }
Wire has_nan(Pair a) { return is_nan(a.re) | is_nan(a.im); }
Wire has_infinity(Pair a) { return is_infinite(a.re) | is_infinite(a.im); }
Wire has_finite_parts(Pair a) { return is_finite(a.re) & is_finite(a.im); }
Pair complex_square(Pair a) { return complex::multiply(a, a); }
Pair joined(Wire re, Wire im) { return {re, im}; }

template <int base>
Pair complex_logarithm(Pair a) {
  const Pair natural = complex::log(a);
  const Wire factor = a.re.like(1 / (base == 2 ? ln2 : ln10));
  return {natural.re * factor, natural.im * factor};
}

Term where(Terms terms) {
  const Wire condition = terms[0].cast(ONEPATH_BOOL8).re;
  const onepath_dtype dtype = common_type(terms.subspan(1));
  const Term a = terms[1].cast(dtype);
  const Term b = terms[2].cast(dtype);
  Term chosen{dtype, choose(condition, a.re, b.re)};
  if (a.im) chosen.im = choose(condition, *a.im, *b.im);
  return chosen;
}

Term clip(Terms terms) {
  const Term raised = call_function("maximum", terms.first(2));
  return call_function("minimum", std::array{raised, terms[2]});
}

Term round_to_decimals(Terms terms) {
  const std::optional<std::int64_t> decimals = terms.size() == 1 ? 0 : terms[1].integer();
  if (!decimals) throw Error("the decimals of round must be a constant integer");
  const Term value = terms[0].widened();
  if (!value.re.is_real() && *decimals >= 0) return value;
  const auto rounded = [&](Wire part) {
    if (*decimals == 0) return apply(Op::round_to_even, part);
    if (!part.is_real()) part = part.as(ONEPATH_FLOAT64);
    const Wire unit = part.like(std::pow(10.0, std::abs(static_cast<double>(*decimals))));
    return *decimals > 0 ? apply(Op::round_to_even, part * unit) / unit
                         : apply(Op::round_to_even, part / unit) * unit;
  };
  if (value.im) return {value.dtype, rounded(value.re), rounded(*value.im)};
  return Term::of(rounded(value.re)).cast(value.dtype);
}

struct Entry {
  std::string_view names;  // with a space between synonyms
  Function function;
};

using enum Domain;

constexpr Entry entries[] = {
    {"add", {2, 2, any, plain_or_logical<Op::add, Op::bit_or>, body<complex::add>}},
    {"subtract", {2, 2, numbers, plain<Op::subtract>, body<complex::subtract>}},
    {"multiply", {2, 2, any, plain_or_logical<Op::multiply, Op::bit_and>, body<complex::multiply>}},
    {"divide true_divide", {2, 2, inexact, plain<Op::divide>, body<complex::divide>}},
    {"floor_divide", {2, 2, numbers, plain<Op::floor_divide>}},
    {"remainder mod", {2, 2, numbers, plain<Op::modulo>}},
    {"fmod", {2, 2, numbers, plain<Op::truncated_modulo>}},
    {"power pow", {2, 2, numbers, power, body<complex::power>}},
    {"negative", {1, 1, numbers, plain<Op::negate>, body<complex::negate>}},
    {"positive", {1, 1, numbers, itself, itself}},
    {"square", {1, 1, numbers, body<squared>, body<complex_square>}},
    {"reciprocal", {1, 1, inexact, body<reciprocal>, body<complex::reciprocal>}},
    {"abs absolute", {1, 1, any, absolute, body<complex::modulus>}},
    {"fabs", {1, 1, inexact, absolute}},
    {"sign", {1, 1, numbers, body<signum>, body<complex::sign>}},
    {"copysign", {2, 2, inexact, plain<Op::copy_sign>}},
    {"heaviside", {2, 2, inexact, body<heaviside>}},

    {"less", {2, 2, any, plain<Op::less>}},
    {"less_equal", {2, 2, any, plain<Op::less_equal>}},
    {"greater", {2, 2, any, swapped<Op::less>}},
    {"greater_equal", {2, 2, any, swapped<Op::less_equal>}},
    {"equal", {2, 2, any, plain<Op::equal>, body<complex::equal>}},
    {"not_equal", {2, 2, any, plain<Op::not_equal>, body<differ>}},
    {"isnan", {1, 1, inexact, body<is_nan>, body<has_nan>}},
    {"isinf", {1, 1, inexact, body<is_infinite>, body<has_infinity>}},
    {"isfinite", {1, 1, inexact, body<is_finite>, body<has_finite_parts>}},
    {"signbit", {1, 1, inexact, body<sign_bit>}},

    {"logical_and", {2, 2, truth, plain<Op::bit_and>}},
    {"logical_or", {2, 2, truth, plain<Op::bit_or>}},
    {"logical_xor", {2, 2, truth, plain<Op::bit_xor>}},
    {"logical_not", {1, 1, truth, body<inverted>}},
    {"bitwise_and", {2, 2, bits, plain<Op::bit_and>}},
    {"bitwise_or", {2, 2, bits, plain<Op::bit_or>}},
    {"bitwise_xor", {2, 2, bits, plain<Op::bit_xor>}},
    {"invert bitwise_not", {1, 1, bits, body<inverted>}},
    {"left_shift", {2, 2, integers, plain<Op::shift_left>}},
    {"right_shift", {2, 2, integers, plain<Op::shift_right>}},

    {"minimum min", {2, 2, any, plain_or_logical<Op::minimum, Op::bit_and>}},
    {"maximum max", {2, 2, any, plain_or_logical<Op::maximum, Op::bit_or>}},
    {"fmin", {2, 2, any, body<lesser_number>}},
    {"fmax", {2, 2, any, body<greater_number>}},
    {"clip", {3, 3, any, clip}},
    {"where", {3, 3, unchanged, where}},
    {"floor", {1, 1, any, rounding<Op::round_down>}},
    {"ceil", {1, 1, any, rounding<Op::round_up>}},
    {"trunc fix", {1, 1, any, rounding<Op::round_to_zero>}},
    {"rint", {1, 1, inexact, round_to_decimals, round_to_decimals}},
    {"round around", {1, 2, unchanged, round_to_decimals}},

    {"sqrt", {1, 1, inexact, plain<Op::square_root>, body<complex::sqrt>}},
    {"cbrt", {1, 1, inexact, plain<Op::cbrt>}},
    {"hypot", {2, 2, inexact, plain<Op::hypot>}},
    {"exp", {1, 1, inexact, plain<Op::exp>, body<complex::exp>}},
    {"exp2", {1, 1, inexact, plain<Op::exp2>}},
    {"expm1", {1, 1, inexact, plain<Op::expm1>}},
    {"log", {1, 1, inexact, plain<Op::log>, body<complex::log>}},
    {"log2", {1, 1, inexact, plain<Op::log2>, body<complex_logarithm<2>>}},
    {"log10", {1, 1, inexact, plain<Op::log10>, body<complex_logarithm<10>>}},
    {"log1p", {1, 1, inexact, plain<Op::log1p>}},
    {"logaddexp", {2, 2, inexact, body<log_add_exp>}},
    {"softplus", {1, 1, inexact, body<softplus>}},
    {"sigmoid", {1, 1, inexact, body<sigmoid>}},
    {"erf", {1, 1, inexact, plain<Op::erf>}},

    {"sin", {1, 1, inexact, plain<Op::sin>, body<complex::sin>}},
    {"cos", {1, 1, inexact, plain<Op::cos>, body<complex::cos>}},
    {"tan", {1, 1, inexact, plain<Op::tan>, body<complex::tan>}},
    {"sinh", {1, 1, inexact, plain<Op::sinh>, body<complex::sinh>}},
    {"cosh", {1, 1, inexact, plain<Op::cosh>, body<complex::cosh>}},
    {"tanh", {1, 1, inexact, plain<Op::tanh>, body<complex::tanh>}},
    {"arcsin asin", {1, 1, inexact, plain<Op::asin>}},
    {"arccos acos", {1, 1, inexact, plain<Op::acos>}},
    {"arctan atan", {1, 1, inexact, plain<Op::atan>}},
    {"arctan2 atan2", {2, 2, inexact, plain<Op::atan2>}},
    {"arcsinh asinh", {1, 1, inexact, plain<Op::asinh>}},
    {"arccosh acosh", {1, 1, inexact, plain<Op::acosh>}},
    {"arctanh atanh", {1, 1, inexact, plain<Op::atanh>}},
    {"degrees rad2deg", {1, 1, inexact, body<in_degrees>}},
    {"radians deg2rad", {1, 1, inexact, body<in_radians>}},

    {"real", {1, 1, any, itself, body<real_part>}},
    {"imag", {1, 1, any, body<zero_like>, body<imaginary_part>}},
    {"conj conjugate", {1, 1, numbers, itself, body<complex::conjugate>}},
    {"angle", {1, 1, inexact, body<real_angle>, body<complex::angle>}},
    {"complex", {2, 2, inexact, body<joined>}},

    {"fill_nodata", {2, 2, any, itself, itself}},  // of a value that has none
    {"int", {1, 1, unchanged, body_of_cast<ONEPATH_INT64>}},
    {"float", {1, 1, unchanged, body_of_cast<ONEPATH_FLOAT64>}},
    {"index fftfreq", {1, 1, unchanged, nullptr}},
    {"size", {0, 2, unchanged, nullptr}}};

using Functions = std::map<std::string, Function, std::less<>>;

// A type's name is a cast, which has no body.
const Functions& functions() {
  static const Functions all = [] {
    Functions named;
    for (const auto& [names, function] : entries) {
      const std::size_t space = names.find(' ');
      named.emplace(names.substr(0, space), function);
      named.emplace(names.substr(space + 1), function);
    }
    for (const onepath_dtype dtype : all_dtypes) {
      named.emplace(name_of(dtype), Function{1, 1, unchanged, nullptr});
    }
    return named;
  }();
  return all;
}

onepath_dtype type_within(Domain domain, std::string_view name, onepath_dtype common) {
  const bool is_inexact = numeric::is_inexact(common);
  if (is_inexact && (domain == bits || domain == integers)) {
    throw Error(fmt::format("{} takes integers, not {}{}", name, name_of(common),
                            name == "bitwise_xor" ? "; a power is written **" : ""));
  }
  if (domain == truth) return ONEPATH_BOOL8;
  if (is_inexact || domain == any || domain == bits) return common;
  return domain == inexact ? ONEPATH_FLOAT64 : ONEPATH_INT64;
}

Term call_in_common_type(std::string_view name, const Function& function, Terms arguments) {
  const onepath_dtype dtype = type_within(function.domain, name, common_type(arguments));
  const Body chosen = numeric::holds_complex(dtype) ? function.on_complex : function.on_reals;
  if (chosen == nullptr) throw Error(fmt::format("{} does not take complex numbers", name));
  std::vector<Term> alike;
  for (const Term& argument : arguments) alike.push_back(argument.cast(dtype));
  return chosen(alike);
}

// Python's integers do not wrap, so a literal such as 10**20 becomes a float.
Term without_overflow(const Term& result, const Function& function, Terms arguments) {
  const bool is_arithmetic = function.domain == any || function.domain == numbers;
  if (!result.integer() || !is_arithmetic) return result;
  std::vector<Term> reals;
  for (const Term& argument : arguments) reals.push_back(argument.cast(ONEPATH_FLOAT64));
  const Term real = function.on_reals(reals);
  const double value = real.re.constant<double>().value_or(0);
  const auto wrapped = static_cast<double>(*result.integer());
  const bool divides_by_zero = std::isinf(value) && function.on_reals != power;
  return !divides_by_zero && std::abs(value - wrapped) >= 0x1p63 ? real : result;
}

}  // namespace

std::string_view without_module(std::string_view name) {
  for (const std::string_view prefix : {"np.", "numpy."}) {
    if (name.starts_with(prefix)) return name.substr(prefix.size());
  }
  return name;
}

std::optional<Number> constant_named(std::string_view name) {
  name = without_module(name);
  if (name == "pi") return pi;
  if (name == "e") return std::numbers::e;
  if (name == "inf") return std::numeric_limits<double>::infinity();
  if (name == "nan") return std::numeric_limits<double>::quiet_NaN();
  if (name == "True" || name == "true") return true;
  if (name == "False" || name == "false") return false;
  return std::nullopt;
}

std::optional<std::string> objection_to_call(const std::string& name, std::size_t arguments) {
  const auto found = functions().find(name);
  if (found == functions().end()) {
    const std::string last = name.substr(name.rfind('.') + 1);
    for (const char* total : {"sum", "prod", "mean", "std", "var", "min", "max", "any", "all"}) {
      if (last != total) continue;
      return fmt::format("a formula goes element by element; array.reduce gives the {}", total);
    }
    std::vector<std::string> known;
    for (const auto& entry : functions()) known.push_back(entry.first);
    return fmt::format("unknown function '{:.40}'; did you mean '{}'?", name,
                       nearest_name(name, known));
  }
  const Function& function = found->second;
  if (arguments >= function.fewest && arguments <= function.most) return std::nullopt;
  return fmt::format("{} takes {}{} argument{}, not {}", name,
                     function.fewest < function.most ? fmt::format("{} to ", function.fewest) : "",
                     function.most, function.most == 1 ? "" : "s", arguments);
}

bool is_about_grid(std::string_view name) {
  return name == "index" || name == "size" || name == "fftfreq";
}

Term call_function(std::string_view name, Terms arguments) {
  const Function& function = functions().find(name)->second;
  if (function.on_reals == nullptr) return arguments[0].cast(dtype_named(std::string(name)));
  Term result = function.domain == unchanged ? function.on_reals(arguments)
                                             : call_in_common_type(name, function, arguments);
  const bool is_weak = std::ranges::all_of(arguments, &Term::is_weak);
  if (is_weak) result = without_overflow(result, function, arguments);
  result.is_weak = is_weak;
  return result;
}

}  // namespace onepath::formula
