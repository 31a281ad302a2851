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

}  // namespace

Json read_json_file(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  const int first = stream.peek();
  if (!stream) throw UsageError(std::generic_category().message(errno));
  if (stream.eof()) throw UsageError("the file is empty");
  if (first == 0xff || first == 0xfe) throw UsageError("the file is UTF-16; save it as UTF-8");
  try {
    return Json::parse(stream, StructureCheck(), true, true);
  } catch (const Json::exception& error) {
    const std::string_view text = error.what();  // "[json.exception.KIND] words"
    throw UsageError(fmt::format("not valid JSON: {}", text.substr(text.find(' ') + 1)));
  }
}

}  // namespace onepath::core
