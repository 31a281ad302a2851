// The `table` kind of the test operators: named float64 columns, of which most steps use "x".
#pragma once

#include <onepath/sdk.hpp>

namespace onepath::test {

// The declaration of a step from one table to another.
inline Declaration table_step(std::string name, std::string doc, std::vector<Param> params = {}) {
  return {.name = std::move(name),
          .doc = std::move(doc),
          .inputs = {{"table", "table"}},
          .outputs = {{"table", "table"}},
          .params = std::move(params)};
}

inline Declaration with_dynamic_outputs(Declaration declaration) {
  declaration.dynamic_outputs = true;
  return declaration;
}

}  // namespace onepath::test
