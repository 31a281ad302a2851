#include "values/datum.hpp"

#include <nlohmann/json.hpp>

#include "errors.hpp"

namespace onepath::core {
namespace {

template <class Item, class Stored>
void copy_items(const onepath_datum& datum, std::vector<Stored>& to) {
  const auto* items = static_cast<const Item*>(datum.items);
  to.assign(items, items + datum.count);
}

}  // namespace

Datum::Datum(const onepath_datum& datum) : view_(datum) {
  if (!datum.is_list && datum.count != 1) throw Error("a datum that is no list must have one item");
  switch (datum.type) {
    case ONEPATH_DATUM_BOOLEAN:
    case ONEPATH_DATUM_INTEGER: copy_items<std::int64_t>(datum, integers_); break;
    case ONEPATH_DATUM_NUMBER: copy_items<double>(datum, numbers_); break;
    case ONEPATH_DATUM_STRING:
    case ONEPATH_DATUM_JSON: copy_items<const char*>(datum, strings_); break;
    default: throw Error("a datum has the unknown type " + std::to_string(datum.type));
  }
  for (const std::string& text : strings_) {
    if (datum.type == ONEPATH_DATUM_JSON && !Json::accept(text)) throw Error("a datum is not JSON");
  }
  point_at_items();
}

Datum::Datum(onepath_datum_type type, bool is_list, const Json& value)
    : view_{type, is_list, is_list ? value.size() : 1, nullptr} {
  for (std::size_t i = 0; i < view_.count; ++i) {
    const Json& item = is_list ? value[i] : value;
    switch (type) {
      case ONEPATH_DATUM_BOOLEAN: integers_.push_back(item.get<bool>()); break;
      case ONEPATH_DATUM_INTEGER: integers_.push_back(item.get<std::int64_t>()); break;
      case ONEPATH_DATUM_NUMBER: numbers_.push_back(item.get<double>()); break;
      case ONEPATH_DATUM_STRING: strings_.push_back(item.get<std::string>()); break;
      default: strings_.push_back(to_line(item));
    }
  }
  point_at_items();
}

void Datum::point_at_items() {
  for (const std::string& text : strings_) string_pointers_.push_back(text.c_str());
  view_.items = string_pointers_.data();
  if (!integers_.empty()) view_.items = integers_.data();
  if (!numbers_.empty()) view_.items = numbers_.data();
}

Json Datum::to_json() const {
  Json list = Json::array();
  for (const std::int64_t integer : integers_) {
    list.push_back(view_.type == ONEPATH_DATUM_BOOLEAN ? Json(integer != 0) : Json(integer));
  }
  for (const double number : numbers_) list.push_back(number);
  for (const std::string& text : strings_) {
    list.push_back(view_.type == ONEPATH_DATUM_JSON ? Json::parse(text) : Json(text));
  }
  return view_.is_list ? list : list[0];
}

void Attributes::set(std::string_view name, std::shared_ptr<const Datum> datum) {
  for (auto& entry : entries_) {
    if (entry.first != name) continue;
    entry.second = std::move(datum);
    return;
  }
  entries_.emplace_back(name, std::move(datum));
}

void Attributes::set(std::string_view name, const onepath_datum& datum) {
  set(name, std::make_shared<Datum>(datum));
}

void Attributes::remove(std::string_view name) {
  std::erase_if(entries_, [name](const auto& entry) { return entry.first == name; });
}

const onepath_datum* Attributes::find(std::string_view name) const {
  for (const auto& [key, datum] : entries_) {
    if (key == name) return &datum->view();
  }
  return nullptr;
}

const char* Attributes::name_at(std::size_t index) const {
  return index < entries_.size() ? entries_[index].first.c_str() : nullptr;
}

std::string Attributes::text_of(std::string_view name) const {
  for (const auto& [key, datum] : entries_) {
    if (key == name) return to_line(datum->to_json());
  }
  return {};
}

Json Attributes::to_json() const {
  Json object = Json::object();
  for (const auto& [name, datum] : entries_) object[name] = datum->to_json();
  return object;
}

std::string to_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string to_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace onepath::core
