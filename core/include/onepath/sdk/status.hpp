// Turns statuses into exceptions on the way into C++, and back on the way out.
#pragma once

#include <onepath/abi.h>

#include <new>
#include <stdexcept>
#include <string>

namespace onepath {

class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, onepath_status status = ONEPATH_FAILED)
      : std::runtime_error(message), status_(status) {}
  onepath_status status() const { return status_; }

 private:
  onepath_status status_;
};

// The host's table. Each library has its own copy of this pointer, which its entry point sets.
__attribute__((visibility("hidden"))) inline const onepath_host* host = nullptr;

inline void check(onepath_status status) {
  if (status != ONEPATH_OK) throw Error(host->last_error(), status);
}

// Runs `body` where no exception may pass.
template <class Body>
onepath_status guarded(Body&& body) noexcept {
  try {
    body();
    return ONEPATH_OK;
  } catch (const Error& error) {
    return host->fail(error.status(), error.what());
  } catch (const std::bad_alloc&) {
    return host->fail(ONEPATH_OUT_OF_MEMORY, "out of host memory");
  } catch (const std::exception& error) {
    return host->fail(ONEPATH_FAILED, error.what());
  } catch (...) {
    return host->fail(ONEPATH_FAILED, "an exception of unknown type was thrown");
  }
}

// guarded_function<f> has the parameters of `void f(...)`, and returns a status.
template <auto function, class... Arguments>
onepath_status guarded_function(Arguments... arguments) noexcept {
  return guarded([&] { function(arguments...); });
}

}  // namespace onepath
