// The functions of engine.h for values.
#include "boundary.hpp"
#include "engine/foreign_buffer.hpp"
#include "modules/library.hpp"

using namespace onepath;
using library::at_boundary;

onepath_status onepath_value_make(const char* kind, onepath_value** value) {
  return at_boundary([&] { *value = new onepath_value{kind}; });
}

onepath_status onepath_value_copy(const onepath_value* other, onepath_value** value) {
  return at_boundary([&] { *value = new onepath_value(*other); });
}

void onepath_value_free(onepath_value* value) { delete value; }

onepath_status onepath_value_add(onepath_value* value, const onepath_buffer* buffer,
                                 onepath_engine* engine, onepath_place place, void* owner,
                                 onepath_release* release) {
  return at_boundary([&] {
    // The engine keeps the backend.
    const auto kept = engine == nullptr || place.backend == nullptr ? nullptr : engine->engine;
    core::Resident resident{nullptr, place.device,
                            core::Memory(owner, [release, kept](void* owned) {
                              if (release != nullptr) release(owned);
                            })};
    if (place.backend != nullptr) {
      if (kept == nullptr) throw core::UsageError("memory on a device needs the engine");
      resident.backend = &kept->backend_named(place.backend);
    }
    value->put(engine::foreign_buffer(core::read_table(buffer), resident));
  });
}

const char* onepath_value_kind(const onepath_value* value) {
  return core::host_table().kind(value);
}

const char* onepath_value_buffer_name(const onepath_value* value, size_t index) {
  return core::host_table().buffer_name(value, index);
}

onepath_status onepath_value_get_buffer(const onepath_value* value, const char* name,
                                        onepath_buffer* buffer, onepath_place* place) {
  return at_boundary([&] {
    const core::Buffer& found = value->at(name);
    found.describe(engine::address_of(found), buffer);
    const core::Resident& resident = found.storage->resident;
    *place = {resident.backend == nullptr ? nullptr : resident.backend->table().name,
              resident.device};
  });
}

const char* onepath_value_attribute_name(const onepath_value* value, const char* buffer,
                                         size_t index) {
  return core::host_table().attribute_name(value, buffer, index);
}

const onepath_datum* onepath_value_attribute(const onepath_value* value, const char* buffer,
                                             const char* name) {
  return core::host_table().attribute(value, buffer, name);
}

onepath_status onepath_value_set_attribute(onepath_value* value, const char* buffer,
                                           const char* name, const onepath_datum* datum) {
  return at_boundary([&] { value->set_attribute(buffer, name, datum); });
}
