#include "job/job_list.hpp"

#include "job/job_maker.hpp"

namespace onepath::core {

std::size_t JobList::unskipped() const {
  std::size_t count = 0;
  for (std::size_t number = 0; number < size(); ++number) count += skips(number) ? 0 : 1;
  return count;
}

Job JobList::operator[](std::size_t number) const {
  if (only_) return *only_;
  Job job = roster_->maker->job_for(entries_[number]);
  job.skip = skips(number);
  job.roster = roster_;
  job.number = number;
  return job;
}

std::string JobList::input(std::size_t number) const {
  return only_ ? only_->input : roster_->maker->inputs()[entries_[number]].file;
}

JobList JobList::some(const std::vector<std::size_t>& numbers) const {
  const auto part = std::make_shared<Roster>();
  part->maker = roster_->maker;
  part->claims = roster_->claims;
  part->may_replace_outputs = roster_->may_replace_outputs;
  part->is_run.resize(roster_->is_run.size());
  std::vector<std::size_t> entries;
  for (const std::size_t number : numbers) {
    entries.push_back(entries_.at(number));
    part->is_run[entries.back()] = !skips(number);
  }
  return {part, std::move(entries)};
}

}  // namespace onepath::core
