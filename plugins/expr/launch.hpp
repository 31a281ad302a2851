// A `kernel` step, with its parameters worked out for one call.
#pragma once

#include <array>
#include <variant>

#include "expr/names.hpp"

namespace onepath::expr {

struct Argument {
  std::string text;  // for messages
  std::variant<View, std::int64_t, double> value;
  bool is_output = false;
};

struct Launch {
  struct Result {
    std::string name;
    std::string buffer;
    onepath_dtype dtype;
    Shape shape;
  };

  using Extents = std::array<unsigned, 3>;

  struct Geometry {
    Extents grid;
    Extents block;
    int shared_bytes;
  };

  static void check(const Call& call);

  // And not compiled code.
  static bool has_source(const Call& call) {
    return call.optional_param<std::string>("file").value_or(".cu").ends_with(".cu");
  }

  explicit Launch(const Call& given);

  // These need the outputs to have been added.
  std::vector<Argument> arguments() const;         // by default, the last is an output's size
  std::vector<formula::Program> programs() const;  // of the formulas, one for each output

  Geometry geometry() const;

  Call call;
  std::vector<Subject> inputs;
  std::vector<Result> results;

 private:
  Operand evaluate(Workspace& workspace, const std::string& text, const Shape& grid) const;
  Names names_in(Workspace& workspace) const;
  std::int64_t integer(const std::string& text, const char* what, std::int64_t most) const;
  Extents extents(const char* name) const;
  Argument argument(const std::string& text) const;
  Result result(const std::string& description) const;
  Shape reference_shape() const;
};

}  // namespace onepath::expr
