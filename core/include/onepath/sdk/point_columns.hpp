// Any numeric column of a cloud, read or written as float64 on either path.
#pragma once

#include <onepath/sdk/for_each.hpp>
#include <onepath/sdk/points.hpp>

namespace onepath::points {

class ScaledColumn {
 public:
  explicit ScaledColumn(const Buffer& buffer)
      : data_(static_cast<const std::byte*>(buffer.data())),
        stride_(buffer.strides().at(0)),
        scale_(scale(buffer)),
        offset_(offset(buffer)),
        dtype_(buffer.dtype()) {
    with_real_type(dtype_, [](auto) {});
  }

  // Numbers in the backend's memory, `stride` bytes apart.
  ScaledColumn(const void* data, onepath_dtype dtype, std::int64_t stride)
      : data_(static_cast<const std::byte*>(data)), stride_(stride), dtype_(dtype) {
    with_real_type(dtype_, [](auto) {});
  }

  ONEPATH_INLINE double operator[](std::size_t row) const { return raw(row) * scale_ + offset_; }

  ONEPATH_INLINE double raw(std::size_t row) const {
    const std::byte* at = data_ + static_cast<std::int64_t>(row) * stride_;
    if (dtype_ == ONEPATH_FLOAT64) return load<double>(at);
    switch (dtype_) {
      case ONEPATH_INT8: return load<std::int8_t>(at);
      case ONEPATH_INT16: return load<std::int16_t>(at);
      case ONEPATH_INT32: return load<std::int32_t>(at);
      case ONEPATH_INT64: return load<std::int64_t>(at);
      case ONEPATH_UINT8: return load<std::uint8_t>(at);
      case ONEPATH_UINT16: return load<std::uint16_t>(at);
      case ONEPATH_UINT32: return load<std::uint32_t>(at);
      case ONEPATH_UINT64: return load<std::uint64_t>(at);
      default: return load<float>(at);
    }
  }

 private:
  template <class T>
  static ONEPATH_INLINE double load(const std::byte* at) {
    return static_cast<double>(*reinterpret_cast<const T*>(at));
  }

  const std::byte* data_;
  std::int64_t stride_;
  double scale_ = 1;
  double offset_ = 0;
  onepath_dtype dtype_;
};

// In a plan: asks for a column that has one real number for each point.
inline Buffer read_scalar_column(const Value& cloud, const std::string& name) {
  Buffer column = cloud.read(name);
  with_real_type(column.dtype(), [](auto) {});
  if (column.shape().size() != 1) throw Error("'" + name + "' has several values for each point");
  return column;
}

// A column that a step rewrites in part: the new buffer, and the old one if there is any.
class ChangedColumn {
 public:
  // Gives the type: the old column's, or else `dtype`.
  static onepath_dtype plan(const Plan& plan, const std::string& wanted, onepath_dtype dtype) {
    const Value cloud = plan.input();
    const std::optional<std::string> name = column_named(cloud, wanted);
    if (name) {
      const Buffer old = read_scalar_column(cloud, *name);
      if (scale(old) != 1 || offset(old) != 0) {
        throw Error("'" + *name + "' has a scale or an offset; drop it first with points.select");
      }
      dtype = old.dtype();
    }
    plan.output().add(name.value_or(wanted), dtype, {static_cast<std::int64_t>(count(cloud))});
    return dtype;
  }

  // For a step that gives some points a class, of which that is the highest.
  static void plan_classes(const Plan& call, int highest) {
    if (plan(call, "classification", ONEPATH_UINT8) == ONEPATH_INT8 && highest > INT8_MAX)
      throw Error("the column 'classification' is int8; choose classes up to 127");
  }

  ChangedColumn(const Run& run, const std::string& wanted)
      : ChangedColumn(run.input(), run.output()[find_column(run.output(), wanted)]) {}

  ONEPATH_INLINE double before(std::size_t row) const { return is_new_ ? 0 : old_.raw(row); }

  ONEPATH_INLINE void set(std::size_t row, double value) const {
    switch (dtype_) {
      case ONEPATH_INT8: return store<std::int8_t>(row, value);
      case ONEPATH_INT16: return store<std::int16_t>(row, value);
      case ONEPATH_INT32: return store<std::int32_t>(row, value);
      case ONEPATH_INT64: return store<std::int64_t>(row, value);
      case ONEPATH_UINT8: return store<std::uint8_t>(row, value);
      case ONEPATH_UINT16: return store<std::uint16_t>(row, value);
      case ONEPATH_UINT32: return store<std::uint32_t>(row, value);
      case ONEPATH_UINT64: return store<std::uint64_t>(row, value);
      case ONEPATH_FLOAT32: return store<float>(row, value);
      default: return store<double>(row, value);
    }
  }

 private:
  ChangedColumn(const Value& cloud, const Buffer& result)
      : is_new_(!cloud.has(result.name())),
        old_(is_new_ ? result : cloud[result.name()]),
        data_(result.data()),
        dtype_(result.dtype()) {}

  template <class T>
  ONEPATH_INLINE void store(std::size_t row, double value) const {
    static_cast<T*>(data_)[row] = static_cast<T>(value);
  }

  bool is_new_;
  ScaledColumn old_;
  void* data_;
  onepath_dtype dtype_;
};

// Tells a tile's own points from those that it has borrowed.
class Ownership {
 public:
  static void plan(const Value& cloud) {
    if (cloud.has(borrowed_label)) cloud.read(borrowed_label);
  }

  explicit Ownership(const Value& cloud)
      : borrowed_(cloud.has(borrowed_label) ? cloud[borrowed_label].as<const std::uint8_t>()
                                            : nullptr) {}

  ONEPATH_INLINE bool is_own(std::size_t row) const {
    return borrowed_ == nullptr || borrowed_[row] == 0;
  }

 private:
  const std::uint8_t* borrowed_;
};

}  // namespace onepath::points
