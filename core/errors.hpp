// The errors that end a whole run. Any other Error fails one job.
#pragma once

#include <onepath/sdk/status.hpp>

namespace onepath::core {

// A bad pipeline or request, found before any work.
class UsageError : public Error {
 public:
  using Error::Error;
};

// The backend that was asked for by name cannot be used.
class BackendUnavailable : public Error {
 public:
  explicit BackendUnavailable(const std::string& message) : Error(message, ONEPATH_UNAVAILABLE) {}
};

}  // namespace onepath::core
