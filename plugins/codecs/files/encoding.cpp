#include "files/encoding.hpp"

#include <iconv.h>

#include <optional>

#include "files/fail.hpp"

namespace onepath::codec {
namespace {

std::optional<std::string> recoded(std::string_view text, const char* encoding) {
  std::string result(2 * text.size(), '\0');
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (std::bit_cast<std::intptr_t>(converter) == -1) fail("this system cannot read {}", encoding);
  char* in = const_cast<char*>(text.data());
  char* out = result.data();
  std::size_t in_left = text.size();
  std::size_t out_left = result.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left != 0) return std::nullopt;
  result.resize(result.size() - out_left);
  return result;
}

}  // namespace

std::string to_utf8(std::string_view text, const char* encoding) {
  if (auto result = recoded(text, encoding)) return *std::move(result);
  fail("the text is not valid {}", encoding);
}

std::string as_utf8(std::string_view text) {
  if (auto same = recoded(text, "UTF-8")) return *std::move(same);
  return to_utf8(text, "ISO-8859-1");
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown = as_utf8(text.substr(0, 1 << 12));
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, ' ');
  if (shown.size() <= longest) return fmt::format("'{}'", shown);
  std::size_t end = longest;
  while ((shown[end] & 0xc0) == 0x80) --end;
  return fmt::format("'{}...'", shown.substr(0, end));
}

std::string listed(const std::vector<std::string>& names) {
  constexpr std::size_t most = 12;
  std::string list;
  for (const std::string& name : std::span(names).first(std::min(names.size(), most))) {
    list += (list.empty() ? "" : ", ") + excerpt(name);
  }
  if (names.size() > most) list += fmt::format(" and {} more", names.size() - most);
  return list.empty() ? "none" : list;
}

}  // namespace onepath::codec
