// The compiler vectorizes the exact operations once for each of Highway's targets. The others call
// SLEEF, whose "finz" functions give the same bits for every vector width that has fused
// multiply-add.
#include "formula/simd/loops.hpp"

#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#include "formula/arithmetic.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formula/simd/loops.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

// sleef.h declares only what the whole file is compiled for, so the names are spelt out here.
#undef ONEPATH_SLEEF_FLOATS
#undef ONEPATH_SLEEF_DOUBLES
#undef ONEPATH_SLEEF_BYTES
#if defined(__clang__) && (HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2)
// Clang would pass wider vectors on the stack, as the whole file's target has no such registers.
#define ONEPATH_SLEEF_FLOATS(name, ulp) Sleef_finz_##name##f4_##ulp##avx2128
#define ONEPATH_SLEEF_DOUBLES(name, ulp) Sleef_finz_##name##d2_##ulp##avx2128
#define ONEPATH_SLEEF_BYTES 16
#elif HWY_TARGET == HWY_AVX3
#define ONEPATH_SLEEF_FLOATS(name, ulp) Sleef_finz_##name##f16_##ulp##avx512f
#define ONEPATH_SLEEF_DOUBLES(name, ulp) Sleef_finz_##name##d8_##ulp##avx512f
#define ONEPATH_SLEEF_BYTES 64
#elif HWY_TARGET == HWY_AVX2
#define ONEPATH_SLEEF_FLOATS(name, ulp) Sleef_finz_##name##f8_##ulp##avx2
#define ONEPATH_SLEEF_DOUBLES(name, ulp) Sleef_finz_##name##d4_##ulp##avx2
#define ONEPATH_SLEEF_BYTES 32
#else
#define ONEPATH_SLEEF_FLOATS(name, ulp) Sleef_##name##f4_##ulp
#define ONEPATH_SLEEF_DOUBLES(name, ulp) Sleef_##name##d2_##ulp
#define ONEPATH_SLEEF_BYTES 16
#endif

