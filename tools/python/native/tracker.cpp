#include "bindings.hpp"
#include "report/json_writer.hpp"
#include "report/transfer_figures.hpp"

namespace onepath::python {

void bind_tracker(nb::module_& module) {
  const auto record = [](TransferTracker& tracker, bool is_upload, const std::string& key,
                         std::uint64_t bytes, double ms, bool is_pinned, std::uint16_t device) {
    tracker.record(
        {is_upload ? Direction::upload : Direction::download, key, bytes, ms, is_pinned, device});
  };
  nb::class_<TransferTracker>(module, "Tracker")
      .def(nb::init<std::uint64_t>())
      .def("record", record)
      .def("reset", &TransferTracker::reset)
      .def("statistics", [](const TransferTracker& tracker) {
        return core::to_json_line(core::TransferFigures::of(tracker.statistics()));
      });
}

}  // namespace onepath::python
