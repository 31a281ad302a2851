// The core's own copy of an onepath_datum.
#pragma once

#include <onepath/abi.h>

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace onepath::core {

using Json = nlohmann::ordered_json;

class Datum {
 public:
  explicit Datum(const onepath_datum& datum);
  Datum(onepath_datum_type type, bool is_list, const Json& value);  // `value` must have that type
  Datum(const Datum&) = delete;
  Datum& operator=(const Datum&) = delete;

  const onepath_datum& view() const { return view_; }
  Json to_json() const;

 private:
  void point_at_items();

  onepath_datum view_;
  std::vector<std::int64_t> integers_;
  std::vector<double> numbers_;
  std::vector<std::string> strings_;
  std::vector<const char*> string_pointers_;
};

// Named data, in the order in which they were first set. Copies share the data.
class Attributes {
 public:
  void set(std::string_view name, std::shared_ptr<const Datum> datum);
  void set(std::string_view name, const onepath_datum& datum);
  void remove(std::string_view name);
  const onepath_datum* find(std::string_view name) const;
  const char* name_at(std::size_t index) const;      // null past the last
  std::string text_of(std::string_view name) const;  // as JSON; empty if it is not here
  Json to_json() const;

 private:
  std::vector<std::pair<std::string, std::shared_ptr<const Datum>>> entries_;
};

// Indented text that ends in a newline. Bytes that are not UTF-8, as a file name may hold, are
// replaced.
std::string to_text(const Json& json);
std::string to_line(const Json& json);  // likewise, but compact and with no newline

}  // namespace onepath::core
