#include "input_limits.hpp"

#include <sys/sysinfo.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <optional>
#include <vector>

namespace onepath::limits {
namespace {

struct Entry {
  std::string_view name;
  std::string_view number;
};

std::vector<Entry> entries() {
  const char* variable = std::getenv("ONEPATH_LIMITS");
  std::vector<Entry> found;
  for (std::string_view rest = variable == nullptr ? "" : variable; !rest.empty();) {
    const std::string_view entry = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(entry.size() + 1, rest.size()));
    const std::string_view name = entry.substr(0, entry.find('='));
    if (!entry.empty())
      found.push_back({name, entry.substr(std::min(name.size() + 1, entry.size()))});
  }
  return found;
}

// A count from 1 to `highest`, perhaps with K, M, G or T for a power of 1024.
std::optional<std::uint64_t> parse(std::string_view text, std::uint64_t highest) {
  const std::size_t power = text.empty() ? 0 : std::string_view("KMGT").find(text.back()) + 1;
  if (power > 0) text.remove_suffix(1);
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc() || end != text.end() || count == 0 || count > highest >> 10 * power)
    return std::nullopt;
  return count << 10 * power;
}

// Plans count upper bounds, some of whose pages are never touched.
std::uint64_t twice_the_memory() {
  struct sysinfo machine {};
  if (sysinfo(&machine) != 0) return job_bytes.highest;
  return 2 * (std::uint64_t{machine.totalram} + machine.totalswap) * machine.mem_unit;
}

}  // namespace

std::uint64_t Limit::value() const {
  std::optional<std::uint64_t> given;
  for (const Entry& entry : entries()) {
    if (entry.name == name) given = parse(entry.number, highest);
  }
  if (given) return *given;
  return usual == 0 ? twice_the_memory() : usual;
}

std::string Limit::refusal() const {
  const std::uint64_t most = value();
  std::string text = "over " + std::to_string(most) + " " + std::string(counts);
  if (most < highest) text += "; ONEPATH_LIMITS=" + std::string(name) + "=N allows more";
  return text;
}

std::string fault_in_environment() {
  for (const Entry& entry : entries()) {
    const auto* limit = std::ranges::find(all, entry.name, &Limit::name);
    if (limit == all.end()) {
      std::string names;
      for (const Limit& each : all) names += (names.empty() ? "" : ", ") + std::string(each.name);
      return "ONEPATH_LIMITS has no '" + std::string(entry.name) + "'; it has " + names;
    }
    if (!parse(entry.number, limit->highest)) {
      return "in ONEPATH_LIMITS, " + std::string(entry.name) + " must be from 1 to " +
             std::to_string(limit->highest) + ", not '" + std::string(entry.number) + "'";
    }
  }
  return "";
}

}  // namespace onepath::limits
