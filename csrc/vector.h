// A tensor of integers, as Python packs it for a kernel.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define EAGLE_PATCH_SHARED __host__ __device__ inline
#else
#define EAGLE_PATCH_SHARED inline
#endif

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
