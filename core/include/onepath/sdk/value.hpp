// A step's inputs and outputs, as a plugin sees them. These are handles: copy them freely.
#pragma once

#include <onepath/sdk/datum.hpp>
#include <onepath/sdk/dtype.hpp>

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace onepath {

using Shape = std::vector<std::int64_t>;
using Region = onepath_region;

class Buffer {
 public:
  Buffer(const onepath_call* call, const onepath_value* value, const std::string& name)
      : value_(value) {
    onepath_buffer raw{sizeof raw};
    check(host->get_buffer(call, value, name.c_str(), &raw));
    name_ = name;
    dtype_ = raw.dtype;
    shape_.assign(raw.shape, raw.shape + raw.rank);
    strides_.assign(raw.strides, raw.strides + raw.rank);
    data_ = raw.data;
    identity_ = raw.identity;
    if (raw.window != nullptr) window_ = *raw.window;
  }

  const std::string& name() const { return name_; }
  onepath_dtype dtype() const { return dtype_; }
  const Shape& shape() const { return shape_; }
  const Shape& strides() const { return strides_; }     // in bytes
  std::uint64_t identity() const { return identity_; }  // equal where storage is shared

  // The part of its grid that is here: all of it, unless the job is tiled.
  Region window() const {
    if (window_) return *window_;
    return {{0, static_cast<std::uint64_t>(shape_.at(0))},
            {0, static_cast<std::uint64_t>(shape_.at(1))}};
  }

  std::size_t size() const {
    std::size_t elements = 1;
    for (const std::int64_t extent : shape_) elements *= static_cast<std::size_t>(extent);
    return elements;
  }

  bool is_dense() const {
    if (window_) return true;
    auto stride = static_cast<std::int64_t>(size_of(dtype_));
    for (std::size_t axis = shape_.size(); axis-- > 0; stride *= shape_[axis]) {
      if (shape_[axis] > 1 && strides_[axis] != stride) return size() == 0;
    }
    return true;
  }

  // The first element, or null where onepath_buffer says so.
  void* data() const { return data_; }

  // The elements of a dense buffer of T.
  template <class T>
  T* as() const {
    if (data_ == nullptr) throw Error("the plan did not ask to read '" + name_ + "'");
    if (dtype_ != dtype_of<T>() || !is_dense()) {
      throw Error("'" + name_ + "' is not a dense array of " + name_of(dtype_of<T>()));
    }
    return static_cast<T*>(data_);
  }

  template <class T>
  std::optional<T> attribute(const char* name) const {
    return from_datum<T>(host->attribute(value_, name_.c_str(), name));
  }

 private:
  const onepath_value* value_;
  std::string name_;
  onepath_dtype dtype_;
  Shape shape_;
  Shape strides_;
  void* data_;
  std::uint64_t identity_;
  std::optional<Region> window_;
};

class Value {
 public:
  Value(onepath_call* call, const onepath_value* value) : call_(call), value_(value) {}

  std::string kind() const { return host->kind(value_); }

  std::vector<std::string> buffer_names() const {
    std::vector<std::string> names;
    while (const char* name = host->buffer_name(value_, names.size())) names.emplace_back(name);
    return names;
  }

  bool has(const std::string& buffer) const {
    const std::vector<std::string> names = buffer_names();
    return std::find(names.begin(), names.end(), buffer) != names.end();
  }

  Buffer operator[](const std::string& buffer) const { return {call_, value_, buffer}; }

  template <class T>
  std::optional<T> attribute(const char* name) const {
    return from_datum<T>(host->attribute(value_, nullptr, name));
  }

  // Null if there is none. The name must imply the type.
  template <class T>
  const T* attachment(const char* name) const {
    return static_cast<const T*>(host->attachment(value_, name));
  }

  // In a plan: says that the kernel will read this buffer.
  Buffer read(const std::string& buffer) const {
    check(host->read(call_, value_, buffer.c_str()));
    return (*this)[buffer];
  }

  const onepath_value* handle() const { return value_; }

 protected:
  onepath_call* call() const { return call_; }

 private:
  onepath_call* call_;
  const onepath_value* value_;
};

class Output : public Value {
 public:
  Output(onepath_call* call, onepath_value* value) : Value(call, value), output_(value) {}

  // Starts from everything that `input` has, without a copy.
  void inherit(const Value& input) const { check(host->inherit(call(), output_, input.handle())); }

  void add(const std::string& name, onepath_dtype dtype, const Shape& shape) const {
    check(host->add_buffer(call(), output_, name.c_str(), dtype,
                           static_cast<std::int32_t>(shape.size()), shape.data()));
  }

  // With the type, the attributes and all but the first axis of `source[buffer]`.
  void add_like(const std::string& name, const Value& source, const std::string& buffer,
                std::int64_t rows) const {
    const Buffer model = source[buffer];
    Shape shape = model.shape();
    shape.at(0) = rows;
    add(name, model.dtype(), shape);
    copy_attributes(name, source, buffer);
  }

  // In a plan: says that the kernel reads `input[buffer]` only to fill `name`. Unless a later step
  // reads that, it has no data.
  void fill_from(const std::string& name, const Value& input, const std::string& buffer) const {
    check(host->read_for(call(), input.handle(), buffer.c_str(), output_, name.c_str()));
  }

  // Shares the storage of `source[buffer]`. The strides and the offset are in bytes.
  void add_view(const std::string& name, const Value& source, const std::string& buffer,
                const Shape& shape, const Shape& strides, std::int64_t offset = 0) const {
    if (shape.size() != strides.size()) throw Error("a view needs one stride for each axis");
    const onepath_buffer layout{sizeof layout,          name.c_str(),
                                source[buffer].dtype(), static_cast<std::int32_t>(shape.size()),
                                shape.data(),           strides.data()};
    check(host->add_view(call(), output_, &layout, source.handle(), buffer.c_str(), offset));
  }

  // Keeps the first `rows` of a buffer whose planned size was an upper bound.
  void trim(const std::string& name, std::int64_t rows) const {
    const Buffer whole = (*this)[name];
    Shape shape = whole.shape();
    shape.at(0) = rows;
    add_view(name, *this, name, shape, whole.strides());
  }

  void remove(const std::string& name) const {
    check(host->remove_buffer(call(), output_, name.c_str()));
  }

  template <class T>
  void set_attribute(const char* name, const T& value) const {
    set(nullptr, name, value);
  }

  template <class T>
  void set_attribute(const std::string& buffer, const char* name, const T& value) const {
    set(buffer.c_str(), name, value);
  }

  // `source` must be another value.
  void copy_attributes(const std::string& name, const Value& source,
                       const std::string& buffer) const {
    std::size_t index = 0;
    while (const char* key = host->attribute_name(source.handle(), buffer.c_str(), index++)) {
      check(host->set_attribute(call(), output_, name.c_str(), key,
                                host->attribute(source.handle(), buffer.c_str(), key)));
    }
  }

  void remove_attribute(const std::string& buffer, const char* name) const {
    check(host->set_attribute(call(), output_, buffer.c_str(), name, nullptr));
  }

  void remove_attribute(const char* name) const {
    check(host->set_attribute(call(), output_, nullptr, name, nullptr));
  }

  template <class T>
  void attach(const char* name, std::unique_ptr<T> object, std::size_t bytes = sizeof(T)) const {
    check(host->attach(call(), output_, name, object.release(), bytes,
                       [](void* attached) { delete static_cast<T*>(attached); }));
  }

 private:
  template <class T>
  void set(const char* buffer, const char* name, const T& value) const {
    with_datum(value, [&](const onepath_datum& datum) {
      check(host->set_attribute(call(), output_, buffer, name, &datum));
    });
  }

  onepath_value* output_;
};

}  // namespace onepath
