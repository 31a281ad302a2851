#include "batch/batch.hpp"

#include <algorithm>
#include <set>

#include "batch/jobs.hpp"
#include "job/executor.hpp"
#include "job/staged_file.hpp"

namespace onepath::core {

std::vector<JobRecord> Batch::run(Observer& observer) const {
  std::set<std::filesystem::path> folders;
  for (const Job& job : jobs) {
    for (const auto& file : files_of(pipeline, job, Role::writer))
      folders.insert(file.parent_path());
  }
  std::for_each(folders.begin(), folders.end(), remove_abandoned_files);

  std::size_t left = count_unskipped(jobs);
  std::vector<JobRecord> records;
  for (const Job& job : jobs) {
    records.push_back(run_job({registry, pipeline, settings, job, observer}, left));
    if (!job.skip) --left;
    observer.on_finished(job, records.back());
  }
  return records;
}

}  // namespace onepath::core
