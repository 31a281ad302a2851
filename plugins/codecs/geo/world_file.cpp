#include "geo/world_file.hpp"

#include <unistd.h>

#include <cctype>
#include <charconv>
#include <cmath>

#include "files/fail.hpp"
#include "files/file.hpp"

namespace onepath::codec {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
constexpr std::string_view spaces = " \t\r\n";

// A line holds one number, so a comma can only be a decimal mark.
std::optional<double> take_number(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  if (text.starts_with('+')) text.remove_prefix(1);
  std::string word(text.substr(0, text.find_first_of(spaces)));
  text.remove_prefix(word.size());
  std::replace(word.begin(), word.end(), ',', '.');
  double number = 0;
  const auto [end, status] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (status != std::errc() || *end != '\0' || !std::isfinite(number)) return std::nullopt;
  return number;
}

Geotransform parse(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  Geotransform centres{};
  int count = 0;
  for (const int place : {1, 4, 2, 5, 0, 3}) {
    const std::optional<double> number = take_number(text);
    ++count;
    if (!number) fail("value {} of 6 is missing or is no number", count);
    centres[place] = *number;
  }
  if (centres[1] * centres[5] == centres[2] * centres[4]) fail("its pixels have no area");
  return starting_at(centres, -0.5, -0.5);
}

std::string in_case(std::string text, int (*convert)(int)) {
  for (char& letter : text) letter = static_cast<char>(convert(static_cast<unsigned char>(letter)));
  return text;
}

}  // namespace

std::optional<Geotransform> read_world_file(const std::string& stem, const std::string& extension) {
  std::vector<std::string> endings{".wld"};
  if (extension.size() >= 2) {
    endings = {{'.', extension.front(), extension.back(), 'w'}, '.' + extension + 'w', ".wld"};
  }
  for (const std::string& ending : endings) {
    for (const auto convert : {::tolower, ::toupper}) {
      const std::string path = stem + in_case(ending, convert);
      if (::access(path.c_str(), F_OK) != 0) continue;
      try {
        const InputFile file(path);
        return parse(as_text(file.read(0, std::min<std::uint64_t>(file.size(), 4096))));
      } catch (const Error& error) {
        fail("the world file {}: {}; correct or remove it", path, error.what());
      }
    }
  }
  return std::nullopt;
}

}  // namespace onepath::codec
