// The jobs of one run. Each is made when it is asked for, so a long list takes little memory.
#pragma once

#include "job/job.hpp"

namespace onepath::core {

class JobList {
 public:
  JobList() = default;
  explicit JobList(Job only) : roster_(only.roster), only_(std::move(only)) {}
  JobList(std::shared_ptr<Roster> roster, std::vector<std::size_t> entries)
      : roster_(std::move(roster)), entries_(std::move(entries)) {}

  std::size_t size() const { return only_ ? 1 : entries_.size(); }
  std::size_t unskipped() const;
  Job operator[](std::size_t number) const;
  std::string input(std::size_t number) const;
  bool skips(std::size_t number) const { return !only_ && !roster_->is_run[entries_[number]]; }
  const Job& only() const { return only_.value(); }  // of a list that was given one
  Roster& roster() const { return *roster_; }

  // Those jobs, to be run apart from the others. They still know all of their inputs.
  JobList some(const std::vector<std::size_t>& numbers) const;

 private:
  std::shared_ptr<Roster> roster_;
  std::vector<std::size_t> entries_;
  std::optional<Job> only_;
};

}  // namespace onepath::core
