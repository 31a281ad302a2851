// One step of one job: planned when it is made, and then perhaps run.
#pragma once

#include <map>
#include <set>

#include "job/parts.hpp"
#include "job/workspace.hpp"
#include "profile/wait_meter.hpp"

namespace onepath::core {

bool contains(const StorageList& list, const std::shared_ptr<Storage>& storage);

// As onepath_host::allow_chunks says.
struct Chunking {
  std::uint64_t rows;
  std::optional<Derivation> index;
};

// As onepath_host::read_for says.
struct Filling {
  using Key = std::pair<std::size_t, std::string>;  // an output, and one of its buffers

  Key key;
  std::shared_ptr<Storage> result;
  std::shared_ptr<Storage> source;
};

// What a job has settled for one step's plans.
struct Terms {
  std::optional<onepath_region> window{};  // only that part of each buffer that it adds is there
  // The fillings that later steps need. Until that is known, none reads its source.
  std::optional<std::set<Filling::Key>> needed{};
};

// What a step's plan described and asked for.
struct Planned {
  Values outputs;
  StorageList reads;
  StorageList writes;
  std::vector<Filling> fillings;
  std::vector<Derivation> derivations;
  std::size_t scratch_bytes = 0;
  std::optional<Chunking> chunking;
  bool allows_tiles = false;
  std::map<std::string, double> seconds;         // by flavour
  std::map<std::string, std::string> ruled_out;  // the reason, by flavour
  std::map<std::string, double> seconds_by_format;
  std::map<std::string, std::map<std::string, double>> startup_seconds;  // by flavour and library
  std::uint64_t items = 0;
};

// Plugins see its base. The host's table (host_table.cpp) turns that back into the Call.
class Call : public onepath_call {
 public:
  static void check_parameters(const Step& step);
  static const char* companion_of(const Step& step);  // null if it has none
  static bool absorbs_others(const Step& step);

  Call(const JobContext& context, std::size_t index, Values input_values, const Terms& terms = {});
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  const Step& step() const { return step_; }
  std::size_t index() const { return index_; }
  const std::shared_ptr<Planned>& planned() const { return planned_; }

  // Whether it was planned from that value, as it is now.
  bool is_fresh_for(std::size_t input, const Value& value) const;
  bool is_bound() const { return workspace_ != nullptr; }

  void prepare(const std::string& flavour);  // throws unless its kernel can run there
  onepath_region source_region(std::size_t input, onepath_region region);

  // Makes it ready to run. All that is given here, and the Call, must last until `queue` has
  // passed the kernel. A writer fills `file`.
  void bind(Workspace& workspace, Stream& queue, std::span<std::byte> arena,
            const std::filesystem::path& file = {});
  void bind_parts(StagedParts& parts) { parts_ = &parts; }
  // After a reader's kernel: frees the buffers that it has replaced.
  void drop_replaced();

  // Queues the kernel of one step, for one job or, with the operator's `run_many`, for several.
  static void launch(std::span<Call* const> calls);
  bool can_run_many() const;

  // Calls a function of the operator on the crew, as if it were a CPU kernel.
  void run_on_crew(const std::function<onepath_status()>& function,
                   Span::Kind kind = Span::Kind::help);
  std::optional<double> ms_on_crew() const { return ms_on_crew_; }
  double waiting_share() const { return wait_meter_.waiting_share(); }  // of a reader or a writer
  // The events around each wait of a device's kernel for a read-back.
  const std::vector<std::pair<Event, Event>>& pauses() const { return pauses_; }

  void progress_to_end() const;

  // The rest serves the host's table.
  Planned& plan_in_progress();
  const Derivation& derivation(std::string_view name) const;
  void* data_of(const Buffer& buffer) const;
  Value& editable(onepath_value* output);
  void add_buffer(Value& output, Buffer buffer);
  void adopt_buffer(Value& output, Buffer buffer, void* data, const std::shared_ptr<void>& owner);
  void read_for(const Buffer& source, onepath_value* output, const std::string& result);
  const char* open_part(const std::string& name) const;
  void reserve_scratch(std::size_t bytes);
  void* scratch(std::size_t bytes);
  void read_back(const onepath_copy& copy);
  void note_upload(std::uint64_t bytes) const;
  void refuse_if_replayable(const char* action) const;
  Workspace& workspace() const;
  Stream& queue() const;
  const JobContext& context() const;
  void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) const;
  void progress(double fraction) const;

 private:
  explicit Call(const Step& step);

  void invoke(const std::function<onepath_status()>& function) const;
  void settle_fillings(const std::set<Filling::Key>& needed);
  void add_accesses(std::vector<onepath_access>& accesses) const;
  void run_kernel();
  WaitMeter* wait_meter() const;
  void tell_of(Span::Kind kind, double start_ms, double end_ms) const;

  const Step& step_;
  const JobContext* context_ = nullptr;  // null while only parameters are checked
  std::size_t index_ = 0;
  Values inputs_;
  std::vector<std::uint64_t> revisions_;  // of those, when it was planned
  std::optional<onepath_region> window_;
  const std::shared_ptr<Planned> planned_ = std::make_shared<Planned>();
  std::vector<onepath_value*> handles_;  // of the inputs, then the outputs
  std::string path_;
  std::string extension_;

  Workspace* workspace_ = nullptr;  // null while planning
  Stream* queue_ = nullptr;
  StagedParts* parts_ = nullptr;
  std::span<std::byte> arena_;
  std::vector<onepath_call*> company_;  // of a launch that this one leads, itself included
  std::vector<std::pair<Event, Event>> pauses_;
  std::optional<double> ms_on_crew_;
  mutable WaitMeter wait_meter_;
};

}  // namespace onepath::core
