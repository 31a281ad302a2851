// Converts between onepath_datum and bool, integers, floats, strings and vectors of them.
#pragma once

#include <onepath/sdk/status.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace onepath {
namespace detail {

template <class T>
inline constexpr bool is_vector = false;
template <class T>
inline constexpr bool is_vector<std::vector<T>> = true;

template <class T>
T datum_item(const onepath_datum& datum, std::size_t index) {
  const bool is_text = datum.type == ONEPATH_DATUM_STRING || datum.type == ONEPATH_DATUM_JSON;
  if constexpr (std::is_arithmetic_v<T>) {
    if (is_text) throw Error("a string was read as a number");
    if (datum.type == ONEPATH_DATUM_NUMBER) {
      return static_cast<T>(static_cast<const double*>(datum.items)[index]);
    }
    return static_cast<T>(static_cast<const std::int64_t*>(datum.items)[index]);
  } else {
    if (!is_text) throw Error("a number was read as a string");
    return static_cast<const char* const*>(datum.items)[index];
  }
}

template <class T, class Use>
void with_items(const T* items, std::size_t count, bool is_list, Use&& use) {
  if constexpr (std::is_arithmetic_v<T>) {
    constexpr bool real = std::is_floating_point_v<T>;
    constexpr auto whole = std::is_same_v<T, bool> ? ONEPATH_DATUM_BOOLEAN : ONEPATH_DATUM_INTEGER;
    const std::vector<std::conditional_t<real, double, std::int64_t>> wide(items, items + count);
    use(onepath_datum{real ? ONEPATH_DATUM_NUMBER : whole, is_list, count, wide.data()});
  } else {
    const std::vector<std::string> strings(items, items + count);
    std::vector<const char*> pointers(count);
    for (std::size_t i = 0; i < count; ++i) pointers[i] = strings[i].c_str();
    use(onepath_datum{ONEPATH_DATUM_STRING, is_list, count, pointers.data()});
  }
}

}  // namespace detail

template <class T>
std::optional<T> from_datum(const onepath_datum* datum) {
  if (datum == nullptr) return std::nullopt;
  if constexpr (detail::is_vector<T>) {
    T list;
    list.reserve(datum->count);
    for (std::size_t i = 0; i < datum->count; ++i) {
      list.push_back(detail::datum_item<typename T::value_type>(*datum, i));
    }
    return list;
  } else {
    if (datum->count != 1) throw Error("a list was read as a single value");
    return detail::datum_item<T>(*datum, 0);
  }
}

// Calls `use` with a datum that holds `value` for the length of that call.
template <class T, class Use>
void with_datum(const T& value, Use&& use) {
  if constexpr (detail::is_vector<T>) {
    detail::with_items(value.data(), value.size(), true, use);
  } else {
    detail::with_items(&value, 1, false, use);
  }
}

}  // namespace onepath
