#include <array>

#include "input/support.hpp"
#include "io/run/run.hpp"

namespace voltgrid::test {
namespace {

using namespace io;

Run run_of(const std::string& text) { return validate(Document::parse(text, "runs/lens.json")); }

/// The keys stand on line 2.
void check_refusals(const std::string& start, const std::string& end,
                    const std::vector<std::array<std::string, 2>>& faults) {
  for (const auto& fault : faults) {
    INFO(fault[0]);
    CHECK_THAT(refusal([&] { return run_of((start + "\n").append(fault[0]).append(end)); }),
               ContainsSubstring("runs/lens.json, line 2: ") && ContainsSubstring(fault[1]));
  }
}

const char* const everything = R"({
  "geometry": {"file": "lens.h5", "dataset": "a/b", "cell_size": [1, 2, 4], "origin": [-8, 0, 16], "surface": "center"},
  "length_unit": "mm",
  "electrodes": [
    {"name": "anode, \"hot\" <1>", "label": 510, "voltage": 100},
    {"shape": {"type": "difference", "invert": true, "shapes": [
      {"type": "sphere", "center": [1, 2, 4], "radius": 8},
      {"type": "box", "min": [0, 0, 0], "max": [1, 2, 0]},
      {"type": "cylinder", "from": [0, 0, 0], "to": [0, 0, 2], "radius": 1},
      {"type": "polygon", "points": [[0, 0], [1, 0], [0, 2]]}]}, "charge": 1e-12}
  ],
  "dielectrics": [{"label": -3, "permittivity": 4.5}],
  "charges": [{"label": -3, "density": 2}, {"file": "rho.h5", "dataset": "rho"}],
  "boundary": {"x": "periodic", "y": "open", "y_max": {"voltage": 5}, "rest": "insulating"},
  "solver": {"method": "gauss_seidel", "tolerance": 1e-4, "iterations": 1e3, "cycle": "W", "smoother_degree": 3,
             "precision": "double"},
  "execution": {"device": 1, "threads": 2},
  "output": {"file": "out/a.h5", "picture": "a.png", "fields": ["region"], "capacitance": true, "unit_potentials": true,
             "probes": [{"point": [1, 2, 4]}, {"name": "axis", "from": [0, 0, 0], "to": [4, 0, 0], "count": 5}]},
  "sweep": {"solver.method": ["cg"]}
})";

}  // namespace

