// The arguments of the kernels in steps_cpu.cpp, as eagle_patch_ops/compiled_steps.py packs them.
#pragma once

#include "vector.h"

struct PickTokens {
  int64_t rows, vocab_size;
  const float* scores;  // rows × vocab_size
  const double* draws;  // rows, or null
  int64_t* tokens;      // rows
};

struct AcceptDrafts {
  int64_t requests, tokens, columns;
  Vector drafts, ends, picked, bonus;
  int32_t* output;  // requests × columns
};

struct LastAccepted {
  int64_t requests;
  Vector ends, counts, query_starts;
  Vector indices, rejected;
};

struct NextPositions {
  int64_t requests, block_size, limit, table_columns, table_row_stride;
  Vector positions, lengths, table;
  Vector new_positions, slots, new_lengths;
};
