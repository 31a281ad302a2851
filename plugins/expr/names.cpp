#include "expr/names.hpp"

#include <cctype>

namespace onepath::expr {

Names::Names(Workspace& workspace, const Stage& stage, const std::vector<const Subject*>& subjects)
    : workspace_(workspace), stage_(stage) {
  using Kind = Subject::Kind;
  if (subjects.empty()) return;
  const Subject& first = *subjects[0];
  if (first.kind == Kind::points) add_members("", first);
  if (subjects.size() == 1 && first.is_plain())
    entries_.push_back({"x", {&first, first.members.data()}});
  const std::vector<Stage::Input> inputs = stage.inputs();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Subject& subject = *subjects[i];
    if (inputs[i].name.empty()) continue;
    if (subject.is_plain())
      entries_.push_back({inputs[i].name, {&subject, subject.members.data()}});
    if (subject.kind != Kind::image) add_members(inputs[i].name + ".", subject);
  }
  for (const Subject* subject : subjects) {
    if (subject->kind == Kind::array) add_members("", *subject);
  }
}

void Names::add_members(const std::string& prefix, const Subject& subject) {
  for (const Member& member : subject.members) {
    const bool is_nameless = subject.is_plain() && member.name == array::data_buffer;
    if (!is_nameless) entries_.push_back({prefix + member.name, {&subject, &member}});
  }
}

std::optional<Reference> Names::reference(const std::string& name) const {
  auto found = std::ranges::find(entries_, name, &Entry::name);
  if (found == entries_.end()) {
    found = std::ranges::find_if(entries_, [&](const Entry& entry) {
      return entry.reference.subject->kind == Subject::Kind::points &&
             differ_at_most_in_case(entry.name, name);
    });
  }
  return found == entries_.end() ? std::nullopt : std::optional(found->reference);
}

std::optional<Operand> Names::find(const std::string& name) const {
  const std::optional<Reference> found = reference(name);
  return found ? std::optional(workspace_.operand(*found)) : std::nullopt;
}

std::vector<std::string> Names::names() const {
  std::vector<std::string> all(entries_.size());
  std::ranges::transform(entries_, all.begin(), &Entry::name);
  return all;
}

const onepath_datum* Names::parameter(const std::string& name) const {
  return stage_.datum(name.c_str());
}

}  // namespace onepath::expr
