// Random problems in buffers of exactly the size needed, so that any stray access is caught.
#include <cstdio>
#include <cstring>
#include <deque>
#include <random>
#include <vector>

#include "prepare.h"

extern "C" int eagle_patch_prepare(const void* packed);

int main() {
  std::mt19937 rng(0);
  const auto pick = [&](int low, int high) { return std::uniform_int_distribution(low, high)(rng); };
  int passed = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    std::deque<std::vector<char>> buffers;
    const auto vector = [&](int64_t length, int64_t stride, int64_t width, int low, int high) {
      const int64_t elements = length ? (length - 1) * stride + 1 : 0;
      char* data = buffers.emplace_back(elements * width).data();
      for (int64_t i = 0; i < elements; ++i) {
        const int64_t value = pick(low, high);
        std::memcpy(data + i * width, &value, width);  // little-endian
      }
      return Vector{data, stride, width};
    };
    const auto width = [&] { return 4 * pick(1, 2); };

    Problem p{};
    p.rows = pick(0, 9);
    p.columns = pick(0, 5);
    p.sampled = vector(p.rows * p.columns, pick(1, 3), width(), -2, 12);
    p.row_stride = p.columns * p.sampled.stride;
    p.num_discarded = pick(0, 1) * pick(1, 4);
    p.discard = p.num_discarded ? vector(p.num_discarded, pick(1, 2), width(), -1, p.rows)
                                : vector(p.rows, pick(1, 2), 1, 0, 1);
    p.backup = vector(p.rows, pick(0, 2), width(), 20, 30);
    p.next_tokens = vector(p.rows, 1, width(), 99, 99);
    p.counts = vector(p.rows, 1, width(), 99, 99);
    p.vocab_size = 10;
    p.single_column_is_valid = pick(0, 1);

    bool bad_index = false;
    for (int64_t i = 0; i < p.num_discarded; ++i) bad_index |= p.discard[i] < 0 || p.discard[i] >= p.rows;
    bool right = eagle_patch_prepare(&p) == bad_index;
    for (int64_t row = 0; row < p.rows; ++row) {
      right &= p.counts[row] <= p.columns && (p.next_tokens[row] >= 20) == (p.counts[row] == 0);
    }
    passed += right;
  }
  std::printf("%d passed\n", passed);
}
