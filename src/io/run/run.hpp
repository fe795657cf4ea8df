#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "grid/device.hpp"
#include "io/picture/blobs.hpp"
#include "io/run/document.hpp"
#include "voltgrid/problem.hpp"
#include "voltgrid/solver_options.hpp"

namespace voltgrid::io {

/// The part of the domain that an entry of the run file is about.
struct Selector {
  struct Blobs {
    std::vector<std::int64_t> numbers;
  };
  struct RestOfBlobs {};
  struct BlobAt {
    Pixel pixel{};
  };
  struct Color {
    std::int64_t rgb = 0;
  };
  struct Label {
    std::int64_t value = 0;
  };
  std::variant<Blobs, RestOfBlobs, BlobAt, Color, Label, Shape> what;
  std::string place;  ///< In the run file, for messages.
};

struct ElectrodeEntry {
  std::string name;
  Selector selector;
  double voltage = 0;
  std::optional<double> charge;
};

struct DielectricEntry {
  std::string name;
  Selector selector;
  double permittivity = 1;
};

struct ChargeEntry {
  Selector selector;
  double density = 0;
};

struct ChargeFile {
  std::filesystem::path file;
  std::string dataset;
  std::string place;
};

/// How the selectors divide the picture into parts.
enum class Reading { Blobs, Colors, Labels };

struct Geometry {
  std::optional<std::filesystem::path> file;
  std::string dataset;
  std::optional<Extent> cells;
  Point cell_size{1, 1, 1};
  Point origin{};
  bool axisymmetric = false;
  Surface surface = Surface::Edge;
  Reading reading = Reading::Blobs;
  BlobOptions blobs;
  std::string place;
  /// Why the run file suits no 2D grid, and no 3D grid; each is a whole message, or empty if it does.
  std::string not_2d, not_3d;

  /// Throws the reason that applies, if any.
  void require_dimensions(int dimensions) const;
};

/// One point, or evenly spaced points along a line, ends included.
struct Probe {
  std::string name;
  std::vector<Point> points;
  std::string place;
};

/// Relative paths start from the current folder.
struct Output {
  std::filesystem::path file;
  std::optional<std::filesystem::path> picture;
  bool picture_is_default = true;  ///< The run file gave it no name.
  bool potential = true, electric_field = true, region = true;
  bool capacitance = false;
  bool unit_potentials = false;
  std::vector<Probe> probes;
};

struct LengthUnit {
  std::string name = "m";
  double metres = 1;
};

/// A checked run file. All lengths are in metres.
struct Run {
  Geometry geometry;
  LengthUnit length_unit;
  std::vector<ElectrodeEntry> electrodes;
  std::vector<DielectricEntry> dielectrics;
  std::vector<ChargeEntry> charges;
  std::vector<ChargeFile> charge_files;
  std::array<Side, 6> sides{};
  SolverOptions solver;
  grid::Hardware execution;
  Output output;
  bool has_sweep = false;

  std::string text;                           ///< The run file with every default filled in.
  std::vector<std::filesystem::path> inputs;  ///< Every file that the run reads, the run file included.
  std::vector<std::string> notes;             ///< One sentence for each default that shapes the physics.
};

/// Opens no file. Anything wrong is an InputError that gives the place and the cure.
[[nodiscard]] Run validate(const Document& document);

}  // namespace voltgrid::io
