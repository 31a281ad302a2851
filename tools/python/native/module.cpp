#include <nlohmann/json.hpp>

#include "bindings.hpp"
#include "errors.hpp"
#include "job/host_table.hpp"
#include "pipeline/schema.hpp"

namespace onepath::python {
namespace {

const char* python_class_of(const Error& error) {
  if (dynamic_cast<const core::UsageError*>(&error) != nullptr) return "UsageError";
  if (error.status() == ONEPATH_UNAVAILABLE) return "UnavailableError";
  return error.status() == ONEPATH_OUT_OF_MEMORY ? "OutOfMemoryError" : "Error";
}

void translate(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object type = nb::module_::import_("onepath._errors").attr(python_class_of(error));
    PyErr_SetObject(type.ptr(), to_str(error.what()).ptr());
  }
}

std::string describe_operators(engine::Engine& engine, nb::handle plugin_folders) {
  core::Json all = core::Json::array();
  for (const auto& entry : engine.registry(from_strs(plugin_folders))->operators()) {
    all.push_back(core::describe(entry.second));
  }
  return core::to_line(all);
}

nb::list take_warnings(engine::Engine& engine) {
  nb::list warnings;
  for (const std::string& warning : engine.take_warnings()) warnings.append(to_str(warning));
  return warnings;
}

}  // namespace

nb::str to_str(std::string_view text) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it gets the size
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

std::string from_str(nb::handle text) {
  PyObject* encoded = PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogateescape");
  if (encoded == nullptr) throw nb::python_error();
  const auto bytes = nb::steal<nb::bytes>(encoded);
  std::string plain(bytes.c_str(), bytes.size());
  if (plain.find('\0') != std::string::npos) throw core::UsageError("a string has a zero byte");
  return plain;
}

engine::Words from_strs(nb::handle texts) {
  engine::Words words;
  for (const nb::handle text : texts) words.push_back(from_str(text));
  return words;
}

PythonListener::PythonListener(nb::handle listener) : listener_(listener) {
  trackers = nb::cast<std::vector<TransferTracker*>>(listener.attr("trackers"));
}

void PythonListener::tell(const char* method, const std::string& text) const {
  const WithGil gil;
  listener_.attr(method)(to_str(text));
}

void PythonListener::poll() {
  const WithGil gil;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  listener_.attr("poll")();
}

}  // namespace onepath::python

NB_MODULE(_native, module) {
  using namespace onepath;
  using namespace python;
  core::host_table();
  nb::set_leak_warnings(false);  // the engine lasts as long as the process
  nb::register_exception_translator(translate);
  module.attr("version") = ONEPATH_VERSION;
  module.def("keep_forever", [](nb::handle kept) { kept.inc_ref(); });
  nb::class_<engine::Engine>(module, "Engine")
      .def("__init__", [](engine::Engine* self,
                          nb::handle prefix) { new (self) engine::Engine(from_str(prefix)); })
      .def("operators", describe_operators)
      .def("take_warnings", take_warnings)
      .def("release_memory", &engine::Engine::release_memory, nb::call_guard<WithoutGil>());
  bind_tracker(module);
  bind_values(module);
  bind_pipelines(module);
  bind_batches(module);
}
