// How a stored struct lists its fields, once, for writing, reading and the schema:
//
//   static void fields(auto& self, auto& visit) {
//     visit("name", self.name, "What it means.");
//     visit.rest_is_optional();
//   }
//
// A reader demands the fields before `rest_is_optional`, so new ones go after it. There an empty
// std::optional is left out; before it, it is null. An enum has a `names_of`.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace onepath::core {

// An object whose keys are not fixed, as JSON text.
struct AnyObject {
  bool operator==(const AnyObject&) const = default;

  std::string text = "{}";
};

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

}  // namespace onepath::core
