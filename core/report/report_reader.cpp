#include "report/report_reader.hpp"

#include <fstream>

#include "pipeline/json_file.hpp"
#include "report/json_reader.hpp"
#include "report/report_writer.hpp"
#include "report/tally.hpp"
#include "report/units.hpp"

namespace onepath::core {
namespace {

// A report with only the fields that it must have gives no times for these.
void infer_times(Summary& summary) {
  TransferFigures& transfers = summary.transfers;
  if (transfers.upload_ms + transfers.download_ms == 0) {
    transfers.upload_ms = ms_at(transfers.total_upload_mb, transfers.upload_gbps);
    transfers.download_ms = ms_at(transfers.total_download_mb, transfers.download_gbps);
  }
  if (summary.device_span_ms == 0 && transfers.total_uploads > 0)
    summary.device_span_ms = summary.wall_ms;
}

Summary read_unnamed(std::istream& stream, const JobVisitor& visit) {
  Tally tally;
  std::exception_ptr misfit;  // a later version's jobs may be different, and its number come last
  const Json document = read_json(stream, "jobs", [&](const Json& stored) {
    if (misfit) return;
    JobFigures job;
    try {
      Misfit::under(fmt::format("jobs/{}", tally.totals.jobs),
                    [&] { JsonReader::read(stored, job); });
    } catch (const Misfit&) {
      misfit = std::current_exception();
      return;
    }
    tally.add(job);
    if (visit) visit(job, stored);
  });
  require_version(document, report_version, "report");
  if (!document.value("jobs", Json()).is_array())
    throw UsageError(R"(not a report: it has no list of "jobs")");
  if (misfit) std::rethrow_exception(misfit);

  Summary summary;
  JsonReader::read(document, summary);
  if (document.contains("totals") && summary.totals.jobs != tally.totals.jobs) {
    throw Misfit(fmt::format("/jobs has {}, and /totals/jobs says {}", tally.totals.jobs,
                             summary.totals.jobs));
  }
  infer_times(summary);
  tally.sum_up(summary);
  return summary;
}

}  // namespace

void require_version(const Json& document, int newest, std::string_view kind) {
  const Json version = document.is_object() ? document.value("version", Json()) : Json();
  if (!version.is_number_unsigned() || version == 0) {
    throw UsageError(fmt::format(R"(not a {}: it has no "version" such as 1)", kind));
  }
  if (version <= newest) return;
  throw UsageError(
      fmt::format("the {} has version {}, and this onepath reads up to {}; use a newer onepath",
                  kind, version.dump(), newest));
}

Summary read_report(const std::filesystem::path& file, const JobVisitor& visit) {
  std::ifstream stream(file, std::ios::binary);
  return read_report(stream, file, visit);
}

Summary read_report(std::istream& stream, const std::filesystem::path& file,
                    const JobVisitor& visit) {
  try {
    return read_unnamed(stream, visit);
  } catch (const Misfit& misfit) {
    throw UsageError(fmt::format("{}: the report is damaged: {}", file.string(), misfit.what()));
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace onepath::core
