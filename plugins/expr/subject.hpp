// A value as a formula sees it: an input of the call, with what earlier stages have made of it.
#pragma once

#include <onepath/sdk/call.hpp>

#include "formula/translation.hpp"

namespace onepath::expr {

using formula::Operand, formula::Term, formula::Wire, numeric::View;

// One buffer.
struct Member {
  bool is_scaled() const { return scale != 1 || offset != 0; }

  std::string name;
  onepath_dtype dtype;
  Shape shape;
  double scale = 1;
  double offset = 0;
  std::optional<Term> computed{};  // its raw values, unless they are in the input's memory
};

struct Subject {
  enum class Kind { array, image, points };

  static Subject of(const Value& input);

  // An array or an image that has a name as a whole, and not only for its members.
  bool is_plain() const { return kind != Kind::points && members.size() == 1; }

  Kind kind;
  Value input;
  std::vector<Member> members;
  std::vector<std::string> stale_attributes{};  // of the input
  std::optional<double> nodata{};               // of an image without alpha
};

// A member, and its subject.
struct Reference {
  const Subject* subject;
  const Member* member;
};

}  // namespace onepath::expr
