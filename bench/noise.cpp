#include "noise.hpp"

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <numeric>

namespace voltgrid::bench {
namespace {

int mirrored(int index, int count) { return count - 1 - std::abs(count - 1 - std::abs(index)); }

/// Turns values into the coefficients of the spline through them, along one axis. The system
/// (c[i-1] + 4 c[i] + c[i+1]) / 6 = value[i] is so dominant that each sweep gains a bit.
void fit_spline(std::vector<float>& lattice, int count, int stride) {
  const std::vector<float> values = lattice;
  for (int sweep = 0; sweep < 24; ++sweep)
    for (int point = 0; point < std::ssize(lattice); ++point) {
      const int i = point / stride % count;
      const auto beside = [&](int step) { return lattice[point + (mirrored(i + step, count) - i) * stride]; };
      lattice[point] = (6 * values[point] - beside(-1) - beside(1)) / 4;
    }
}

constexpr int blur_radius = 6;
constexpr int blur_width = 2 * blur_radius + 1;

/// The blur's weighted sum of `count` values from each of the arrays that `input` gives.
template <class Input>
std::vector<float> blurred(std::size_t count, Input input) {
  constexpr std::array<float, blur_radius + 1> gaussian{1,          0.8007374F, 0.4111123F, 0.1353353F,
                                                        0.0285655F, 0.0038659F, 0.0003355F};
  std::vector<float> sum(count);
  std::array<const float*, blur_width> inputs{};
  for (int tap = 0; tap < blur_width; ++tap) inputs[tap] = input(tap);
  // In pieces that stay in the cache through all the taps.
  constexpr std::size_t piece = 2048;
  for (std::size_t first = 0; first < count; first += piece)
    for (int tap = 0; tap < blur_width; ++tap) {
      const float weight = gaussian[std::abs(tap - blur_radius)];
      const std::size_t end = std::min(count, first + piece);
      for (std::size_t i = first; i < end; ++i) sum[i] += weight * inputs[tap][i];
    }
  return sum;
}

}  // namespace

std::uint64_t Random::bits() {
  std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

int Random::between(int first, int last) { return first + static_cast<int>(bits() % (last - first + 1)); }

float Random::normal() {
  constexpr std::uint64_t even_bytes = 0x00ff00ff00ff00ff, add_up = 0x0001000100010001;
  constexpr float mean = 1020, deviation = 209.0215F;
  const std::uint64_t word = bits();
  const auto sum = static_cast<int>(((word & even_bytes) + (word >> 8 & even_bytes)) * add_up >> 48);
  return (static_cast<float>(sum) - mean) * (1 / deviation);
}

SmoothNoise::SmoothNoise(const Domain& domain, int features, Random& random)
    : domain_(domain), features_(features) {
  coefficients_.resize(features * features * (domain.dimensions == 3 ? features : 1));
  for (float& value : coefficients_) value = random.normal();
  taps_[2] = {Taps{}};
  for (int axis = 0, stride = 1; axis < domain.dimensions; ++axis, stride *= features) {
    fit_spline(coefficients_, features, stride);
    taps_[axis] = taps_along(domain.cells[axis], features);
  }
}

std::vector<SmoothNoise::Taps> SmoothNoise::taps_along(int cells, int features) {
  std::vector<Taps> taps(cells);
  for (int cell = 0; cell < cells; ++cell) {
    const double place = static_cast<double>(cell) * (features - 1) / std::max(cells - 1, 1);
    const int left = std::min(static_cast<int>(place), features - 2);
    const auto t = static_cast<float>(place - left);
    const auto outer = [](float s) { return s * s * s / 6; };
    const auto inner = [](float s) { return (4 + s * s * (3 * s - 6)) / 6; };
    taps[cell].weight = {outer(1 - t), inner(t), inner(1 - t), outer(t)};
    for (int tap = 0; tap < 4; ++tap) taps[cell].index[tap] = mirrored(left - 1 + tap, features);
  }
  return taps;
}

void SmoothNoise::visit_rows(int step, const RowVisitor& visit) const {
  const auto [nx, ny, nz] = domain_.cells;
  std::vector<float> line(features_), row(nx);
  for (std::int64_t r = step / 2; r < std::int64_t{ny} * nz; r += step) {
    const Taps &y = taps_[1][r % ny], &z = taps_[2][r / ny];
    std::ranges::fill(line, 0.0F);
    for (int k = 0; k < 4; ++k)
      for (int j = 0; j < 4; ++j) {
        const float* coefficients = &coefficients_[(z.index[k] * features_ + y.index[j]) * features_];
        for (int i = 0; i < features_; ++i) line[i] += z.weight[k] * y.weight[j] * coefficients[i];
      }
    for (int x = 0; x < nx; ++x) {
      const auto& [index, weight] = taps_[0][x];
      row[x] = weight[0] * line[index[0]] + weight[1] * line[index[1]] + weight[2] * line[index[2]] +
               weight[3] * line[index[3]];
    }
    visit(static_cast<std::size_t>(r) * nx, row);
  }
}

void SmoothNoise::for_each_row(const RowVisitor& visit) const { visit_rows(1, visit); }

float SmoothNoise::quantile(double share) const {
  // About a thousand rows resolve the field, provided that they do not line up from plane to plane.
  const auto rows = std::int64_t{domain_.cells[1]} * domain_.cells[2];
  int step = static_cast<int>(rows / 1024) + 1;
  while (std::gcd(step, domain_.cells[1]) != 1) ++step;
  std::vector<float> sample;
  visit_rows(step, [&](std::size_t, std::span<const float> row) {
    sample.insert(sample.end(), row.begin(), row.end());
  });
  const auto nth =
      sample.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(sample.size() - 1));
  std::ranges::nth_element(sample, nth);
  return *nth;
}

void for_each_row_of_fine_noise(const Domain& domain, Random& random, const RowVisitor& visit) {
  // Layers across the slowest axis, each with a margin for the blur to use up.
  const int nx = domain.cells[0], layers = domain.cells[domain.dimensions - 1];
  const int rows = domain.dimensions == 3 ? domain.cells[1] : 1;
  const std::size_t pitch = nx + 2 * blur_radius;
  std::deque<std::vector<float>> window;
  for (int layer = -2 * blur_radius; layer < layers; ++layer) {
    std::vector<float> noise(pitch * (rows + (domain.dimensions == 3 ? 2 * blur_radius : 0)));
    for (float& value : noise) value = random.normal();
    for (std::size_t axis = 1, stride = 1; axis < static_cast<std::size_t>(domain.dimensions);
         ++axis, stride = pitch)
      noise = blurred(noise.size() - 2 * stride * blur_radius, [&](int tap) { return &noise[tap * stride]; });
    window.push_back(std::move(noise));
    if (layer < 0) continue;
    const auto field = blurred(window[0].size(), [&](int tap) { return window[tap].data(); });
    for (int row = 0; row < rows; ++row)
      visit((static_cast<std::size_t>(layer) * rows + row) * nx, std::span(field).subspan(row * pitch, nx));
    window.pop_front();
  }
}

}  // namespace voltgrid::bench
