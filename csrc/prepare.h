// Picks each request's next token and counts its valid ones. The CPU and CUDA libraries share this.
// It is a C ABI without libtorch, so that one build serves every torch.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define EAGLE_PATCH_SHARED __host__ __device__ inline
#else
#define EAGLE_PATCH_SHARED inline
#endif
#define EAGLE_PATCH_EXPORT extern "C" __attribute__((visibility("default")))

// Raise this, and ABI in eagle_patch_ops/library.py, with any change to the structs.
constexpr int kAbi = 1;

// Integers of `width` bytes, `stride` elements apart. Width 1 is a mask.
struct Vector {
  void* data;
  int64_t stride;
  int64_t width;

  EAGLE_PATCH_SHARED int64_t load(int64_t offset) const {
    if (width == 4) return static_cast<const int32_t*>(data)[offset];
    if (width == 8) return static_cast<const int64_t*>(data)[offset];
    return static_cast<const uint8_t*>(data)[offset];
  }

  EAGLE_PATCH_SHARED int64_t operator[](int64_t i) const { return load(i * stride); }

  EAGLE_PATCH_SHARED void store(int64_t i, int64_t value) const {
    if (width == 4) {
      static_cast<int32_t*>(data)[i * stride] = static_cast<int32_t>(value);
    } else {
      static_cast<int64_t*>(data)[i * stride] = value;
    }
  }
};

// The caller has checked that every vector is long enough.
struct Problem {
  int64_t rows;
  int64_t columns;
  int64_t row_stride;
  Vector sampled;
  // With a mask, the next token is the last valid one. With indices, it is column `count - 1`.
  Vector discard;
  int64_t num_discarded;
  Vector backup;
  Vector next_tokens;
  Vector counts;
  int64_t vocab_size;
  int64_t single_column_is_valid;

  EAGLE_PATCH_SHARED bool has_mask() const { return discard.width == 1; }
};

EAGLE_PATCH_SHARED void prepare_row(const Problem& p, int64_t row, bool discarded) {
  const auto token = [&](int64_t column) -> int64_t {
    return discarded ? -1 : p.sampled.load(row * p.row_stride + column * p.sampled.stride);
  };
  const bool all_valid = p.single_column_is_valid && p.columns == 1;
  int64_t count = 0;
  int64_t last_valid = 0;
  for (int64_t column = 0; column < p.columns; ++column) {
    const int64_t value = token(column);
    const bool valid = all_valid | ((value != -1) & (value < p.vocab_size));
    count += valid;
    last_valid = valid ? column : last_valid;
  }
  p.counts.store(row, count);
  p.next_tokens.store(row, count ? token(p.has_mask() ? last_valid : count - 1) : p.backup[row]);
}
