#include "expr/cuda/signature.hpp"

#include <cxxabi.h>
#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <memory>

#include "formula/interval.hpp"

namespace onepath::expr {
namespace {

constexpr std::pair<std::string_view, onepath_dtype> known_types[] = {
    {"bool", ONEPATH_BOOL8},
    {"signed char", ONEPATH_INT8},
    {"char", ONEPATH_INT8},
    {"short", ONEPATH_INT16},
    {"int", ONEPATH_INT32},
    {"long", ONEPATH_INT64},
    {"long long", ONEPATH_INT64},
    {"unsigned char", ONEPATH_UINT8},
    {"unsigned short", ONEPATH_UINT16},
    {"unsigned int", ONEPATH_UINT32},
    {"unsigned long", ONEPATH_UINT64},
    {"unsigned long long", ONEPATH_UINT64},
    {"__half", ONEPATH_FLOAT16},
    {"float", ONEPATH_FLOAT32},
    {"double", ONEPATH_FLOAT64}};

std::optional<onepath_dtype> dtype_spelt(std::string_view type) {
  for (const std::string_view qualifier : {" const", " volatile", " const"}) {
    if (type.ends_with(qualifier)) type.remove_suffix(qualifier.size());
  }
  for (const auto& [name, dtype] : known_types) {
    if (name == type) return dtype;
  }
  return std::nullopt;
}

// Bytes, vectors and structures may lie over anything.
bool can_point_to(std::string_view element, onepath_dtype dtype) {
  const std::optional<onepath_dtype> wanted = dtype_spelt(element);
  if (!wanted || element.starts_with("char")) return true;
  return *wanted == numeric::part_of(dtype) || (dtype == ONEPATH_BOOL8 && size_of(*wanted) == 1);
}

// Nothing if an integer type cannot hold it.
template <class Number>
std::optional<std::uint64_t> stored_as(onepath_dtype dtype, Number number) {
  if (!numeric::is_inexact(dtype)) {
    const auto value = static_cast<double>(number);
    if (value != std::trunc(value) || !formula::Interval::of(dtype).holds({value, value})) {
      return std::nullopt;
    }
  }
  alignas(double) std::array<std::byte, 2 * sizeof(double)> element{};
  numeric::store_as(element.data(), dtype, number);
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, element.data(), sizeof bytes);
  return bytes;
}

// Compiled code tells only a parameter's size, and the number's own kind must tell the rest.
std::optional<onepath_dtype> guessed_type(std::size_t size, const Argument& argument) {
  const auto* whole = std::get_if<std::int64_t>(&argument.value);
  const char* kind = "float";
  if (whole != nullptr) kind = *whole < 0 ? "int" : "uint";
  for (const onepath_dtype dtype : all_dtypes) {
    if (name_of(dtype) == fmt::format("{}{}", kind, 8 * size)) return dtype;
  }
  return std::nullopt;
}

}  // namespace

std::uint64_t Parameter::bytes_for(const Argument& argument) const {
  const std::string parameter =
      type.empty() ? fmt::format("a parameter of {} bytes", size) : "a parameter " + type;
  if (const auto* view = std::get_if<View>(&argument.value)) {
    const bool fits = type.empty() ? size == sizeof(void*)
                                   : type.ends_with('*') &&
                                         can_point_to(type.substr(0, type.size() - 1), view->dtype);
    if (fits) return reinterpret_cast<std::uintptr_t>(view->data());
    throw Error(fmt::format("{} cannot take '{:.60}', an array of {}", parameter, argument.text,
                            name_of(view->dtype)));
  }
  const auto* whole = std::get_if<std::int64_t>(&argument.value);
  const auto* real = std::get_if<double>(&argument.value);
  if (const auto dtype = type.empty() ? guessed_type(size, argument) : dtype_spelt(type)) {
    const auto bytes = whole != nullptr ? stored_as(*dtype, *whole) : stored_as(*dtype, *real);
    if (bytes) return *bytes;
  }
  throw Error(fmt::format("{} cannot take '{:.60}', the number {}", parameter, argument.text,
                          whole != nullptr ? fmt::format("{}", *whole) : fmt::format("{}", *real)));
}

bool Parameter::may_write() const { return !type.empty() && !type.ends_with(" const*"); }

// The name reads "void onepath_signature<void (*)(float const*, int)>()".
std::vector<std::string> parameter_types(const std::string& probe_symbol) {
  int status = 0;
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(probe_symbol.c_str(), nullptr, nullptr, &status), std::free);
  const std::string_view name = status == 0 ? demangled.get() : "";
  constexpr std::string_view opening = "<void (*)(";
  const std::size_t start = name.find(opening);
  if (start == std::string_view::npos) throw Error("'entry' does not name a kernel");
  std::vector<std::string> types(1);
  int depth = 0;
  for (const char letter : name.substr(start + opening.size())) {
    if (letter == '(' || letter == '<') ++depth;
    if ((letter == ')' || letter == '>') && --depth < 0) break;
    if (letter == ',' && depth == 0) {
      types.emplace_back();
    } else if (letter != ' ' || !types.back().empty()) {
      types.back() += letter;
    }
  }
  if (types.back().empty()) types.pop_back();
  return types;
}

}  // namespace onepath::expr
