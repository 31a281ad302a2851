// `onepath complete`: what the scripts in completion/ ask. No answer means a file's name.
#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "commands.hpp"

namespace onepath::cli {
namespace {

using Words = std::vector<std::string>;

// The last is the one being typed, and may be empty.
Words words_typed(const std::string& line) {
  Words words;
  std::istringstream stream(line);
  for (std::string word; stream >> word;) words.push_back(word);
  if (line.back() == ' ') words.emplace_back();
  return words;
}

// "a|b" stands for one of those.
Words alternatives_in(const std::string& text) {
  Words words;
  std::istringstream stream(text.substr(0, text.find(' ')));
  for (std::string word; std::getline(stream, word, '|');) words.push_back(word);
  return words.size() > 1 ? words : Words();
}

// After "OP:", its parameters, and after "OP:key=", that one's choices.
Words operator_words(const std::string& word, bool has_parameters) {
  const core::Registry registry;
  Words words;
  const auto op = registry.operators().find(word.substr(0, word.find(':')));
  if (!has_parameters || word.find(':') == std::string::npos || op == registry.operators().end()) {
    for (const auto& entry : registry.operators()) words.push_back(entry.first);
    return words;
  }
  const std::string start = word.substr(0, word.find_last_of(":,") + 1);
  for (const Param& param : op->second.params) {
    const std::string key = start + param.name + "=";
    if (!word.starts_with(key)) words.push_back(key);
    for (const std::string& choice : word.starts_with(key) ? param.choices : Words()) {
      words.push_back(key + choice);
    }
  }
  return words;
}

Words values_of(const Option& option) {
  if (option.name != "backend") return alternatives_in(option.value_name);
  Words names{"auto"};
  const core::Registry registry;
  for (const auto& entry : registry.backends()) names.push_back(entry.first);
  return names;
}

Words candidates_for(const Command& command, const Words& words) {
  const std::string& word = words.back();
  const std::string& before = words[words.size() - 2];
  Words found;
  for (const Option& option : options_of(command)) {
    const std::string name = "--" + option.name;
    if (!option.value_name.empty() && (before == name || before == "-" + option.letter)) {
      return values_of(option);
    }
    if (word.starts_with('-') && !word.starts_with(name + "=")) found.push_back(name);
    for (const std::string& value : word.starts_with(name + "=") ? values_of(option) : Words()) {
      found.push_back(fmt::format("{}={}", name, value));
    }
  }
  if (word.starts_with('-')) return found;
  const bool is_first = words.size() == 3;
  if (words[1] == "apply" && (is_first || !word.empty())) return operator_words(word, true);
  if (words[1] == "ops") return operator_words(word, false);
  return is_first ? alternatives_in(command.operands) : Words();
}

}  // namespace

int complete(Arguments& arguments) {
  if (!arguments.parse(1, 1)) return success;
  const Words words = words_typed(arguments.operands()[0]);
  Words candidates;
  for (const Command& command : all_commands()) {
    if (words.size() == 2) candidates.emplace_back(command.name);
    if (words.size() > 2 && words[1] == command.name) candidates = candidates_for(command, words);
  }
  for (const std::string& candidate : candidates) {
    if (candidate.starts_with(words.back())) fmt::print("{}\n", candidate);
  }
  return success;
}

}  // namespace onepath::cli