TEST_CASE("Every key reaches the run, with lengths in metres") {
  const Run run = run_of(everything);
  CHECK(run.geometry.file == "runs/lens.h5");
  CHECK(run.geometry.dataset == "a/b");
  CHECK(run.geometry.cell_size == Point{1e-3, 2e-3, 4e-3});
  CHECK(run.geometry.origin == Point{-8e-3, 0, 16e-3});
  CHECK(run.geometry.surface == Surface::Center);
  CHECK(run.geometry.reading == Reading::Labels);
  CHECK_THAT(run.geometry.not_2d, ContainsSubstring("geometry.cell_size"));
  CHECK(run.geometry.not_3d.empty());

  CHECK(run.electrodes[0].name == "anode, \"hot\" <1>");
  CHECK(std::get<Selector::Label>(run.electrodes[0].selector.what).value == 510);
  CHECK(run.electrodes[1].name == "electrode 2");
  CHECK(run.electrodes[1].charge == 1e-12);
  const auto& shape = std::get<Shape>(run.electrodes[1].selector.what);
  const auto& parts = std::get<Combination>(shape.form);
  CHECK(shape.invert);
  CHECK(parts.kind == Combination::Kind::Difference);
  CHECK(std::get<Ball>(parts.shapes[0].form).center == Point{1e-3, 2e-3, 4e-3});
  CHECK(std::get<Ball>(parts.shapes[0].form).radius == 8e-3);
  CHECK(std::get<Box>(parts.shapes[1].form).max == Point{1e-3, 2e-3, 0});
  CHECK(std::get<Cylinder>(parts.shapes[2].form).to == Point{0, 0, 2e-3});
  CHECK(std::get<Polygon>(parts.shapes[3].form).points[2] == Point{0, 2e-3, 0});
  CHECK(run.dielectrics[0].name == "label -3");
  CHECK(run.dielectrics[0].permittivity == 4.5);
  CHECK(run.charges[0].density == 2);
  CHECK(run.inputs == std::vector<std::filesystem::path>{"runs/lens.json", "runs/lens.h5", "runs/rho.h5"});

  using enum Side::Kind;
  const std::array kinds{Periodic, Periodic, Open, Fixed, Insulating, Insulating};
  for (std::size_t side = 0; side < kinds.size(); ++side) CHECK(run.sides[side].kind == kinds[side]);
  CHECK(run.sides[3].voltage == 5);
  CHECK(run.solver.method == Method::GaussSeidel);
  CHECK(run.solver.iterations == 1000);
  CHECK(run.solver.cycle == Cycle::W);
  CHECK(run.solver.smoother_degree == 3);
  CHECK(run.solver.precision == Precision::Double);
  CHECK(run.execution.device == 1);
  CHECK(run.execution.threads == 2);

  CHECK(run.output.file == "out/a.h5");
  CHECK(run.output.picture == "a.png");
  CHECK_FALSE(run.output.picture_is_default);
  CHECK((run.output.region && !run.output.potential && !run.output.electric_field));
  CHECK((run.output.capacitance && run.output.unit_potentials));
  CHECK(run.output.probes[0].points == std::vector{Point{1e-3, 2e-3, 4e-3}});
  CHECK(run.output.probes[1].points.size() == 5);
  CHECK(run.output.probes[1].points[2] == Point{2e-3, 0, 0});
  CHECK(run.has_sweep);
  CHECK(run.notes.empty());
}

TEST_CASE("The defaults are the library's, and those that shape the physics are noted") {
  const Run run = run_of(R"({"geometry": {"cells": [4, 3]}})");
  const SolverOptions library;
  CHECK(run.solver.method == library.method);
  CHECK(run.solver.tolerance == library.tolerance);
  CHECK(run.solver.cycle == library.cycle);
  CHECK(run.solver.smoother_degree == library.smoother_degree);
  CHECK(run.solver.precision == library.precision);
  CHECK(run.geometry.cell_size == Point{1, 1, 1});
  CHECK(run.output.file == "lens.h5");
  CHECK(run.output.picture == "lens.result.png");
  CHECK(run.output.picture_is_default);
  REQUIRE(run.notes.size() == 3);
  CHECK_THAT(run.notes[0], ContainsSubstring("a cell is 1 m."));
  CHECK_THAT(run.notes[1], ContainsSubstring("grounded"));
}

TEST_CASE("The run file with its defaults filled in is a run file with none left to fill") {
  for (const char* text :
       {everything, R"({"geometry": {"file": "a.png"}, "electrodes": [{"blob": 1, "voltage": 1}]})"}) {
    const Run run = run_of(text), again = validate(Document::parse(run.text, "other.json"));
    CHECK(again.text == run.text);
    CHECK(again.output.file == run.output.file);
    CHECK(again.notes.empty());
    CHECK_FALSE(again.geometry.blobs.invert);
  }
}

TEST_CASE("Default names differ from each other and from given ones") {
  const Run run = run_of(R"({"geometry": {"file": "a.png"}, "electrodes": [
    {"blob": 1, "voltage": 1}, {"name": "blob 1", "blob": 2, "voltage": 1}, {"pixel": [3, 4], "voltage": 1}]})");
  CHECK(run.electrodes[0].name == "blob 1 (1)");
  CHECK(run.electrodes[2].name == "blob at [3, 4]");
}

