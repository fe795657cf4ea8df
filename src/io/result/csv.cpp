#include "io/result/csv.hpp"

#include <fmt/format.h>

#include <iterator>

#include "io/result/fields.hpp"

namespace voltgrid::io {

Csv& Csv::blank() {
  if (row_started_) text_ += ',';
  row_started_ = true;
  return *this;
}

Csv& Csv::text(std::string_view text) {
  blank();
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool formula = first != std::string_view::npos && text.find_first_of("=+-@") == first;
  // Spreadsheets in many languages split at semicolons.
  const bool quoted = text.find_first_of(",;\"\t\r\n") != std::string_view::npos;
  if (quoted) text_ += '"';
  if (formula) text_ += '\'';
  for (const char letter : text) text_.append(letter == '"' ? 2 : 1, letter);
  if (quoted) text_ += '"';
  return *this;
}

Csv& Csv::number(double number) {
  blank();
  fmt::format_to(std::back_inserter(text_), "{}", number);
  return *this;
}

void Csv::end_row() {
  text_ += '\n';
  row_started_ = false;
}

std::string matrix_csv(std::span<const std::string> names, const Matrix& matrix) {
  Csv csv;
  csv.text("electrode");
  for (const std::string& name : names) csv.text(name);
  csv.end_row();
  for (std::size_t row = 0; row < names.size(); ++row) {
    csv.text(names[row]);
    for (const double value : matrix[row]) csv.number(value);
    csv.end_row();
  }
  return csv.str();
}

std::string probes_csv(std::span<const Probe> probes, std::span<const Sample> samples, int dimensions) {
  Csv csv;
  csv.text("probe");
  for (int axis = 0; axis < dimensions; ++axis) csv.text(axis_names[axis]);
  csv.text("potential");
  for (int axis = 0; axis < dimensions; ++axis) csv.text(std::string("field_") + axis_names[axis]);
  csv.end_row();

  auto sample = samples.begin();
  for (const Probe& probe : probes)
    for (const Point& point : probe.points) {
      csv.text(probe.name);
      for (int axis = 0; axis < dimensions; ++axis) csv.number(point[axis]);
      csv.number(sample->potential);
      for (int axis = 0; axis < dimensions; ++axis) csv.number(sample->field[axis]);
      csv.end_row();
      ++sample;
    }
  return csv.str();
}

}  // namespace voltgrid::io
