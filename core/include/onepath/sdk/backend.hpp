// What a backend written in C++ needs besides its table.
#pragma once

#include <onepath/sdk/datum.hpp>

namespace onepath {

// Hands a device's properties to the sink of onepath_backend::describe.
struct Properties {
  onepath_property_sink* sink;
  void* context;

  template <class T>
  void add(const char* name, const T& value) const {
    with_datum(value, [&](const onepath_datum& datum) { sink(context, name, &datum); });
  }
};

// The body of a backend's entry point. The CMake function onepath_add_backend defines the version.
inline const onepath_module* backend_module(const onepath_host* table,
                                            const onepath_backend& backend) {
  host = table;
  static const onepath_module module{.struct_size = sizeof module,
                                     .abi_version = ONEPATH_ABI_VERSION,
                                     .name = backend.name,
                                     .version = ONEPATH_BACKEND_VERSION,
                                     .backend = &backend};
  return &module;
}

}  // namespace onepath
