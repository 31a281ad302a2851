#include "settings.hpp"

#include <onepath/sdk/byte_size.hpp>
#include <onepath/sdk/status.hpp>

#include <charconv>
#include <climits>
#include <utility>

namespace onepath::sim {
namespace {

std::pair<std::string_view, std::string_view> split(std::string_view text, char separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

bool parse_count(std::string_view text, int& count) {
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), count);
  return parsed.ec == std::errc() && parsed.ptr == text.data() + text.size() && count > 0;
}

bool parse_number(std::string_view text, double least, double most, double& number) {
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  return parsed.ec == std::errc() && parsed.ptr == text.data() + text.size() && number >= least &&
         number <= most;
}

bool apply(std::string_view item, Settings& settings) {
  const auto [key, value] = split(item, '=');
  if (key == "devices") return parse_count(value, settings.devices) && settings.devices <= 64;
  if (key == "memory") {
    settings.memory = parse_byte_size(value).value_or(0);
    return settings.memory > 0;
  }
  if (key == "link") return parse_number(value, 1e-6, 1e6, settings.link_gbps);
  if (key == "latency") return parse_number(value, 0, 1e4, settings.latency_ms);
  if (key == "fail") {
    const auto [kind, calls] = split(value, ':');
    const auto [first, last] = split(calls, '-');
    settings.last_fault = INT_MAX;
    settings.fault = kind;
    return (kind == "alloc" || kind == "copy" || kind == "kernel") &&
           parse_count(first, settings.first_fault) &&
           (calls.ends_with('-') || parse_count(last.empty() ? first : last, settings.last_fault));
  }
  return item == "1";
}

}  // namespace

Settings Settings::parse(std::string_view text) {
  Settings settings;
  while (!text.empty()) {
    const auto [item, rest] = split(text, ',');
    if (!apply(item, settings)) {
      throw Error("ONEPATH_SIM has '" + std::string(item) +
                      "'; expected 1, devices=N, memory=SIZE, link=GBPS, latency=MS or "
                      "fail=alloc|copy|kernel:N[-[M]]",
                  ONEPATH_UNAVAILABLE);
    }
    text = rest;
  }
  return settings;
}

}  // namespace onepath::sim