TEST_CASE("A fault in the geometry gives its place and the cure") {
  check_refusals(R"({"length_unit": "m", "geometry":)", "}",
                 {{R"({})", R"(needs "file" or "cells")"},
                  {R"({"file": "a.png", "cells": [1, 1]})", "keep only one"},
                  {R"({"file": ""})", "is empty"},
                  {R"({"cells": [10, 0]})", "geometry.cells[1]: must be positive"},
                  {R"({"cells": [10, 2.5]})", "whole number"},
                  {R"({"cells": [10]})", "at least 2"},
                  {R"({"cells": [1e9, 1e9, 1e9]})", "beyond the limits"},
                  {R"({"cells": [9, 9], "cell_size": 0})", "must be positive"},
                  {R"({"cells": [9, 9], "cell_size": "0.5"})", "write 0.5 without quotes"},
                  {R"({"cells": [9, 9], "cell_size": "0,5"})", "decimal point"},
                  {R"({"cells": [9, 9], "cell_size": "5 mm"})", "without quotes or a unit"},
                  {R"({"cells": [9, 9], "cell_size": [1,5, 1,5]})", "decimal commas"},
                  {R"({"cells": [9, 9], "origin": [1,5, 2]})", "decimal commas"},
                  {R"({"cells": [9, 9, 9], "origin": [1, 2]})", "the grid is 3D"},
                  {R"({"cells": [9, 9], "cellSize": 1})", R"(did you mean "cell_size")"},
                  {R"({"cells": [9, 9], "length_unit": "mm"})", "belongs at length_unit"},
                  {R"({"cells": [9, 9], "surface": "centre"})", R"(did you mean "center")"},
                  {R"({"cells": [9, 9], "invert": true})", "only to a picture"},
                  {R"({"file": "a.png", "invert": "true"})", "write true without quotes"},
                  {R"({"cells": [9, 9, 9], "coordinates": "axisymmetric"})", "needs a 2D grid"},
                  {R"({"cells": [9, 9], "coordinates": "axisymmetric", "origin": [0, 1]})", "is the axis"}});
  CHECK_THAT(refusal([] { return run_of(R"({"geometry": {"cells": [9, 9], "cell_size": 1}})"); }),
             ContainsSubstring("length_unit"));
}

