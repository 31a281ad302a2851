#include "batch/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <functional>

#include "errors.hpp"
#include "input_limits.hpp"

namespace onepath::core {
namespace fs = std::filesystem;
namespace {

// Lists come from editors, shells and spreadsheets, with their marks, padding and quotes.
std::string_view entry_of(std::string_view line) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  constexpr std::string_view blank = " \t";
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  line.remove_prefix(std::min(line.find_first_not_of(blank), line.size()));
  line = line.substr(0, line.find_last_not_of(blank) + 1);
  const bool quoted = line.size() >= 2 && line.front() == '"' && line.back() == '"';
  return quoted ? line.substr(1, line.size() - 2) : line;
}

class Finder {
 public:
  Finder(const Registry& registry, const Pipeline& pipeline, const fs::path& out)
      : registry_(registry), pipeline_(pipeline), out_(out) {}

  InputList take() { return std::move(inputs_); }

  // A file that is missing becomes a job, which then fails alone.
  void add(const fs::path& path) {
    std::error_code unknown;
    if (!fs::is_directory(path, unknown)) return inputs_.add({path, {}});
    const std::size_t before = inputs_.size();
    search(path, {});
    if (inputs_.size() == before) {
      throw UsageError(fmt::format("{} holds no file that this pipeline reads", path.string()));
    }
  }

  void add_list(const fs::path& list) {
    const auto refuse = [&](std::string_view cause) {
      throw UsageError(fmt::format("the list {}: {}", list.string(), cause));
    };
    std::ifstream lines(list, std::ios::binary);
    if (!lines) refuse(std::generic_category().message(errno));
    const std::size_t before = inputs_.size();
    const std::size_t longest = limits::line_bytes.value();
    std::string line;
    for (char letter = 0; lines;) {
      if (lines.get(letter) && letter != '\n' && letter != '\r') {
        if (letter == '\0') refuse("it is not UTF-8 text; save it as that");
        if (line.size() == longest) refuse("a line has " + limits::line_bytes.refusal());
        line += letter;
        continue;
      }
      if (const std::string_view entry = entry_of(line); !entry.empty())
        add(list.parent_path() / entry);
      line.clear();
    }
    if (lines.bad()) refuse(std::generic_category().message(errno));
    if (inputs_.size() == before) refuse("it names no file");
  }

 private:
  bool is_readable(const fs::path& file) const {
    const std::string extension = registry_.extension_of(file);
    const std::vector<Step>& steps = pipeline_.steps;
    const bool direct =
        std::any_of(steps.begin(), steps.end(), std::mem_fn(&Step::reads_job_input));
    return std::any_of(steps.begin(), steps.end(), [&](const Step& step) {
      return (direct ? step.reads_job_input() : step.role() == Role::reader) &&
             step.op->handles(extension);
    });
  }

  // Links to folders are not followed, since they can form a loop.
  void search(const fs::path& folder, const fs::path& reldir) {
    std::error_code failure;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, failure)) {
      const fs::path name = entry.path().filename();
      std::error_code unknown;
      if (name.native().starts_with('.')) continue;
      if (!entry.is_directory(unknown)) {
        if (is_readable(name)) inputs_.add({entry.path(), reldir});
      } else if (!entry.is_symlink(unknown) && !fs::equivalent(entry.path(), out_, unknown)) {
        search(entry.path(), reldir / name);
      }
    }
    if (failure)
      throw UsageError(fmt::format("cannot search {}: {}", folder.string(), failure.message()));
  }

  const Registry& registry_;
  const Pipeline& pipeline_;
  const fs::path& out_;
  InputList inputs_;
};

}  // namespace

InputList find_inputs(const std::vector<std::string>& arguments, const Registry& registry,
                      const Pipeline& pipeline, const fs::path& out) {
  Finder finder(registry, pipeline, out);
  for (const std::string& argument : arguments) {
    if (argument.starts_with('@')) {
      finder.add_list(argument.substr(1));
    } else {
      finder.add(argument);
    }
  }
  InputList inputs = finder.take();
  inputs.sort();
  return inputs;
}

}  // namespace onepath::core
