// The product, in tiles of a few rows by four outputs whose sums stay in registers.
// The weights are read as torch stores them, so no second copy is needed. Only x is rearranged.
#pragma once

#include <cstdlib>

#include "formats.h"
#include "linear.h"

namespace {

constexpr int kOutputs = 4, kMostRows = kRegisters == 32 ? 6 : 3, kLineBytes = 64;
// A wide row is summed in slices, so that four outputs' weights stay in the first-level cache.
constexpr int64_t kSliceBytes = 4096;
// As much of x as meets all the weights at once. It stays in the second-level cache.
constexpr int64_t kPieceBytes = 384 << 10;
// How far ahead of the next four outputs their weights are asked for.
constexpr int64_t kPrefetchBytes = 4096;
// Fewer products than this are not worth waking the other threads for.
constexpr int64_t kParallelWork = 1 << 15;

inline int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
inline int64_t groups(int64_t count, int64_t size) { return (count + size - 1) / size; }

struct Range {
  int64_t from, to;
  int64_t size() const { return to - from; }
};

// A number of things in as few and as even parts as can be. There is always one.
struct Parts {
  int64_t count, least_size, larger;
  Parts(int64_t things, int64_t most_size)
      : count(things ? groups(things, most_size) : 1),
        least_size(things / count),
        larger(things % count) {}
  int64_t most_size() const { return least_size + (larger > 0); }
  int64_t start(int64_t i) const { return i * least_size + least(i, larger); }
  Range operator[](int64_t i) const { return {start(i), start(i + 1)}; }
};

// Asks memory for weights at an even pace. It may run past their end, which is harmless.
struct Prefetcher {
  uintptr_t address;
  int64_t pace;
  void advance() { __builtin_prefetch(reinterpret_cast<const void*>(address += pace), 0, 3); }
};

// A copy of up to `kSize` elements, with zeros after them.
template <class Element, int kSize>
struct Padded {
  Element elements[kSize] = {};
  Padded() = default;
  Padded(const Element* from, int64_t count) { std::memcpy(elements, from, count * sizeof *from); }
};

template <class T>
struct Scratch {
  T* const data;
  explicit Scratch(int64_t count)
      : data(static_cast<T*>(std::aligned_alloc(64, (count * sizeof(T) / 64 + 1) * 64))) {}
  ~Scratch() { std::free(data); }
};

template <class Format>
class Product {
  using Element = typename Format::Element;
  using Weights = const Element* const[kOutputs];
  static constexpr int64_t kStep = kVectorBytes / sizeof(Element);

  const Linear p;
  // Of steps. They depend on the width alone, as the order of a row's sums must.
  const Parts slices{groups(p.width, kStep), kSliceBytes / kVectorBytes};
  const int64_t slice_vectors = slices.most_size() * Format::kParts;
  const int64_t slices_that_fit = kPieceBytes / (slice_vectors * kVectorBytes + 1);
  // A piece has all of x if that fits. Otherwise it has one slice of a block of rows.
  const int64_t piece_slices = p.rows * slices.count <= slices_that_fit ? slices.count : 1;
  const Parts blocks{p.rows, slices_that_fit};
  // The piece, slice by slice and tile by tile, in the order in which it is read.
  const Scratch<Floats> arranged{piece_slices * blocks.most_size() * slice_vectors};
  // For each four outputs and each row of the block, the total of the slices so far.
  const Scratch<FourFloats> carried{(slices.count > 1) * groups(p.outputs, kOutputs) *
                                    blocks.most_size()};

  struct Piece {
    Range rows, slices;
    Parts tiles{rows.size(), kMostRows};
  };

  Range columns_of(int64_t slice) const {
    return {slices[slice].from * kStep, least(slices[slice].to * kStep, p.width)};
  }

  Floats* place_of(const Piece& piece, int64_t slice, Range tile) const {
    return arranged.data +
           ((slice - piece.slices.from) * piece.rows.size() + tile.from) * slice_vectors;
  }

  void arrange(const Piece& piece, int64_t slice, Range tile) const {
    const Range columns = columns_of(slice);
    const int64_t odd = columns.size() % kStep;
    for (int64_t row = tile.from; row < tile.to; ++row) {
      const Element* x = static_cast<const Element*>(p.x) + (piece.rows.from + row) * p.width;
      Floats* to = place_of(piece, slice, tile) + (row - tile.from);
      const auto put = [&](const Element* step) {
        for (int part = 0; part < Format::kParts; ++part, to += tile.size()) {
          *to = Format::part(step, part);
        }
      };
      if (odd) put(Padded<Element, kStep>(x + columns.to - odd, odd).elements);
      for (int64_t at = columns.from; at + kStep <= columns.to; at += kStep) put(x + at);
    }
  }

  template <int kRows>
  [[gnu::always_inline]] static void add_step(Floats (&sums)[kRows][kOutputs], const Floats*& x,
                                              Weights& weights, int64_t at) {
#pragma GCC unroll 2
    for (int part = 0; part < Format::kParts; ++part, x += kRows) {
#pragma GCC unroll 4
      for (int out = 0; out < kOutputs; ++out) {
        const Floats weight = Format::part(weights[out] + at, part);
#pragma GCC unroll 6
        for (int row = 0; row < kRows; ++row) {
          sums[row][out] = Format::multiply_add(weight, x[row], sums[row][out]);
        }
      }
    }
  }

