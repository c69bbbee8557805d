// output = x @ weight.T + bias, reading each weight from memory once for a few rows of x.
// A row's sums are made in one order, so its result depends on neither the batch nor the threads.
#pragma once

#include <cstdint>

// As DTYPES and INSTRUCTION_SETS in eagle_patch_ops/linear.py.
enum Dtype : int64_t { kFloat32, kBFloat16, kFloat16 };
enum InstructionSet : int64_t { kNone, kAvx2, kAvx512, kAvx512Bf16 };

// All four are contiguous and of one dtype. `bias` may be null.
struct Linear {
  const void* x;       // rows × width
  const void* weight;  // outputs × width
  const void* bias;    // outputs
  void* output;        // rows × outputs
  int64_t rows, outputs, width;
  Dtype dtype;
  InstructionSet instructions;
};

// Each is compiled for its own instructions. False if there is no memory for a copy of x.
bool linear_avx2(const Linear&);
bool linear_avx512(const Linear&);
bool linear_avx512_bf16(const Linear&);
