// Each symbol counts leading zeros and shifts by the result. The first x86-64 has only slow
// instructions for both, so hot loops are compiled a second time for those of 2013.
#pragma once

namespace onepath::las {

#ifdef __x86_64__
template <class Work>
[[gnu::target("bmi,bmi2,lzcnt,movbe"), gnu::flatten]] auto compiled_for_2013(const Work& work) {
  return work();
}
#endif

template <class Work>
auto with_bit_instructions(const Work& work) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    return compiled_for_2013(work);
#endif
  return work();
}

}  // namespace onepath::las
