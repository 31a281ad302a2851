#include "page.hpp"

#include <fstream>

#include "assets.hpp"
#include "report/json_writer.hpp"

namespace onepath::dashboard {
namespace {

constexpr std::string_view head = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="onepath report">
)";

// Users' text reaches the page only as JSON. With no '<' in that, nothing can end its element.
void write_data(std::ostream& out, std::string_view json) {
  for (std::size_t at = json.find('<'); at != std::string_view::npos; at = json.find('<')) {
    out << json.substr(0, at) << "\\u003c";
    json.remove_prefix(at + 1);
  }
  out << json;
}

}  // namespace

void PageRun::add_job(const core::JobFigures& job) {
  core::JsonWriter writer(job_rows);
  const auto write_row = [&](const auto& first, const auto&... rest) {
    job_rows += job_rows.empty() ? "[" : ",[";
    writer.write(first);
    ((job_rows += ',', writer.write(rest)), ...);
    job_rows += ']';
  };
  const auto& ms = job.phases_ms.values;
  write_row(job.input.value_or(""), job.status, job.backend.value_or(""), job.error.value_or(""),
            job.items, job.start_ms, job.wall_ms, ms[0], ms[1], ms[2], ms[3], ms[4]);
}

void write_report_page(std::ostream& out, const std::vector<PageRun>& runs) {
  out << head
      << R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; )"
      << R"(style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>onepath report</title>
<style>)"
      << assets::style << R"(</style>
<main id="page"><noscript>This page draws its figures with JavaScript.</noscript></main>
<script type="application/json" id="data">[)";
  for (const PageRun& run : runs) {
    write_data(out,
               fmt::format(R"({}{{"name":{},"summary":{},"jobs":[)", &run == runs.data() ? "" : ",",
                           core::to_json_line(run.name), core::to_json_line(run.summary)));
    write_data(out, run.job_rows);
    out << "]}";
  }
  out << "]</script>\n<script>\n" << assets::report_script << "</script>\n";
}

bool is_report_page(const std::filesystem::path& file) {
  std::string start(head.size(), '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start == head;
}

}  // namespace onepath::dashboard
