#include <cuda_runtime.h>

#include <cstring>

#include "prepare.h"

namespace {

constexpr int kThreads = 128;

// Each thread searches the indices for its own row, so one that is out of range matches none.
__global__ void prepare_kernel(const Problem p) {
  const int64_t row = int64_t{blockIdx.x} * kThreads + threadIdx.x;
  if (row >= p.rows) return;
  bool discarded = p.has_mask() && p.discard[row];
  for (int64_t i = 0; i < p.num_discarded; ++i) discarded |= p.discard[i] == row;
  prepare_row(p, row, discarded);
}

}  // namespace

EAGLE_PATCH_EXPORT int eagle_patch_abi() { return kAbi; }

// Only launches, on the caller's current device, so it can be captured. Returns a cudaError_t.
EAGLE_PATCH_EXPORT int eagle_patch_prepare(const void* packed, void* stream) {
  Problem p;
  std::memcpy(&p, packed, sizeof p);
  if (p.rows == 0) return 0;
  const auto blocks = static_cast<unsigned>((p.rows + kThreads - 1) / kThreads);
  prepare_kernel<<<blocks, kThreads, 0, static_cast<cudaStream_t>(stream)>>>(p);
  return cudaGetLastError();
}
