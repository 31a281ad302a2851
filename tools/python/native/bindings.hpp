// The parts of the module onepath._native. Only the package itself uses it.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include "engine/engine.hpp"
#include "engine/relay.hpp"
#include "gil.hpp"

namespace onepath::python {

namespace nb = nanobind;

// Words and messages may hold a file's name, which need not be UTF-8.
nb::str to_str(std::string_view text);
std::string from_str(nb::handle text);
engine::Words from_strs(nb::handle texts);

// Passes a run's news to an onepath._listener.Listener. It is made with the GIL, and takes it.
class PythonListener : public engine::Listener {
 public:
  explicit PythonListener(nb::handle listener);

  void warn(const std::string& message) override { tell("warn", message); }
  void on_job(const std::string& json) override { tell("on_job", json); }
  void show(const std::string& profile) override { tell("show", profile); }
  void poll() override;

 private:
  void tell(const char* method, const std::string& text) const;

  nb::handle listener_;
};

void bind_batches(nb::module_& module);
void bind_pipelines(nb::module_& module);
void bind_tracker(nb::module_& module);
void bind_values(nb::module_& module);

}  // namespace onepath::python
