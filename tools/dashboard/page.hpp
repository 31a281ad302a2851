// One self-contained page about one run, or about several side by side.
#pragma once

#include <filesystem>
#include <ostream>

#include "report/summary.hpp"

namespace onepath::dashboard {

struct PageRun {
  void add_job(const core::JobFigures& job);

  std::string name;
  core::Summary summary{};
  std::string job_rows{};  // JSON lists with commas between them, as JobRow in web/types.d.ts
};

void write_report_page(std::ostream& out, const std::vector<PageRun>& runs);
bool is_report_page(const std::filesystem::path& file);

}  // namespace onepath::dashboard