  // Adds one slice of a tile to its results. Returns how far it has prefetched.
  template <int kRows = kMostRows>
  static uintptr_t add_tile(int64_t rows, const Floats* x, Weights& weights, Range columns,
                            Prefetcher prefetcher, FourFloats* results) {
    if constexpr (kRows > 1) {
      if (rows < kRows) return add_tile<kRows - 1>(rows, x, weights, columns, prefetcher, results);
    }
    Floats sums[kRows][kOutputs] = {};
    if (const int64_t odd = columns.size() % kStep) {  // first, so that no call comes between sums
      Padded<Element, kStep> ends[kOutputs];
      for (int out = 0; out < kOutputs; ++out) ends[out] = {weights[out] + columns.to - odd, odd};
      add_step(sums, x, {ends[0].elements, ends[1].elements, ends[2].elements, ends[3].elements},
               0);
    }
    for (int64_t at = columns.from; at + kStep <= columns.to; at += kStep) {
#pragma GCC unroll 4
      for (int line = 0; line < kOutputs * kVectorBytes / kLineBytes; ++line) prefetcher.advance();
      add_step(sums, x, weights, at);
    }
#pragma GCC unroll 6
    for (int row = 0; row < kRows; ++row) results[row] += totals(sums[row]);
    return prefetcher.address;
  }

  // Four outputs for all of the piece. Its tiles share the work of fetching the next four's
  // weights.
  void column(const Piece& piece, int64_t output, int64_t pace) const {
    const int64_t count = least(kOutputs, p.outputs - output);
    const auto weight = [&](int out) {
      return static_cast<const Element*>(p.weight) + (output + least(out, count - 1)) * p.width;
    };
    Weights weights = {weight(0), weight(1), weight(2), weight(3)};
    const Element* bias = static_cast<const Element*>(p.bias);
    const FourFloats start =
        bias ? Format::read(Padded<Element, kOutputs>(bias + output, count).elements)
             : FourFloats{};
    const int64_t to_next = kOutputs * p.width * sizeof(Element);
    Prefetcher prefetcher{uintptr_t(weights[0]) + to_next + kPrefetchBytes, pace};
    for (int64_t slice = piece.slices.from; slice < piece.slices.to; ++slice) {
      const Range columns = columns_of(slice);
      for (int64_t i = 0; i < piece.tiles.count; ++i) {
        if (piece_slices < slices.count) {  // the piece's weights are not in one stretch
          prefetcher = {uintptr_t(weights[i % kOutputs] + columns.from) + to_next,
                        kLineBytes / kOutputs};
        }
        const Range tile = piece.tiles[i];
        FourFloats own[kMostRows];
        FourFloats* results =
            slices.count == 1 ? own
                              : carried.data + output / kOutputs * piece.rows.size() + tile.from;
        for (int64_t row = 0; slice == 0 && row < tile.size(); ++row) results[row] = start;
        prefetcher.address = add_tile(tile.size(), place_of(piece, slice, tile), weights, columns,
                                      prefetcher, results);
        if (slice == slices.count - 1)
          store(results, tile.size(), piece.rows.from + tile.from, output, count);
      }
    }
  }

  void store(const FourFloats* results, int64_t rows, int64_t first, int64_t output,
             int64_t count) const {
    Element* to = static_cast<Element*>(p.output) + first * p.outputs + output;
    for (int64_t row = 0; row < rows; ++row, to += p.outputs) {
      Element four[kOutputs];
      Format::write(count == kOutputs ? to : four, results[row]);
      if (count < kOutputs) std::memcpy(to, four, count * sizeof *to);
    }
  }

 public:
  explicit Product(const Linear& problem) : p(problem) {}

  bool run() const {
    if (!arranged.data || !carried.data) return false;
    // This is torch's OpenMP runtime, which was loaded first, and so these are torch's threads.
#pragma omp parallel if (p.rows * p.outputs * p.width >= kParallelWork)
    for (int64_t block = 0; block < blocks.count; ++block) {
      for (int64_t first = 0; first < slices.count; first += piece_slices) {
        const Piece piece{blocks[block], {first, first + piece_slices}};
        const int64_t pace = groups(kLineBytes, piece.tiles.count);
#pragma omp for
        for (int64_t i = 0; i < piece_slices * piece.tiles.count; ++i) {
          arrange(piece, first + i / piece.tiles.count, piece.tiles[i % piece.tiles.count]);
        }
#pragma omp for
        for (int64_t output = 0; output < p.outputs; output += kOutputs)
          column(piece, output, pace);
      }
    }
    return true;
  }
};

template <class Format>
bool multiply(const Linear& p) {
  return Product<Format>(p).run();
}

inline bool multiply_as_floats(const Linear& p) {
  if (p.dtype == kFloat32) return multiply<Float32>(p);
  return p.dtype == kBFloat16 ? multiply<BFloat16>(p) : multiply<Float16>(p);
}

}  // namespace
