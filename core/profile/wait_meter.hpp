// Tells a step that waits for its disk from one that keeps its threads busy.
#pragma once

#include <mutex>

namespace onepath::core {

// A thread that is off its processor is either blocked or preempted. Only the first is waiting, so
// its time off is shared out by the kernel's counts of both. Thread-safe.
class WaitMeter {
 public:
  class Pause;

  // While it lasts, the calling thread works for the meter. A null meter measures nothing.
  class Stint {
   public:
    explicit Stint(WaitMeter* meter);
    Stint(const Stint&) = delete;
    Stint& operator=(const Stint&) = delete;
    ~Stint();

   private:
    friend class Pause;

    struct Reading {
      static Reading now();

      double ms;
      double processor_ms;
      long blocks;
      long preemptions;
    };

    void start();
    void stop();

    WaitMeter* const meter_;
    Reading start_{};
  };

  // Interrupts the calling thread's stint, for a wait that is not the disk's.
  class Pause {
   public:
    Pause();
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause();

   private:
    Stint* const stint_;
  };

  double waiting_share() const;  // of the stints' time

 private:
  mutable std::mutex mutex_;
  double ms_ = 0;
  double waiting_ms_ = 0;
};

}  // namespace onepath::core
