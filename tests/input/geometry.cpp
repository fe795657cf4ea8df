#include <cmath>

#include "input/support.hpp"
#include "input/writers.hpp"
#include "io/geometry/build_problem.hpp"

namespace voltgrid::test {
namespace {

using namespace io;
using Regions = std::vector<Region>;

/// Three blobs, and the labels 0, 25, 51 and 255.
struct Drawings {
  Folder folder;

  Drawings() {
    folder.write("blobs.png", png_of(raster_of(sketch({"#..#.", ".....", "..##."}), 1, 8)));
    folder.write("labels.png", png_of(raster_of(sketch({"1.2", "#.."}), 1, 8)));
    folder.write("colors.png", png_of({3, 1, 1, 3, 8, {255, 0, 0, 0, 0, 0, 0, 0, 255}}));
    folder.write("white.png", png_of(raster_of(sketch({"##.#"}), 1, 8)));
    folder.write("black.png", png_of(raster_of(sketch({"...."}), 1, 8)));
  }

  [[nodiscard]] Run run(const std::string& file, const std::string& keys) const {
    return validate(
        Document::parse(R"({"geometry": {"file": ")" + file + "\"},\n" + keys + "}", folder / "run.json"));
  }
  [[nodiscard]] Problem problem(const std::string& file, const std::string& keys) const {
    return build_problem(run(file, keys)).problem;
  }
  [[nodiscard]] std::string fault(const std::string& file, const std::string& keys) const {
    return refusal([&] { return problem(file, keys); });
  }
};

}  // namespace

TEST_CASE_METHOD(Drawings, "Blobs become regions, with the bottom row first") {
  const Problem built = problem("blobs.png", R"(
    "electrodes": [{"blob": "rest", "voltage": 0}, {"name": "anode", "pixel": [3, 0], "voltage": 5}],
    "dielectrics": [{"blob": 3, "permittivity": 2}])");
  CHECK(built.domain.cells == std::array{5, 3, 1});
  CHECK(built.regions == Regions{0, 0, 3, 3, 0, 0, 0, 0, 0, 0, 1, 0, 0, 2, 0});
  CHECK(built.electrodes[1].name == "anode");
  CHECK(built.electrodes[1].voltage == 5);
  CHECK(built.dielectrics[0].permittivity == 2);
  CHECK(built.charge_density.empty());
}

TEST_CASE_METHOD(Drawings, "Metal wins over dielectric, and a later entry over an earlier one") {
  CHECK(problem("blobs.png", R"("electrodes": [{"blob": [1, 2], "voltage": 0}, {"blob": 2, "voltage": 5}],
                                "dielectrics": [{"blob": [2, 3], "permittivity": 2}])")
            .regions == Regions{0, 0, 3, 3, 0, 0, 0, 0, 0, 0, 1, 0, 0, 2, 0});
}

