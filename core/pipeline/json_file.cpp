#include "pipeline/json_file.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "errors.hpp"
#include "input_limits.hpp"

namespace onepath::core {
namespace {

// The library's words are "[json.exception.KIND] WHAT; last read: 'TOKEN'; expected THAT". The
// token is left out: it may be long, and end inside a letter.
[[noreturn]] void refuse_json(const std::exception& error) {
  std::string text = error.what();
  text.erase(0, text.find(' ') + 1);
  if (const std::size_t start = text.find("; last read: '"); start != std::string::npos) {
    const std::size_t end = text.rfind('\'', text.rfind("'; expected "));
    const char last = text[end - 1];
    text.erase(start, end + 1 - start);
    if (text.find("UTF-8") != std::string::npos) {
      text += "; save the file as UTF-8";
    } else if (last == '\'' || last == '\xe2') {
      text += "; quotes must be straight and double";
    } else if (last == '\xc2') {
      text += "; that may be a no-break space";
    } else if (text.find("after backslash") != std::string::npos) {
      text += "; write paths with /";
    }
  }
  throw UsageError("not valid JSON: " + text);
}

// The library would silently keep the last of two equal keys. It recurses to copy and to print, and
// searches an object key by key.
class StructureCheck final : public Json::json_sax_t {
 public:
  bool start_object(std::size_t) override { return start(); }
  bool start_array(std::size_t) override { return start(); }
  bool end_object() override { return end(); }
  bool end_array() override { return end(); }

  bool key(std::string& name) override {
    if (!keys_.back().insert(name).second)
      throw UsageError(fmt::format("the key {} appears twice in one object", Json(name).dump()));
    if (keys_.back().size() > most_keys_)
      throw UsageError("the JSON has " + limits::keys.refusal());
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const Json::exception& error) override {
    refuse_json(error);
  }

  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_unsigned(number_unsigned_t) override { return true; }
  bool number_float(number_float_t, const std::string&) override { return true; }
  bool string(std::string&) override { return true; }
  bool binary(binary_t&) override { return true; }

 private:
  bool start() {
    if (keys_.size() == deepest_) throw UsageError("the JSON has " + limits::nesting.refusal());
    keys_.emplace_back();
    return true;
  }

  bool end() {
    keys_.pop_back();
    return true;
  }

  const std::size_t deepest_ = limits::nesting.value();
  const std::size_t most_keys_ = limits::keys.value();
  std::vector<std::set<std::string>> keys_;  // for each open object or list
};

void check_start(std::istream& stream) {
  const int first = stream.peek();
  if (!stream) throw UsageError(std::generic_category().message(errno));
  if (stream.eof()) throw UsageError("the file is empty");
  if (first == 0xff || first == 0xfe) throw UsageError("the file is UTF-16; save it as UTF-8");
}

}  // namespace

std::string read_json_text(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  check_start(stream);
  const std::size_t most = limits::pipeline_bytes.value();
  std::string text;
  for (std::array<char, 4096> block; stream && text.size() <= most;) {
    stream.read(block.data(), block.size());
    text.append(block.data(), stream.gcount());
  }
  if (stream.bad()) throw UsageError(std::generic_category().message(errno));
  return text;
}

Json parse_json(std::string_view text) {
  if (text.size() > limits::pipeline_bytes.value())
    throw UsageError("the JSON has " + limits::pipeline_bytes.refusal());
  if (text.find('\0') != std::string_view::npos)  // where the library would stop reading
    throw UsageError("the file is not UTF-8 text; save it as that");
  StructureCheck check;
  Json::sax_parse(text, &check, Json::input_format_t::json, true, true);
  return Json::parse(text, nullptr, true, true);
}

Json read_json_file(const std::filesystem::path& file) { return parse_json(read_json_text(file)); }

Json read_json(std::istream& stream, const std::string& key,
               const std::function<void(const Json&)>& take) {
  using ParseEvent = Json::parse_event_t;
  check_start(stream);
  StructureCheck check;
  bool is_at_key = false;
  bool is_in_list = false;
  const auto keep = [&](int depth, ParseEvent event, Json& parsed) {
    const bool is_end = event == ParseEvent::object_end || event == ParseEvent::array_end;
    if (event == ParseEvent::object_start || event == ParseEvent::array_start) check.start_array(0);
    if (is_end) check.end_array();
    if (event == ParseEvent::key) check.key(parsed.get_ref<std::string&>());
    if (depth == 1 && event == ParseEvent::key) is_at_key = parsed == key;
    if (depth == 1) is_in_list = is_at_key && event == ParseEvent::array_start;
    if (!is_in_list || depth != 2 || !(is_end || event == ParseEvent::value)) return true;
    take(parsed);
    return false;
  };
  try {
    return Json::parse(stream, keep, true, true);
  } catch (const Json::exception& error) {
    refuse_json(error);
  }
}

}  // namespace onepath::core
