#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grid/device.hpp"
#include "io/picture/blobs.hpp"

/// The commands, each in the file of its name. They report failure by throwing; see failure.hpp.
namespace voltgrid::cli {

/// Of every command that computes.
struct DeviceArguments {
  grid::Hardware hardware;
  std::vector<std::string> kokkos_flags;
};

struct SolveArguments {
  std::string input, output;
  std::vector<std::string> voltages, settings;
  bool json = false;
  DeviceArguments device;
};
void solve(const SolveArguments& arguments);

struct SweepArguments {
  std::string run_file, folder;
  std::vector<std::string> settings;
  bool pictures = false;
  DeviceArguments device;
};
void sweep(const SweepArguments& arguments);

struct LineArguments {
  std::string input;
  std::vector<std::string> dielectrics, settings;
  bool json = false;
  DeviceArguments device;
};
void line(const LineArguments& arguments);

struct InspectArguments {
  std::string picture, run_file;
  std::string dataset = "labels";
  std::string reading;  ///< "blobs", "colors", "labels", or empty for the one that suits the picture.
  io::BlobOptions blobs;
  std::optional<int> page;
};
void inspect(const InspectArguments& arguments);

struct PlotArguments {
  std::string result, output, slice;
  std::optional<std::string> unit_potential, title;
  bool field = false, logarithmic = false;
  std::vector<double> range;
  std::optional<int> contours, size;
};
void plot(const PlotArguments& arguments);

void selftest(const DeviceArguments& arguments);

}  // namespace voltgrid::cli
