#include "formula/interval.hpp"

#include <bit>
#include <cmath>

namespace onepath::formula {
namespace {

constexpr Interval any_integer{-0x1p63, 0x1p63};
constexpr Interval exact_in_float64{-0x1p53, 0x1p53};

// For a function that is monotonic in each argument.
template <class Monotonic>
Interval over_corners(Interval a, Interval b, Monotonic function) {
  const auto [low, high] = std::minmax({function(a.low, b.low), function(a.low, b.high),
                                        function(a.high, b.low), function(a.high, b.high)});
  return {low, high};
}

Interval of_unsigned_operands(Op op, Interval a, Interval b) {
  switch (op) {
    case Op::integer_power: return {0, std::max(1.0, std::pow(a.high, b.high))};
    case Op::shift_left: return {0, a.high * std::exp2(std::min(b.high, 64.0))};
    case Op::shift_right: return {0, std::floor(a.high / std::exp2(b.low))};
    case Op::floor_divide: return {0, std::floor(a.high / std::max(b.low, 1.0))};
    case Op::truncated_modulo: return {0, std::min(a.high, b.high)};
    case Op::bit_or:
    case Op::bit_xor:
      return {0,
              std::exp2(std::bit_width(static_cast<std::uint64_t>(std::max(a.high, b.high)))) - 1};
    default: return any_integer;
  }
}

// `a` and `b` are the last two operands, or both the only one.
Interval of_operation(const Instruction& instruction, Interval a, Interval b) {
  const double farthest = std::max(-a.low, a.high);
  switch (instruction.op) {
    case Op::convert: return a;
    case Op::add: return over_corners(a, b, std::plus());
    case Op::subtract: return over_corners(a, b, std::minus());
    case Op::multiply: return over_corners(a, b, std::multiplies());
    case Op::negate: return {-a.high, -a.low};
    case Op::absolute: return {0, farthest};
    case Op::minimum: return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::maximum: return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::choose: return {std::min(a.low, b.low), std::max(a.high, b.high)};
    case Op::modulo: return {std::min(b.low + 1, 0.0), std::max(b.high - 1, 0.0)};
    case Op::bit_and:
      if (a.low < 0 && b.low < 0) return any_integer;
      return {0, std::min(a.low < 0 ? b.high : a.high, b.low < 0 ? a.high : b.high)};
    default: break;
  }
  if (a.low >= 0 && b.low >= 0) return of_unsigned_operands(instruction.op, a, b);
  const bool shrinks = instruction.op == Op::floor_divide || instruction.op == Op::shift_right;
  return shrinks ? Interval{-farthest, farthest} : any_integer;
}

Interval of_offsets(const View& view) {
  Interval offsets{static_cast<double>(view.offset), static_cast<double>(view.offset)};
  for (std::size_t axis = 0; axis < view.rank(); ++axis) {
    const auto span = static_cast<double>((view.shape[axis] - 1) * view.strides[axis]);
    (span < 0 ? offsets.low : offsets.high) += span;
  }
  return offsets;
}

Interval of_register(Wire wire, const std::vector<Interval>& earlier) {
  const Instruction& instruction = wire.instruction();
  if (wire.is_real()) return any_integer;
  if (const auto value = wire.constant<double>()) return {*value, *value};
  if (wire.type() == ONEPATH_BOOL8) return {0, 1};
  if (instruction.op == Op::narrow) {
    return Interval::of(static_cast<onepath_dtype>(instruction.detail));
  }
  if (has_source(instruction.op)) {
    const View& view = wire.builder->sources()[instruction.detail].view;
    return instruction.op == Op::load ? Interval::of(view.dtype) : of_offsets(view);
  }
  const std::vector<Register>& operands = instruction.operands;
  return of_operation(instruction, earlier[operands[operands.size() == 3 ? 1 : 0]],
                      earlier[operands.back()]);
}

}  // namespace

Interval Interval::of(onepath_dtype dtype) {
  if (dtype == ONEPATH_BOOL8) return {0, 1};
  const double count = std::exp2(8 * static_cast<double>(size_of(dtype)));
  return numeric::holds_unsigned(dtype) ? Interval{0, count - 1}
                                        : Interval{-count / 2, count / 2 - 1};
}

Interval Interval::of(Wire wire) {
  std::vector<Interval> intervals;
  for (Register id = 0; id <= wire.id; ++id) {
    const Wire next{wire.builder, id};
    const Interval found = of_register(next, intervals);
    const bool cannot_wrap =
        next.instruction().op == Op::minimum || next.instruction().op == Op::maximum;
    intervals.push_back(cannot_wrap || exact_in_float64.holds(found) ? found : any_integer);
  }
  return intervals.back();
}

}  // namespace onepath::formula
