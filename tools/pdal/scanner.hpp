// Reads the small languages in PDAL's options. Spaces between the pieces are skipped.
#pragma once

#include <onepath/sdk/text.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace onepath::pdal {

// Why a whole stage cannot be carried over.
class Unconvertible : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Scanner {
 public:
  explicit Scanner(std::string text) : text_(std::move(text)) {}

  bool accept(std::string_view symbol);
  bool accept_word(std::string_view word);  // in any letter case
  std::optional<double> accept_number();    // finite, with an optional sign
  std::optional<std::string> accept_name();
  bool is_at_end();

  // These throw an Unconvertible.
  void expect(std::string_view symbol);
  double number();
  std::string name();
  void expect_end();
  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  std::string_view rest();

  std::string text_;
  std::size_t position_ = 0;
};

}  // namespace onepath::pdal
