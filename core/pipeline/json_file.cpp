#include "pipeline/json_file.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "errors.hpp"

namespace onepath::core {
namespace {

constexpr int deepest_nesting = 100;  // copying and printing JSON recurse

// The library would silently keep the last of two equal keys.
class StructureCheck {
 public:
  bool operator()(int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > deepest_nesting) {
      throw UsageError(fmt::format("the JSON is nested more than {} deep", deepest_nesting));
    }
    if (event == Json::parse_event_t::object_start) keys_.emplace_back();
    if (event == Json::parse_event_t::object_end) keys_.pop_back();
    if (event == Json::parse_event_t::key &&
        !keys_.back().insert(parsed.get<std::string>()).second) {
      throw UsageError(fmt::format("the key {} appears twice in one object", parsed.dump()));
    }
    return true;
  }

 private:
  std::vector<std::set<std::string>> keys_;
};

Json parse_stream(std::istream& stream, const Json::parser_callback_t& keep) {
  const int first = stream.peek();
  if (!stream) throw UsageError(std::generic_category().message(errno));
  if (stream.eof()) throw UsageError("the file is empty");
  if (first == 0xff || first == 0xfe) throw UsageError("the file is UTF-16; save it as UTF-8");
  try {
    return Json::parse(stream, keep, true, true);
  } catch (const Json::exception& error) {
    const std::string_view text = error.what();  // "[json.exception.KIND] words"
    throw UsageError(fmt::format("not valid JSON: {}", text.substr(text.find(' ') + 1)));
  }
}

}  // namespace

Json read_json_file(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return read_json(stream);
}

Json read_json(std::istream& stream) { return parse_stream(stream, StructureCheck()); }

Json read_json(std::istream& stream, const std::string& key,
               const std::function<void(const Json&)>& take) {
  using ParseEvent = Json::parse_event_t;
  StructureCheck check;
  bool is_at_key = false;
  bool is_in_list = false;
  return parse_stream(stream, [&](int depth, ParseEvent event, const Json& parsed) {
    check(depth, event, parsed);
    if (depth == 1 && event == ParseEvent::key) is_at_key = parsed == key;
    if (depth == 1) is_in_list = is_at_key && event == ParseEvent::array_start;
    const bool ends = event == ParseEvent::object_end || event == ParseEvent::array_end ||
                      event == ParseEvent::value;
    if (!is_in_list || depth != 2 || !ends) return true;
    take(parsed);
    return false;
  });
}

}  // namespace onepath::core