TEST_CASE("A fault in an entry gives its place and the cure") {
  check_refusals(
      R"({"geometry": {"file": "a.png"},)", "}",
      {{R"("electrodes": {"blob": 1})", "must be a list"},
       {R"("electrodes": [{"blob": 1}])", R"(electrodes[0]: needs "voltage" or "charge")"},
       {R"("electrodes": [{"voltage": 1}])", R"(needs "blob", "pixel")"},
       {R"("electrodes": [{"blob": 1, "label": 1, "voltage": 1}])", "keep only one"},
       {R"("electrodes": [{"blob": 1, "voltage": "100"}])", "write 100 without quotes"},
       {R"("electrodes": [{"blob": 1, "voltage": null}])", "must be a number, not null"},
       {R"("electrodes": [{"blob": 1, "voltage": 1e300}])", "at most 1e+30"},
       {R"("electrodes": [{"blob": "1", "voltage": 1}])", "write 1 without quotes"},
       {R"("electrodes": [{"blob": 0, "voltage": 1}])", "at least 1"},
       {R"("electrodes": [{"blob": "Rest", "voltage": 1}])", R"(did you mean "rest")"},
       {R"("electrodes": [{"colour": "#ff0000", "voltage": 1}])", R"(did you mean "color")"},
       {R"("electrodes": [{"color": "red", "voltage": 1}])", "six hexadecimal digits"},
       {R"("electrodes": [{"label": 18446744073709551615, "voltage": 1}])", "whole number"},
       {R"("electrodes": [{"blob": 1, "voltage": 1}, {"label": 1, "voltage": 1}])",
        "another way than electrodes[0]"},
       {R"("electrodes": [{"name": "a", "blob": 1, "voltage": 1}, {"name": "a", "blob": 2, "voltage": 1}])",
        "rename one"},
       {R"("dielectrics": [{"blob": 1, "permittivity": -2}])",
        "dielectrics[0].permittivity: must be positive"},
       {R"("dielectrics": [{"blob": 1}])", R"("permittivity" is missing)"},
       {R"("charges": [{"file": "a.h5"}])", R"(needs "dataset")"},
       {R"("charges": [{"file": "a.h5", "dataset": "a", "density": 1}])", "keep only one"},
       {R"("solver": {"iterations": 1, "max_iterations": 1})", "keep only one"},
       {R"("solver": {"tolerance": 1})", "below 1"},
       {R"("solver": {"method": "gauss-seidel"})", R"(did you mean "gauss_seidel")"},
       {R"("output": {"fields": ["field"]})", R"(did you mean "electric_field")"},
       {R"("output": {"picture": "false"})", "write false without quotes"},
       {R"("output": {"capacitance": true})", "needs electrodes"},
       {R"("output": {"probes": [{"from": [0, 0]}]})", R"(needs "to")"}});
}

TEST_CASE("A fault in a shape gives its place and the cure") {
  std::string nested = R"({"type": "circle", "center": [0, 0], "radius": 1})";
  for (int depth = 0; depth < max_shape_depth; ++depth)
    nested.insert(0, R"({"type": "union", "shapes": [)").append("]}");
  check_refusals(
      R"({"geometry": {"cells": [9, 9]}, "dielectrics": [{"permittivity": 2,)", "}]}",
      {{R"("blob": 1)", "needs a picture"},
       {R"("shape": {"center": [0, 0]})", R"("type" is missing)"},
       {R"("shape": {"type": "cirlce"})", R"(did you mean "circle")"},
       {R"("shape": {"type": "circle", "centre": [0, 0], "radius": 1})", R"(did you mean "center")"},
       {R"("shape": {"type": "circle", "center": [0, 0], "radius": 0})", "shape.radius: must be positive"},
       {R"("shape": {"type": "sphere", "center": [0, 0, 0], "radius": 1})", "the grid is 2D"},
       {R"("shape": {"type": "box", "min": [0, 2], "max": [1, 1]})", "above max along y"},
       {R"("shape": {"type": "box", "min": [0, 1], "max": [1, 1]})", "no thickness"},
       {R"("shape": {"type": "cylinder", "from": [1, 1], "to": [1, 1], "radius": 1})", "no length"},
       {R"("shape": {"type": "polygon", "points": [[0, 0], [1, 1]]})", "at least 3"},
       {R"("shape": {"type": "polygon", "points": [[0, 0], [1, 1], [3, 3]]})", "no thickness"},
       {R"("shape": {"type": "union", "shapes": []})", "at least 1"},
       {R"("shape": )" + nested, "at most 16 deep"}});
}

TEST_CASE("The boundary covers every side but the r-z axis") {
  check_refusals(R"({"geometry": {"cells": [9, 9]}, "boundary":)", "}",
                 {{R"("ground")", R"(did you mean "grounded")"},
                  {R"(5)", "an object"},
                  {R"({"x": "open", "y_min": "open"})", "y_max has no condition"},
                  {R"({"x": "open", "y": "open", "z": "open"})", "no z sides"},
                  {R"({"xmin": "open"})", R"(did you mean "x_min")"},
                  {R"({"x": {"volts": 1}, "y": "open"})", R"(did you mean "voltage")"},
                  {R"({"x_min": "periodic", "rest": "open"})", "x_max is not"}});
  check_refusals(R"({"geometry": {"cells": [9, 9, 9]}, "boundary":)", "}",
                 {{R"({"x": "open", "y": "open"})", "z_min has no condition"}});

  const std::string round = R"({"geometry": {"cells": [9, 9], "coordinates": "axisymmetric"}, "boundary":)";
  check_refusals(
      round, "}",
      {{R"({"rest": "open", "y_min": "grounded"})", "is the axis"}, {R"("periodic")", "cannot be periodic"}});
  CHECK(run_of(round + R"({"x": "periodic", "y_max": "grounded"}})").sides[2].kind == Side::Kind::Insulating);
}

}  // namespace voltgrid::test
