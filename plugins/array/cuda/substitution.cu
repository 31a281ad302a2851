// Solves with LU factors for a few vectors at once, in the time that cuBLAS takes for one.
//
// A triangle is cut into bands of 32 rows, and each band of each vector has a block of threads. It
// sums its rows' products with the parts of the solution as they appear, and then one warp solves
// the 32 x 32 triangle on the diagonal, by shuffles. A counter for each vector says how many bands
// are done. Blocks take their bands in the order in which they start, so that none waits for a
// block that has no processor yet.
#include <cuda/atomic>

#include "cuda/toolkit.hpp"
#include "kernels/loaders.hpp"

namespace onepath::array {
namespace {

constexpr int band_rows = 32;
constexpr int band_warps = 8;
constexpr int counter_pitch = 32;  // a cache line each

template <class T>
__device__ T from_lane(T value, int lane) {
  if constexpr (numeric::is_complex<T>) {
    return {from_lane(value.re, lane), from_lane(value.im, lane)};
  } else {
    return __shfl_sync(~0U, value, lane);
  }
}

// Past this processor's cache, which may hold the line from before it was solved.
template <class T>
__device__ T load_fresh(const T* from) {
  if constexpr (numeric::is_complex<T>) {
    return {__ldcg(&from->re), __ldcg(&from->im)};
  } else {
    return __ldcg(from);
  }
}

// The lower triangle has its own diagonal, and the upper one has ones. Counting rows and columns
// from the end makes the upper one a lower one.
template <class T>
__global__ void __launch_bounds__(32 * band_warps)
    substitute_bands(const T* matrix, int side, bool is_upper, T* vectors, int count,
                     int* counters) {
  constexpr int rows_each = band_rows / band_warps;
  __shared__ int ticket;
  __shared__ int bands_done;
  __shared__ T sums[band_rows];
  __shared__ T triangle[band_rows][band_rows + 1];
  const int lane = threadIdx.x % 32;
  const int first_row = threadIdx.x / 32 * rows_each;
  if (threadIdx.x == 0) ticket = atomicAdd(counters + count * counter_pitch, 1);
  __syncthreads();

  const int band = ticket / count;
  const int top = band * band_rows;
  T* x = vectors + std::size_t(ticket % count) * side;
  cuda::atomic_ref<int, cuda::thread_scope_device> done(counters[ticket % count * counter_pitch]);
  const auto place = [=](int i) { return is_upper ? side - 1 - i : i; };
  const auto entry = [=](int row, int column) {
    const bool is_inside = row < side && column < side;
    return is_inside ? matrix[std::size_t(place(row)) * side + place(column)] : T{};
  };
  for (int r = first_row; r < first_row + rows_each; ++r) {
    triangle[r][lane] = entry(top + r, top + lane);
  }
  const bool has_row = threadIdx.x < band_rows && top + lane < side;
  T value = has_row ? x[place(top + lane)] : T{};
  const T one = numeric::convert<T>(1);
  const T reciprocal = has_row && !is_upper ? one / entry(top + lane, top + lane) : one;

  T totals[rows_each] = {};
  for (int earlier = 0, known = 0; earlier < band; ++earlier) {
    const int column = earlier * band_rows + lane;
    T entries[rows_each];
    for (int r = 0; r < rows_each; ++r) entries[r] = entry(top + first_row + r, column);
    if (known <= earlier) {
      __syncthreads();
      if (threadIdx.x == 0) {
        while ((bands_done = done.load(cuda::memory_order_acquire)) <= earlier) continue;
      }
      __syncthreads();
      known = bands_done;
    }
    const T solved = load_fresh(x + place(column));
    for (int r = 0; r < rows_each; ++r) totals[r] = totals[r] + entries[r] * solved;
  }
  for (int r = 0; r < rows_each; ++r) {
    for (int gap = 16; gap > 0; gap /= 2) totals[r] = totals[r] + from_lane(totals[r], lane ^ gap);
    if (lane == 0) sums[first_row + r] = totals[r];
  }
  __syncthreads();
  if (threadIdx.x >= band_rows) return;

  value = value - sums[lane];
#pragma unroll
  for (int column = 0; column < band_rows - 1; ++column) {
    const T solved = from_lane(value * reciprocal, column);
    if (lane > column) value = value - triangle[lane][column] * solved;
  }
  if (has_row) x[place(top + lane)] = value * reciprocal;
  __syncwarp();
  if (lane == 0) done.store(band + 1, cuda::memory_order_release);
}

// Each thread follows one element through all the swaps, which one thread would have to do in turn.
__global__ void undo_swaps(const std::int64_t* pivots, int side, int count, const std::byte* from,
                           std::byte* to, std::size_t bytes) {
  __shared__ int partners[256];
  const int start = blockIdx.x * 256 + threadIdx.x;
  int place = start;
  for (int first = 0; first < side; first += 256) {
    const int own = first + threadIdx.x;
    __syncthreads();
    partners[threadIdx.x] = own < side ? static_cast<int>(pivots[own]) - 1 : own;
    __syncthreads();
#pragma unroll 16
    for (int i = 0; i < 256; ++i) {
      place = place == first + i ? partners[i] : place == partners[i] ? first + i : place;
    }
  }
  for (std::size_t vector = 0; vector < std::size_t(count) && start < side; ++vector) {
    move_element(to, vector * side + start, from, vector * side + place, bytes);
  }
}

}  // namespace

void substitute(const Run& run, const View& factors, const std::int64_t* pivots, const View& rows) {
  const auto side = static_cast<int>(rows.shape[1]);
  const auto count = static_cast<int>(rows.shape[0]);
  const View solved = dense_copy(run, rows, rows.dtype);
  const View counters = temporary(run, ONEPATH_INT32, {2, (count + 1) * counter_pitch});
  fill_with_zeros(run, counters);
  const auto blocks = static_cast<unsigned>(blocks_of(side, band_rows) * count);
  numeric::with_working_type(rows.dtype, [&](auto zero) {
    using T = decltype(zero);
    for (const bool is_upper : {false, true}) {
      substitute_bands<T><<<blocks, 32 * band_warps, 0, cuda_stream(run)>>>(
          factors.as<T>(), side, is_upper, solved.as<T>(), count,
          counters.at(0, is_upper).as<int>());
      check_cuda(cudaGetLastError(), "launch a substitution");
    }
  });
  undo_swaps<<<static_cast<unsigned>(blocks_of(side, 256)), 256, 0, cuda_stream(run)>>>(
      pivots, side, count, solved.data(), rows.data(), size_of(rows.dtype));
  check_cuda(cudaGetLastError(), "launch a permutation");
}

}  // namespace onepath::array
