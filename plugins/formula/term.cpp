#include "formula/term.hpp"

#include "numeric/conversion.hpp"

namespace onepath::formula {
namespace {

onepath_dtype with_wide_integers(onepath_dtype dtype) {
  return numeric::holds_integers(dtype) ? ONEPATH_INT64 : dtype;
}

template <class T>
Wire narrowed_constant(Wire constant, onepath_dtype to) {
  alignas(double) std::byte element[sizeof(double)];
  T value{};
  const auto* bytes = reinterpret_cast<const std::byte*>(&constant.instruction().detail);
  numeric::converter(constant.type(), to)(bytes, 0, element, 0, 1);
  numeric::converter(to, dtype_of<T>())(element, 0, reinterpret_cast<std::byte*>(&value), 0, 1);
  return constant.builder->constant(value);
}

Wire cast_part(Wire part, onepath_dtype to) {
  if (register_type(to) == to) return part.as(to);
  if (part.instruction().op != Op::constant) return narrowed(part, to);
  return to == ONEPATH_FLOAT16 ? narrowed_constant<float>(part, to)
                               : narrowed_constant<std::int64_t>(part, to);
}

}  // namespace

Term Term::literal(Builder& builder, const Number& number) {
  Term term = std::visit(
      [&]<class T>(T value) -> Term {
        if constexpr (std::is_same_v<T, Imaginary>) {
          return {ONEPATH_COMPLEX128, builder.constant(0.0), builder.constant(value.value)};
        } else {
          return of(builder.constant(value));
        }
      },
      number);
  term.is_weak = true;
  return term;
}

Term Term::load(Builder& builder, const Source& source) {
  Term term{with_wide_integers(source.view.dtype), builder.fetch(Op::load, source)};
  if (numeric::holds_complex(term.dtype)) term.im = builder.fetch(Op::load_imaginary, source);
  return term;
}

Term Term::cast(onepath_dtype to) const {
  if (to == dtype) return {dtype, re, im};
  numeric::require_convertible(dtype, to);
  if (to == ONEPATH_BOOL8) return of(im ? re.as(to) | im->as(to) : re.as(to));
  Term term{to, cast_part(re, numeric::part_of(to))};
  if (numeric::holds_complex(to)) term.im = im ? im->as(term.re.type()) : term.re.like(0);
  return term;
}

Term Term::stored(onepath_dtype to) const {
  Term term = cast(to);
  const onepath_dtype part = numeric::part_of(to);
  const Instruction& last = term.re.instruction();
  if (last.op != Op::narrow || static_cast<onepath_dtype>(last.detail) != part) {
    term.re = narrowed(term.re, part);
  }
  if (term.im) term.im = narrowed(*term.im, part);
  return term;
}

Term Term::widened() const { return {with_wide_integers(dtype), re, im, is_weak}; }

std::optional<std::int64_t> Term::integer() const {
  return numeric::holds_integers(dtype) ? re.constant<std::int64_t>() : std::nullopt;
}

Sink Term::sink(const View& view) const {
  const Term term = cast(view.dtype);
  Sink sink{view, {term.re.id}};
  if (term.im) sink.parts.push_back(term.im->id);
  return sink;
}

onepath_dtype common_type(std::span<const Term> terms) {
  onepath_dtype strong = ONEPATH_BOOL8;
  onepath_dtype weak = ONEPATH_BOOL8;
  for (const Term& term : terms) {
    onepath_dtype& side = term.is_weak ? weak : strong;
    side = numeric::promoted(side, with_wide_integers(term.dtype));
  }
  if (!numeric::is_inexact(strong)) return numeric::promoted(strong, weak);
  return numeric::holds_complex(weak) ? numeric::complex_of(strong) : strong;
}

}  // namespace onepath::formula
