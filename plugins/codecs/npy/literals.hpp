// The Python literals that a .npy header is made of.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace onepath::codec::npy {

[[noreturn]] void fail_as_damaged();

class Literals {
 public:
  explicit Literals(std::string_view text) : rest_(text) {}

  bool accept(std::string_view token);
  bool comes_next(std::string_view token) const { return Literals(*this).accept(token); }
  void expect(std::string_view token);
  std::string string();
  std::size_t number();
  std::vector<std::size_t> tuple();

 private:
  void skip_spaces();
  std::string escaped_letter();

  std::string_view rest_;
};

std::string string_literal(std::string_view text);
std::string tuple_literal(std::span<const std::size_t> numbers);

}  // namespace onepath::codec::npy
