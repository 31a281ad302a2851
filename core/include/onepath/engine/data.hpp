// A program's side of a value: what it gives to a pipeline, and what it gets back.
#pragma once

#include <onepath/engine.h>

#include <memory>
#include <onepath/sdk/datum.hpp>
#include <onepath/sdk/dtype.hpp>
#include <span>

namespace onepath {
namespace detail {

inline void require(onepath_status status) {
  if (status != ONEPATH_OK) throw Error(onepath_last_error(), status);
}

// Calls one of the functions that make an object.
template <class Object, class Make, class... Arguments>
std::shared_ptr<Object> made(void (*free)(Object*), Make make, Arguments... arguments) {
  Object* object = nullptr;
  require(make(arguments..., &object));
  return {object, free};
}

}  // namespace detail

// One of an engine's devices, from Engine::device. By default, the host.
struct Place {
  bool is_host() const { return backend.empty(); }
  onepath_place handle() const { return {is_host() ? nullptr : backend.c_str(), device}; }

  std::string backend{};
  int device = 0;
  std::shared_ptr<onepath_engine> engine{};
};

// Memory that is not copied.
struct Array {
  template <class T>
  static Array of(const T* data, std::vector<std::int64_t> shape, Place place = {}) {
    return {const_cast<T*>(data), dtype_of<T>(), std::move(shape), {}, std::move(place)};
  }

  template <class T>
  static Array of(const std::vector<T>& items) {
    return of(items.data(), {static_cast<std::int64_t>(items.size())});
  }
  template <class T>
  static Array of(std::vector<T>&& items) = delete;  // it would be gone before the run

  // Of a dense array of T on the host.
  template <class T>
  std::span<const T> elements() const {
    std::size_t size = 1;
    bool is_dense = true;
    for (std::size_t axis = shape.size(); axis-- > 0;
         size *= static_cast<std::size_t>(shape[axis])) {
      is_dense &= strides.empty() || shape[axis] == 1 ||
                  strides[axis] == static_cast<std::int64_t>(size * sizeof(T));
    }
    if (dtype != dtype_of<T>() || !(is_dense || size == 0) || !place.is_host()) {
      throw Error("the array is not a dense one of " + name_of(dtype_of<T>()) + " on the host");
    }
    return {static_cast<const T*>(data), size};
  }

  void* data;
  onepath_dtype dtype;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides{};  // in bytes; none: dense and row-major
  Place place{};
  std::shared_ptr<const void> owner{};  // if any: kept for as long as the memory is used
};

// A kind, named arrays and attributes. Copies share the arrays' memory.
class Data {
 public:
  explicit Data(const std::string& kind)
      : value_(detail::made(onepath_value_free, onepath_value_make, kind.c_str())) {}
  explicit Data(const onepath_value* other)
      : value_(detail::made(onepath_value_free, onepath_value_copy, other)) {}

  std::string kind() const { return onepath_value_kind(handle()); }

  std::vector<std::string> names() const {
    std::vector<std::string> all;
    while (const char* name = onepath_value_buffer_name(handle(), all.size()))
      all.emplace_back(name);
    return all;
  }

  Data& add(const std::string& name, const Array& array) {
    if (!array.strides.empty() && array.strides.size() != array.shape.size()) {
      throw Error("'" + name + "' needs one stride for each axis", ONEPATH_BAD_USAGE);
    }
    const onepath_buffer buffer{sizeof buffer,
                                name.c_str(),
                                array.dtype,
                                static_cast<std::int32_t>(array.shape.size()),
                                array.shape.data(),
                                array.strides.empty() ? nullptr : array.strides.data(),
                                array.data,
                                0,
                                nullptr};
    using Owner = std::shared_ptr<const void>;
    onepath_value* value = editable();
    detail::require(onepath_value_add(value, &buffer, array.place.engine.get(),
                                      array.place.handle(), new Owner(array.owner),
                                      [](void* owner) { delete static_cast<Owner*>(owner); }));
    return *this;
  }

  // It keeps its memory alive.
  Array operator[](const std::string& name) const {
    onepath_buffer buffer{};
    buffer.struct_size = sizeof buffer;
    onepath_place place{};
    detail::require(onepath_value_get_buffer(handle(), name.c_str(), &buffer, &place));
    return {buffer.data,
            buffer.dtype,
            {buffer.shape, buffer.shape + buffer.rank},
            {buffer.strides, buffer.strides + buffer.rank},
            {place.backend == nullptr ? "" : place.backend, place.device},
            value_};
  }

  // Of the value itself, or of one of its arrays.
  template <class T>
  std::optional<T> attribute(const char* name, const char* array = nullptr) const {
    return from_datum<T>(onepath_value_attribute(handle(), array, name));
  }

  template <class T>
  Data& set_attribute(const char* name, const T& value, const char* array = nullptr) {
    with_datum(value, [&](const onepath_datum& datum) {
      detail::require(onepath_value_set_attribute(editable(), array, name, &datum));
    });
    return *this;
  }

  const onepath_value* handle() const { return value_.get(); }

 private:
  onepath_value* editable() {
    if (value_.use_count() > 1) *this = Data(handle());
    return value_.get();
  }

  std::shared_ptr<onepath_value> value_;
};

}  // namespace onepath