HWY_BEFORE_NAMESPACE();
namespace onepath::formula::HWY_NAMESPACE {

using Flag = std::uint8_t;  // loops over bool do not vectorize
using Floats = float __attribute__((vector_size(ONEPATH_SLEEF_BYTES)));
using Doubles = double __attribute__((vector_size(ONEPATH_SLEEF_BYTES)));

template <class T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, Flag, T>;

template <auto function, class Result, class... Operands>
HWY_INLINE void map_elements(Result* HWY_RESTRICT result, std::size_t count,
                             const Operands* HWY_RESTRICT... operands) {
  count &= ~(loop_granule - 1);  // which tells the compiler that there is no remainder
  for (std::size_t i = 0; i < count; ++i) result[i] = function(operands[i]...);
}

template <auto function, class Result, class... Operands, std::size_t... place>
HWY_INLINE void map_typed(Result (*)(Operands...), std::index_sequence<place...>,
                          const LoopOperands& operands, void* result, std::size_t count) {
  map_elements<function>(static_cast<Stored<Result>*>(result), count,
                         static_cast<const Stored<Operands>*>(operands[place])...);
}

template <class Result, class... Operands>
constexpr auto places_of(Result (*)(Operands...)) {
  return std::index_sequence_for<Operands...>();
}

template <auto function>
void exact_loop(const LoopOperands& operands, void* result, std::size_t count) {
  map_typed<function>(function, places_of(function), operands, result, count);
}

enum Types { flags = 1, integers = 2, reals = 4, bits = 3, numbers = 6, all = 7 };

// Calls `pick` with a zero of that type, and compiles it for `types` alone.
template <Types types, class Pick>
Loop for_type(onepath_dtype type, Pick pick) {
  if constexpr ((types & flags) != 0) {
    if (type == ONEPATH_BOOL8) return pick(Flag{});
  }
  if constexpr ((types & integers) != 0) {
    if (type == ONEPATH_INT64) return pick(std::int64_t{});
  }
  if constexpr ((types & reals) != 0) {
    return type == ONEPATH_FLOAT32 ? pick(float{}) : pick(double{});
  }
  return nullptr;
}

template <class Vector, auto function, int arity>
void library_loop(const LoopOperands& operands, void* result, std::size_t count) {
  for (std::size_t byte = 0; byte < count * sizeof(Vector{}[0]); byte += sizeof(Vector)) {
    Vector a;
    std::memcpy(&a, static_cast<const std::byte*>(operands[0]) + byte, sizeof a);
    if constexpr (arity == 1) {
      a = function(a);
    } else {
      Vector b;
      std::memcpy(&b, static_cast<const std::byte*>(operands[1]) + byte, sizeof b);
      a = function(a, b);
    }
    std::memcpy(static_cast<std::byte*>(result) + byte, &a, sizeof a);
  }
}

// SLEEF gives these up a little before their results overflow, and the C library takes over.
constexpr bool ends_early(Op op) {
  return op == Op::sinh || op == Op::cosh || op == Op::asinh || op == Op::acosh || op == Op::log1p;
}

template <Op op, class T>
T far_value(T a) {
  if constexpr (op == Op::sinh) return std::sinh(a);
  if constexpr (op == Op::cosh) return std::cosh(a);
  if constexpr (op == Op::asinh) return std::asinh(a);
  return op == Op::acosh ? std::acosh(a) : std::log1p(a);
}

template <Op op, class T, Loop near_loop>
void full_range_loop(const LoopOperands& operands, void* result, std::size_t count) {
  near_loop(operands, result, count);
  if constexpr (ends_early(op)) {
    constexpr bool is_wide = std::is_same_v<T, double>;
    constexpr T exponential_limit = is_wide ? 709 : 88;
    constexpr T limit = op == Op::sinh || op == Op::cosh ? exponential_limit : T{0x1p60};
    const auto* a = static_cast<const T*>(operands[0]);
    int is_any_far = 0;
    for (std::size_t i = 0; i < count; ++i) is_any_far |= std::fabs(a[i]) > limit;
    for (std::size_t i = 0; is_any_far != 0 && i < count; ++i) {
      if (std::fabs(a[i]) > limit) static_cast<T*>(result)[i] = far_value<op>(a[i]);
    }
  }
}

#define ONEPATH_OPERANDS_1(Vector) Vector
#define ONEPATH_OPERANDS_2(Vector) Vector, Vector
#define ONEPATH_DECLARE_SLEEF(name, arity, ulp)                                        \
  extern "C" Floats ONEPATH_SLEEF_FLOATS(name, ulp)(ONEPATH_OPERANDS_##arity(Floats)); \
  extern "C" Doubles ONEPATH_SLEEF_DOUBLES(name, ulp)(ONEPATH_OPERANDS_##arity(Doubles));
ONEPATH_LIBRARY_OPERATIONS(ONEPATH_DECLARE_SLEEF)

#define ONEPATH_EXACT_CASE(name, types)                          \
  case Op::name:                                                 \
    return for_type<types>(operand_type, [](auto zero) -> Loop { \
      return exact_loop<arithmetic::name<decltype(zero)>>;       \
    });

#define ONEPATH_LIBRARY_CASE(name, arity, ulp)                                                   \
  case Op::name:                                                                                 \
    return operand_type == ONEPATH_FLOAT32                                                       \
               ? full_range_loop<Op::name, float,                                                \
                                 library_loop<Floats, ONEPATH_SLEEF_FLOATS(name, ulp), (arity)>> \
               : full_range_loop<                                                                \
                     Op::name, double,                                                           \
                     library_loop<Doubles, ONEPATH_SLEEF_DOUBLES(name, ulp), (arity)>>;

Loop find_loop(Op op, onepath_dtype operand_type, onepath_dtype result_type) {
  switch (op) {
    ONEPATH_EXACT_OPERATIONS(ONEPATH_EXACT_CASE)
    ONEPATH_LIBRARY_OPERATIONS(ONEPATH_LIBRARY_CASE)
    default:
      return for_type<all>(operand_type, [result_type](auto from) {
        return for_type<numbers>(result_type, [](auto to) -> Loop {
          return exact_loop<numeric::convert<decltype(to), decltype(from)>>;
        });
      });
  }
}

}  // namespace onepath::formula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onepath::formula {

HWY_EXPORT(find_loop);

Loop loop_for(Op op, onepath_dtype operand_type, onepath_dtype result_type) {
  return HWY_DYNAMIC_DISPATCH(find_loop)(op, operand_type, result_type);
}

}  // namespace onepath::formula
#endif
