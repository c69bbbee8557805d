// Picks each request's next token and counts its valid ones. The CPU and CUDA libraries share this.
#pragma once

#include "abi.h"
#include "vector.h"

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
