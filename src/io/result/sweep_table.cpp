#include "io/result/sweep_table.hpp"

#include <nlohmann/json.hpp>
#include <optional>

#include "io/result/csv.hpp"
#include "io/run/parse.hpp"

namespace voltgrid::io {
namespace {

void add_value(Csv& csv, const Json& value) {
  if (value.is_number())
    csv.number(value.get<double>());
  else
    csv.text(value.is_string() ? value.get<std::string>() : json_text(value));
}

}  // namespace

void SweepTable::add_figure(Row& row, const std::string& column, const Json& value) {
  const auto [known, added] = column_of_.try_emplace(column, columns_.size());
  if (added) columns_.push_back(column);
  if (value.is_number()) row.figures.emplace_back(known->second, value.get<double>());
}

void SweepTable::set_figures(std::size_t point, const std::string& summary) {
  const Json json = Json::parse(summary);
  Row& row = rows_[point];
  row.figures.clear();
  row.converged = json.at("converged").dump();
  for (const char* key :
       {"iterations", "relative_residual", "error_estimate", "cells", "memory_bytes", "energy", "max_field"})
    add_figure(row, key, json.at(key));
  if (json.contains("seconds"))
    for (const std::string key : {"setup", "solve"})
      add_figure(row, "seconds." + key, json["seconds"].at(key));
  for (const Json& electrode : json.at("electrodes"))
    for (const std::string key : {"voltage", "charge"})
      add_figure(row, key + '.' + electrode.at("name").get<std::string>(), electrode.at(key));
  if (!json.contains("capacitance")) return;
  const Json& capacitance = json["capacitance"];
  const auto names = capacitance.at("names").get<std::vector<std::string>>();
  for (const std::string kind : {"maxwell", "mutual"})
    for (std::size_t i = 0; i < names.size(); ++i)
      for (std::size_t j = i; j < names.size(); ++j)
        add_figure(row, kind + '.' + names[i] + '.' + names[j], capacitance.at(kind).at(i).at(j));
}

void SweepTable::set_done(std::size_t point, std::string file) {
  rows_[point].status = "done";
  rows_[point].file = std::move(file);
}

void SweepTable::set_failed(std::size_t point, std::string status, std::string message) {
  rows_[point].status = std::move(status);
  rows_[point].message = std::move(message);
}

std::string SweepTable::csv() const {
  Csv csv;
  for (const std::string& key : sweep_.keys()) csv.text(key);
  csv.text("converged");
  for (const std::string& column : columns_) csv.text(column);
  csv.text("status").text("file").text("message").end_row();

  for (std::size_t point = 0; point < rows_.size(); ++point) {
    const Row& row = rows_[point];
    for (std::size_t key = 0; key < sweep_.keys().size(); ++key) add_value(csv, sweep_.value(point, key));
    csv.text(row.converged);
    std::vector<std::optional<double>> cells(columns_.size());
    for (const auto& [column, value] : row.figures) cells[column] = value;
    for (const auto& cell : cells) cell ? csv.number(*cell) : csv.blank();
    csv.text(row.status).text(row.file).text(row.message).end_row();
  }
  return csv.str();
}

}  // namespace voltgrid::io
