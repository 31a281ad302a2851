// Errors that name their place in a pipeline, as a JSON pointer.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>

#include "errors.hpp"
#include "pipeline/unknown_name.hpp"
#include "values/datum.hpp"

namespace onepath::core {

using Pointer = Json::json_pointer;

[[noreturn]] inline void refuse(const Pointer& place, const std::string& message) {
  throw UsageError(place.empty() ? message : place.to_string() + ": " + message);
}

// Runs `body`, and gives any error of its that place.
template <class Body>
decltype(auto) at(const Pointer& place, Body body) {
  try {
    return body();
  } catch (const Error& error) {
    refuse(place, error.what());
  }
}

inline void check_keys(const Json& object, const Pointer& place,
                       const std::vector<std::string>& known) {
  for (const auto& entry : object.items()) {
    if (std::find(known.begin(), known.end(), entry.key()) != known.end()) continue;
    refuse(place / entry.key(), unknown_name("key", entry.key(), known));
  }
}

inline std::vector<std::string> keys_of(const Json& object) {
  std::vector<std::string> keys;
  for (const auto& entry : object.items()) keys.push_back(entry.key());
  return keys;
}

}  // namespace onepath::core
