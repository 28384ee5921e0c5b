// cuRAND's two generators, from their definitions, as functions of a seed, a stream and a place in the stream.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace kiln::cuda_test {

using Generator = std::uint32_t (*)(std::uint64_t seed, std::uint64_t stream, std::uint64_t place);

// Marsaglia's step is linear in these 160 bits, so any number of steps is a power of one matrix.
using XorwowBits = std::array<std::uint32_t, 5>;
using XorwowMatrix = std::array<XorwowBits, 160>;  // what becomes of each bit

inline XorwowBits times(const XorwowMatrix& matrix, const XorwowBits& bits) {
  XorwowBits sum{};
  std::uint32_t* total = sum.data();
  for (int bit = 0; bit < 160; ++bit) {
    if ((bits[bit / 32] >> bit % 32 & 1) == 0) continue;
    const std::uint32_t* column = matrix[bit].data();
    for (int word = 0; word < 5; ++word) total[word] ^= column[word];
  }
  return sum;
}

// Entry n takes 2^n steps.
inline std::vector<XorwowMatrix> xorwowPowers() {
  std::vector<XorwowMatrix> powers(67 + 64);
  for (int bit = 0; bit < 160; ++bit) {
    XorwowBits x{};
    x[bit / 32] = 1U << bit % 32;
    const std::uint32_t t = x[0] ^ (x[0] >> 2);
    powers[0][bit] = {x[1], x[2], x[3], x[4], (x[4] ^ (x[4] << 4)) ^ (t ^ (t << 1))};
  }
  for (std::size_t n = 1; n < powers.size(); ++n) {
    for (int bit = 0; bit < 160; ++bit) powers[n][bit] = times(powers[n - 1], powers[n - 1][bit]);
  }
  return powers;
}

// Streams start 2^67 steps apart.
inline std::uint32_t xorwowAt(std::uint64_t seed, std::uint64_t stream, std::uint64_t place) {
  static const std::vector<XorwowMatrix> kPowers = xorwowPowers();
  const std::uint32_t low = 1099087573U * (static_cast<std::uint32_t>(seed) ^ 0xAAD26B49U);
  const std::uint32_t high = 2591861531U * (static_cast<std::uint32_t>(seed >> 32) ^ 0xF7DCEFDDU);
  XorwowBits bits{123456789U + low, 362436069U ^ low, 521288629U + high, 88675123U ^ high, 5783321U + low};
  const std::uint64_t steps = place + 1;
  for (int n = 0; n < 64; ++n) {
    if ((stream >> n & 1) != 0) bits = times(kPowers[67 + n], bits);
    if ((steps >> n & 1) != 0) bits = times(kPowers[n], bits);
  }
  return bits[4] + 6615241U + low + high + 362437U * static_cast<std::uint32_t>(steps);
}

// Philox 4×32 in ten rounds. The seed is its key, and the stream is the upper half of its counter.
inline std::uint32_t philoxAt(std::uint64_t seed, std::uint64_t stream, std::uint64_t place) {
  const auto low = [](std::uint64_t both) { return static_cast<std::uint32_t>(both); };
  const auto high = [](std::uint64_t both) { return static_cast<std::uint32_t>(both >> 32); };
  std::array counter{low(place / 4), high(place / 4), low(stream), high(stream)};
  for (std::uint32_t round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * counter[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * counter[2];
    counter = {high(second) ^ counter[1] ^ (low(seed) + round * 0x9E3779B9U), low(second),
               high(first) ^ counter[3] ^ (high(seed) + round * 0xBB67AE85U), low(first)};
  }
  return counter[place % 4];
}

}  // namespace kiln::cuda_test
