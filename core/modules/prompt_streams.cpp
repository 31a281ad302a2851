#include "modules/prompt_streams.hpp"

#include <onepath/sdk/status.hpp>

#include "profile/phase.hpp"

namespace onepath::core {
namespace {

template <class... Arguments>
onepath_status nothing_to_wait_for(Arguments...) {
  return ONEPATH_OK;
}

// An event is the time at which it was made.
double* time_in(onepath_event* event) { return reinterpret_cast<double*>(event); }

void record_time(onepath_stream*, onepath_event** event) {
  *event = reinterpret_cast<onepath_event*>(new double(steady_ms()));
}

}  // namespace

void lend_prompt_streams(onepath_backend& table) {
  table.create_stream = nothing_to_wait_for;
  table.destroy_stream = [](onepath_stream*) {};
  table.native_stream = [](onepath_stream*) -> void* { return nullptr; };
  table.synchronize = nothing_to_wait_for;
  table.launch = [](onepath_stream*, const onepath_launch* work) {
    return work->run(work->context);
  };
  table.record_event = guarded_function<record_time>;
  table.destroy_event = [](onepath_event* event) { delete time_in(event); };
  table.wait_event = nothing_to_wait_for;
  table.synchronize_event = nothing_to_wait_for;
  table.elapsed_ms = [](onepath_event* start, onepath_event* end, double* ms) -> onepath_status {
    *ms = *time_in(end) - *time_in(start);
    return ONEPATH_OK;
  };
}

}  // namespace onepath::core
