// What the names in one step's formulas refer to.
#pragma once

#include <onepath/sdk/text.hpp>
#include "expr/workspace.hpp"

namespace onepath::expr {

class Names : public formula::Scope {
 public:
  // `subjects` are the stage's inputs, in order, and must outlast this.
  Names(Workspace& workspace, const Stage& stage, const std::vector<const Subject*>& subjects);

  std::optional<Reference> reference(const std::string& name) const;

  std::optional<Operand> find(const std::string& name) const override;
  std::vector<std::string> names() const override;
  const onepath_datum* parameter(const std::string& name) const override;

 private:
  struct Entry {
    std::string name;
    Reference reference;
  };

  void add_members(const std::string& prefix, const Subject& subject);

  Workspace& workspace_;
  Stage stage_;
  std::vector<Entry> entries_;  // an earlier one hides a later one
};

}  // namespace onepath::expr