TEST_CASE_METHOD(Drawings, "Labels and colours become regions, and black may have an entry") {
  const std::string labels =
      R"("electrodes": [{"label": 25, "voltage": 0}, {"label": 51, "voltage": 1}, {"label": 255, "charge": 0}])";
  CHECK(problem("labels.png", labels).regions == Regions{3, 0, 0, 1, 0, 2});
  CHECK(problem("labels.png", labels + R"(, "dielectrics": [{"label": 0, "permittivity": 2}])").regions ==
        Regions{3, 4, 4, 1, 4, 2});
  CHECK(problem("colors.png",
                R"("electrodes": [{"color": "#0000FF", "voltage": 0}, {"color": "ff0000", "voltage": 1}])")
            .regions == Regions{2, 0, 1});
}

TEST_CASE_METHOD(Drawings, "What is left over is refused, with which and where") {
  CHECK_THAT(fault("blobs.png", R"("electrodes": [{"blob": 1, "voltage": 0}])"),
             ContainsSubstring("blob 2 (1 pixel at [3, 0]) and blob 3 (2 pixels at [3, 2]) have no entry") &&
                 ContainsSubstring("rest"));
  CHECK_THAT(fault("blobs.png", R"("electrodes": [])"), ContainsSubstring("blob 1"));
  CHECK_THAT(
      fault("labels.png", R"("electrodes": [{"label": 25, "voltage": 0}, {"label": 51, "voltage": 1}])"),
      ContainsSubstring("label 255 (1 pixel at [0, 1]) has no entry"));
  CHECK_THAT(fault("colors.png", R"("electrodes": [{"color": "#ff0000", "voltage": 0}])"),
             ContainsSubstring("#0000ff (1 pixel at [2, 0])"));
}

TEST_CASE_METHOD(Drawings, "A selector that selects nothing is refused, with its place and why") {
  const std::vector<std::array<std::string, 3>> faults{
      {"blobs.png", R"({"blob": [1, 4], "voltage": 0})", "has 3 blobs"},
      {"blobs.png", R"({"pixel": [0, 2], "voltage": 0})", "from the top left"},
      {"blobs.png", R"({"pixel": [5, 0], "voltage": 0})", "which is 5 x 3"},
      {"blobs.png", R"({"blob": [1, 2, 3], "voltage": 0}, {"blob": "rest", "voltage": 0})",
       "no blob is left"},
      {"blobs.png", R"({"pixel": [2, 2], "voltage": 0}, {"pixel": [3, 2], "voltage": 1})",
       "electrodes[1].pixel"},
      {"black.png", R"({"blob": "rest", "voltage": 0})", "has no blobs"},
      {"labels.png", R"({"label": 50, "voltage": 0})", "use 25, 0, 51 or 255"},
      {"colors.png", R"({"color": "#00ff00", "voltage": 0})", "#0000ff"},
      {"black.png", R"({"shape": {"type": "circle", "center": [9, 0], "radius": 1}, "voltage": 0})",
       "x from 0 to 4 and y from 0 to 1 m"}};
  for (const auto& [file, entries, why] : faults)
    CHECK_THAT(fault(file, "\"electrodes\": [" + entries + "]"), ContainsSubstring("line 2: electrodes[") &&
                                                                     ContainsSubstring("selects nothing") &&
                                                                     ContainsSubstring(why));
  CHECK_THAT(
      fault("blobs.png",
            R"("electrodes": [{"blob": [1, 2, 3], "voltage": 0}], "charges": [{"blob": 1, "density": 1}])"),
      ContainsSubstring("all of it is metal"));
}

TEST_CASE_METHOD(Drawings, "A doubt refuses the blobs, and not the labels") {
  CHECK_THAT(fault("white.png", R"("electrodes": [{"blob": "rest", "voltage": 0}])"),
             ContainsSubstring("geometry.invert"));
  CHECK(problem("white.png", R"("electrodes": [{"label": 255, "voltage": 0}])").regions ==
        Regions{1, 1, 0, 1});

  Document document = Document::for_picture(folder / "white.png", {});
  document.set("geometry.invert=true");
  CHECK(build_problem(validate(document)).problem.regions == Regions{0, 0, 1, 0});
}

TEST_CASE_METHOD(Drawings, "Grey pixels are counted and noted") {
  folder.write("soft.png", png_of(raster_of(sketch({"..3#7..."}), 1, 8)));
  const BuiltProblem built = build_problem(validate(Document::for_picture(folder / "soft.png", {})));
  CHECK(built.grey_pixels == 2);
  CHECK_THAT(built.notes.back(), ContainsSubstring("2 grey"));
}

TEST_CASE_METHOD(Drawings, "Charges add, from selectors and from arrays") {
  write_hdf5(folder / "rho.h5", "rho", {2, 3}, H5T_IEEE_F32BE, {10, 20, 30, 40, 50, 60});
  const std::string array = R"({"file": "rho.h5", "dataset": "rho"})";
  const std::string keys =
      R"("electrodes": [{"label": 255, "voltage": 0}], "charges": [{"label": 25, "density": 1},
    {"label": 25, "density": 2}, {"label": 51, "density": -4},
    {"shape": {"type": "circle", "center": [1, 1], "radius": 1}, "density": 7}, )" +
      array + ", " + array + "]";
  const Problem built = problem("labels.png", keys);
  CHECK(built.regions == Regions{1, 0, 0, 0, 0, 0});
  CHECK(built.charge_density == std::vector<double>{20, 40, 60, 83, 100, 116});
  CHECK(built.charged_shapes.at(0).density == 7);

  write_hdf5(folder / "rho.h5", "rho", {3, 2}, H5T_NATIVE_DOUBLE, {1, 2, 3, 4, 5, 6});
  CHECK_THAT(fault("labels.png", keys), ContainsSubstring("has 2 x 3 cells and the grid 3 x 2"));
  write_hdf5(folder / "rho.h5", "rho", {2, 3}, H5T_NATIVE_DOUBLE, {1, 2, 3, 4, 5, NAN});
  CHECK_THAT(fault("labels.png", keys), ContainsSubstring("nan") && ContainsSubstring("[2, 1]"));
}

TEST_CASE_METHOD(Drawings, "The picture settles the number of dimensions") {
  CHECK_THAT(fault("black.png", R"("boundary": {"rest": "open", "z": "open"})"),
             ContainsSubstring("no z sides"));
  write_hdf5(folder / "a.h5", "labels", {2, 1, 1}, H5T_NATIVE_INT, {0, 0});
  CHECK_THAT(fault("a.h5", R"("boundary": {"x": "open", "y": "open"})"), ContainsSubstring("z_min"));
  CHECK(problem("a.h5", R"("boundary": "open")").domain.dimensions == 3);
}

TEST_CASE("A run of shapes has no regions, and may reach the very side of its domain") {
  Document document =
      Document::parse(R"({"geometry": {"cells": [3, 7], "cell_size": 0.1}, "length_unit": "mm",
    "electrodes": [{"shape": {"type": "box", "min": [0, 0.7], "max": [0.3, 0.7]}, "voltage": 1}],
    "output": {"probes": [{"point": [0.3, 0.7]}]}})",
                      "a.json");
  std::int64_t admitted = 0;
  const Problem built = build_problem(validate(document), [&](const Domain& domain) {
                          admitted = domain.cell_count();
                        }).problem;
  CHECK(admitted == 21);
  CHECK(built.regions.empty());
  CHECK(built.electrodes[0].shape);
  CHECK(built.domain.cell_size[2] == 1);

  document.set("output.probes.0.point=[0.31, 0]");
  CHECK_THAT(refusal([&] { return build_problem(validate(document)); }),
             ContainsSubstring("output.probes[0]: lies outside"));
}

}  // namespace voltgrid::test
