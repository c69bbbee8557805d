// The steps of speculation that vLLM has only for Triton. portable_steps.py is their specification.
// The caller has checked the tensors' sizes. Each returns 0, or 1 if a value points outside one.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "abi.h"
#include "steps.h"

namespace {

typedef float Four __attribute__((vector_size(16), aligned(4), may_alias));

template <class Arguments>
Arguments unpack(const void* packed) {
  Arguments arguments;
  std::memcpy(&arguments, packed, sizeof arguments);
  return arguments;
}

// The first of the highest.
int64_t best(const float* scores, int64_t size) {
  constexpr int kBlock = 32;
  float highest = -INFINITY;
  int64_t found = 0;
  const auto search = [&](int64_t from, int64_t to) {
    for (; from < to; ++from) {
      if (scores[from] > highest) highest = scores[found = from];
    }
  };
  int64_t at = 0;
  for (; at + kBlock <= size; at += kBlock) {
    const Four* block = reinterpret_cast<const Four*>(scores + at);
    auto is_higher = block[0] > highest;
    for (int i = 1; i < kBlock / 4; ++i) is_higher |= block[i] > highest;
    if (is_higher[0] | is_higher[1] | is_higher[2] | is_higher[3]) search(at, at + kBlock);
  }
  search(at, size);
  return found;
}

// The token at which the running total passes the share `draw` of the whole.
int64_t sample(const float* probabilities, int64_t size, double draw) {
  double whole = 0, total = 0;
  for (int64_t token = 0; token < size; ++token) whole += probabilities[token];
  for (int64_t token = 0; token < size; ++token) {
    if ((total += probabilities[token]) > draw * whole) return token;
  }
  return best(probabilities, size);
}

}  // namespace

EAGLE_PATCH_EXPORT int eagle_patch_pick_tokens(const void* packed) {
  const auto p = unpack<PickTokens>(packed);
  for (int64_t row = 0; row < p.rows; ++row) {
    const float* scores = p.scores + row * p.vocab_size;
    const bool is_drawn = p.draws && p.draws[row] >= 0;
    p.tokens[row] =
        is_drawn ? sample(scores, p.vocab_size, p.draws[row]) : best(scores, p.vocab_size);
  }
  return 0;
}

EAGLE_PATCH_EXPORT int eagle_patch_accept_drafts(const void* packed) {
  const auto p = unpack<AcceptDrafts>(packed);
  for (int64_t request = 0, start = 0; request < p.requests; start = p.ends[request++]) {
    const int64_t end = p.ends[request];
    if (end < start || end > p.tokens || end - start >= p.columns) return 1;
    int32_t* output = p.output + request * p.columns;
    std::fill_n(output, p.columns, -1);
    int64_t at = start;
    while (at < end && (*output++ = p.picked[at]) == p.drafts[at]) ++at;
    if (at == end) *output = p.bonus[request];
  }
  return 0;
}

EAGLE_PATCH_EXPORT int eagle_patch_last_accepted(const void* packed) {
  const auto p = unpack<LastAccepted>(packed);
  for (int64_t request = 0, start = 0; request < p.requests; start = p.ends[request++]) {
    const int64_t drafted = p.ends[request] - start;
    const int64_t rejected = drafted > 0 ? drafted + 1 - p.counts[request] : 0;
    p.indices.store(request, p.query_starts[request + 1] - 1 - rejected);
    p.rejected.store(request, rejected);
  }
  return 0;
}

EAGLE_PATCH_EXPORT int eagle_patch_next_positions(const void* packed) {
  const auto p = unpack<NextPositions>(packed);
  for (int64_t request = 0; request < p.requests; ++request) {
    const int64_t position = p.positions[request] + 1;
    if (position < 0) return 1;
    const bool fits = position < p.limit;
    const int64_t column = std::min(position / p.block_size, p.table_columns - 1);
    const int64_t block = p.table.load(request * p.table_row_stride + column * p.table.stride);
    p.new_positions.store(request, fits ? position : 0);
    p.slots.store(request, fits ? block * p.block_size + position % p.block_size : -1);
    p.new_lengths.store(request, fits ? std::min(p.lengths[request] + 1, p.limit) : 1);
  }
  return 0;
}
