// Settles every path that the job of an input reads or writes.
#pragma once

#include "job/input_list.hpp"
#include "job/job.hpp"
#include "pipeline/path_template.hpp"

namespace onepath::core {

// The registry and the pipeline must outlast it.
class JobMaker {
 public:
  JobMaker(const Registry& registry, const Pipeline& pipeline, std::filesystem::path out,
           std::shared_ptr<const InputList> inputs);

  const InputList& inputs() const { return *inputs_; }

  // It looks at no file, so it always gives the same. Throws a UsageError for a bad path.
  Job job_for(std::size_t entry) const;

 private:
  bool names_one_file() const;
  FileNames names_of(const Input& input) const;
  std::filesystem::path input_path(const Step& step, const Input& input,
                                   const FileNames& names) const;
  std::string own_name(const Operator& writer, const FileNames& names) const;
  std::filesystem::path output_path(const Step& step, FileNames names) const;

  const Registry& registry_;
  const Pipeline& pipeline_;
  const std::filesystem::path out_;
  const std::shared_ptr<const InputList> inputs_;
  const bool out_is_file_;
};

}  // namespace onepath::core
