// Values, their arrays through DLPack, and their attributes.
#include <nanobind/ndarray.h>

#include <algorithm>
#include <onepath/sdk/datum.hpp>
#include <onepath/sdk/dtype.hpp>

#include "bindings.hpp"
#include "engine/foreign_buffer.hpp"
#include "errors.hpp"

namespace onepath::python {
namespace {

using ForeignArray = nb::ndarray<nb::ro>;

core::Resident place_of(engine::Engine& engine, const ForeignArray& array) {
  core::Resident place{.memory = std::make_shared<ForeignArray>(array)};
  const int type = array.device_type();
  if (type == nb::device::cpu::value || type == nb::device::cuda_host::value) return place;
  if (type != nb::device::cuda::value && type != nb::device::cuda_managed::value) {
    throw core::UsageError("an array lies on a device that is neither the CPU nor CUDA's");
  }
  place.backend = &engine.backend_named("cuda");
  place.device = array.device_id();
  return place;
}

// Arrays with one `origin` count as the same data when they are uploaded.
void add_array(core::Value& value, engine::Engine& engine, const std::string& name,
               nb::handle object, const std::string& origin) {
  nb::ndarray<> writable;
  ForeignArray array;
  if (nb::try_cast(object, writable, false)) {
    array = ForeignArray(writable);
  } else if (!nb::try_cast(object, array, false)) {
    throw core::UsageError("'" + name + "' is no array of numbers that DLPack can pass");
  }
  const nb::dlpack::dtype type = array.dtype();
  std::vector<std::int64_t> strides(array.ndim());
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    strides[axis] = array.stride(axis) * static_cast<std::int64_t>(array.itemsize());
  }
  core::Buffer buffer =
      engine::foreign_buffer({.name = name.c_str(),
                              .dtype = type.lanes == 1 ? type.code * 256 + type.bits : 0,
                              .rank = static_cast<std::int32_t>(array.ndim()),
                              .shape = array.shape_ptr(),
                              .strides = strides.data(),
                              .data = const_cast<void*>(array.data())},
                             place_of(engine, array));
  buffer.storage->is_read_only = !writable.is_valid();
  buffer.storage->origin = origin;
  value.put(std::move(buffer));
}

template <class... Traits>
nb::object exported(const core::Buffer& buffer) {
  const auto item = static_cast<std::int64_t>(size_of(buffer.dtype));
  const std::vector<std::size_t> shape(buffer.shape.begin(), buffer.shape.end());
  std::vector<std::int64_t> strides = buffer.strides;
  for (std::int64_t& stride : strides) stride /= item;
  using Owner = std::shared_ptr<core::Storage>;
  const nb::capsule owner(new Owner(buffer.storage),
                          [](void* kept) noexcept { delete static_cast<Owner*>(kept); });
  const core::Resident& place = buffer.storage->resident;
  return nb::ndarray<Traits...>(
             engine::address_of(buffer), shape.size(), shape.data(), owner, strides.data(),
             {static_cast<std::uint8_t>(buffer.dtype >> 8), static_cast<std::uint8_t>(buffer.dtype),
              1},
             place.backend == nullptr ? nb::device::cpu::value : nb::device::cuda::value,
             place.device)
      .cast();
}

// A NumPy array on the host, and otherwise an object that speaks DLPack. Some libraries take no
// negative strides, so with `is_forward` it comes with the axes that are still to be flipped.
std::pair<nb::object, std::vector<int>> array_of(const core::Value& value, const std::string& name,
                                                 bool is_forward) {
  core::Buffer buffer = value.at(name);
  std::vector<int> flipped;
  for (std::size_t axis = 0; is_forward && axis < buffer.shape.size(); ++axis) {
    if (buffer.strides[axis] >= 0) continue;
    buffer.offset += std::max<std::int64_t>(buffer.shape[axis] - 1, 0) * buffer.strides[axis];
    buffer.strides[axis] *= -1;
    flipped.push_back(static_cast<int>(axis));
  }
  const bool is_fixed = buffer.storage->is_read_only;
  if (buffer.storage->resident.backend != nullptr) {
    return {is_fixed ? exported<nb::array_api, nb::ro>(buffer) : exported<nb::array_api>(buffer),
            flipped};
  }
  return {is_fixed ? exported<nb::numpy, nb::ro>(buffer) : exported<nb::numpy>(buffer), flipped};
}

nb::object object_of(const onepath_datum& datum) {
  nb::list items;
  for (std::size_t i = 0; i < datum.count; ++i) {
    switch (datum.type) {
      case ONEPATH_DATUM_BOOLEAN: items.append(detail::datum_item<bool>(datum, i)); break;
      case ONEPATH_DATUM_INTEGER: items.append(detail::datum_item<std::int64_t>(datum, i)); break;
      case ONEPATH_DATUM_NUMBER: items.append(detail::datum_item<double>(datum, i)); break;
      default: items.append(to_str(detail::datum_item<std::string>(datum, i)));
    }
  }
  return datum.is_list != 0 ? nb::object(items) : nb::object(items[0]);
}

// Names that start with '@' are a format's own business.
nb::dict attributes_of(const core::Value& value, const std::optional<std::string>& buffer) {
  const core::Attributes& attributes = buffer ? value.at(*buffer).attributes : value.attributes;
  nb::dict all;
  for (std::size_t i = 0; const char* name = attributes.name_at(i); ++i) {
    if (*name != '@') all[to_str(name)] = object_of(*attributes.find(name));
  }
  return all;
}

template <class T>
bool try_to_set(core::Value& value, const char* buffer, const char* name, nb::handle object,
                bool converts = false) {
  T converted{};
  if (!nb::try_cast(object, converted, converts)) return false;
  with_datum(converted,
             [&](const onepath_datum& datum) { value.set_attribute(buffer, name, &datum); });
  return true;
}

void set_attributes(core::Value& value, const std::optional<std::string>& buffer,
                    const nb::dict& all) {
  const char* owner = buffer ? buffer->c_str() : nullptr;
  for (const auto& [key, object] : all) {
    const std::string text = from_str(key);
    const char* name = text.c_str();
    if (nb::isinstance<nb::str>(object)) {
      with_datum(from_str(object),
                 [&](const auto& datum) { value.set_attribute(owner, name, &datum); });
    } else if (!try_to_set<bool>(value, owner, name, object) &&
               !try_to_set<std::int64_t>(value, owner, name, object) &&
               !try_to_set<std::vector<std::int64_t>>(value, owner, name, object) &&
               !try_to_set<std::vector<std::string>>(value, owner, name, object) &&
               !try_to_set<std::vector<double>>(value, owner, name, object, true) &&
               !try_to_set<double>(value, owner, name, object, true)) {
      throw core::UsageError("the attribute '" + text + "' is no number, string or list of those");
    }
  }
}

// What Python does not show: a format's buffers and attributes, and the attachments. Those buffers
// hold only for the rows that they were made with.
core::Value hidden_part(const core::Value& value, bool has_same_rows) {
  core::Value hidden = value;
  std::erase_if(hidden.buffers, [=](const core::Buffer& one) {
    return !has_same_rows || !one.name.starts_with('@');
  });
  for (std::size_t i = 0; const char* name = value.attributes.name_at(i); ++i) {
    if (*name != '@') hidden.attributes.remove(name);
  }
  return hidden;
}

std::vector<std::string> names_in(const core::Value& value) {
  std::vector<std::string> names;
  names.reserve(value.buffers.size());
  for (const core::Buffer& buffer : value.buffers) {
    if (!buffer.name.starts_with('@')) names.push_back(buffer.name);
  }
  return names;
}

}  // namespace

void bind_values(nb::module_& module) {
  nb::class_<core::Value>(module, "Value")
      .def("__init__",
           [](core::Value* self, const std::string& kind) { new (self) core::Value{kind}; })
      .def_ro("kind", &core::Value::kind)
      .def("names", names_in)
      .def("add", add_array)
      .def("array", array_of)
      .def("attributes", attributes_of, nb::arg("buffer").none())
      .def("set_attributes", set_attributes, nb::arg("buffer").none(), nb::arg("attributes"))
      .def("hidden_part", hidden_part);
}

}  // namespace onepath::python
