// Checks on messages, which show the whole text when they fail.
#pragma once

#include <doctest/doctest.h>

#include <exception>
#include <ostream>
#include <string>

namespace onepath::test {

// CHECK(text == Containing{"part"})
struct Containing {
  std::string part;

  friend bool operator==(const std::string& text, const Containing& wanted) {
    return text.find(wanted.part) != std::string::npos;
  }
  friend std::ostream& operator<<(std::ostream& stream, const Containing& wanted) {
    return stream << "..." << wanted.part << "...";
  }
};

// The message of the Exception that `body` throws.
template <class Exception = std::exception, class Body>
std::string message_of(Body body) {
  try {
    body();
  } catch (const Exception& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

}  // namespace onepath::test
