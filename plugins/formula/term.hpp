// A value with one of NumPy's types, and the rules by which types meet.
#pragma once

#include <span>

#include "formula/builder.hpp"
#include "formula/syntax.hpp"

namespace onepath::formula {

struct Term {
  static Term of(Wire wire) { return {wire.type(), wire}; }
  static Term literal(Builder& builder, const Number& number);
  static Term load(Builder& builder, const Source& source);

  // As NumPy's astype. Throws if that would drop imaginary parts.
  Term cast(onepath_dtype to) const;

  // Likewise, but no later instruction knows more of it than if it had come from memory.
  Term stored(onepath_dtype to) const;

  Term widened() const;                         // an integer as int64
  std::optional<std::int64_t> integer() const;  // if it is a constant one
  Sink sink(const View& view) const;

  onepath_dtype dtype;
  Wire re;
  std::optional<Wire> im{};
  bool is_weak = false;  // like a Python number, it takes the precision of what it meets
};

// NumPy's promotion, once all integers are int64.
onepath_dtype common_type(std::span<const Term> terms);

}  // namespace onepath::formula
