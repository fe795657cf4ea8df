#include "io/compare/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "voltgrid/error.hpp"

namespace voltgrid::io::compare {
namespace {

using nlohmann::json;
using Entries = std::vector<const json*>;

/// Google Benchmark writes one value a line, and NaN and Infinity bare, which JSON does not allow.
json parse(const std::filesystem::path& file) {
  std::ifstream stream(file);
  std::string text;
  for (std::string line; std::getline(stream, line); text += line + '\n') {
    const std::size_t end = line.find_last_not_of(",\r") + 1;
    for (const std::string_view value : {": NaN", ": -NaN", ": Infinity", ": -Infinity"})
      if (std::string_view(line).substr(0, end).ends_with(value))
        line.replace(end - value.size(), value.size(), ": null");
  }
  if (!stream.eof()) throw InputError(fmt::format("it cannot be read: {}", std::strerror(errno)));
  return json::parse(text);
}

std::string name_of(const json& entry) {
  auto name = entry.at("run_name").get<std::string>();
  for (const char* suffix : {"/min_time:", "/min_warmup_time:", "/iterations:", "/repeats:", "/process_time",
                             "/manual_time", "/real_time"})
    name.resize(std::min(name.size(), name.rfind(suffix)));
  return name;
}

double seconds_of(const json& entry) {
  static const std::map<std::string, double> units{{"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}};
  const auto unit = entry.at("time_unit").get<std::string>();
  if (!units.contains(unit))
    throw InputError(fmt::format("{} has the unknown time unit '{}'", name_of(entry), unit));
  return entry.at("real_time").get<double>() * units.at(unit);
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

double standard_deviation(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / (count - 1));
}

std::optional<double> counter(const Entries& entries, const char* key) {
  std::vector<double> values;
  for (const json* entry : entries)
    if (const json value = entry->value(key, json()); !value.is_null() && value.get<double>() > 0)
      values.push_back(value.get<double>());
  return values.empty() ? std::nullopt : std::optional(median(values));
}

/// A file holds each repetition, or their statistics, or both.
Measurement summarise(const std::string& name, const Entries& entries) {
  Measurement result;
  std::map<std::string, Entries> by_statistic;
  for (const json* entry : entries) {
    if (entry->value("error_occurred", false) || entry->value("skipped", false)) {
      result.error = entry->value("error_message", "skipped");
      return result;
    }
    by_statistic[entry->value("aggregate_name", "")].push_back(entry);
  }
  const Entries& samples = by_statistic[by_statistic.contains("") ? "" : "median"];
  std::vector<double> times;
  for (const json* entry : samples) times.push_back(seconds_of(*entry));
  if (times.empty() || !(std::ranges::min(times) > 0))
    throw InputError(fmt::format("{} has no time above zero", name));

  result.seconds = median(times);
  if (times.size() > 1) {
    result.noise = standard_deviation(times) / std::sqrt(times.size()) / result.seconds;
  } else if (const Entries& deviation = by_statistic["stddev"]; !deviation.empty()) {
    const double repetitions = std::max(deviation[0]->at("repetitions").get<double>(), 1.0);
    result.noise = seconds_of(*deviation[0]) / std::sqrt(repetitions) / result.seconds;
  }
  result.cells_per_second = counter(samples, "cells_per_second");
  result.bytes_per_second = counter(samples, "bytes_per_second");
  result.share_of_triad = counter(samples, "share_of_triad");
  return result;
}

Results interpret(const json& document, const std::filesystem::path& file) {
  if (!document.contains("benchmarks") || !document.contains(json::json_pointer("/context/device")))
    throw InputError("it is not a result of voltgrid-bench; write one with --benchmark_out=FILE.json");
  Results results;
  results.file = file;
  for (const auto& [key, value] : document["context"].items())
    if (value.is_string()) results.context[key] = value.get<std::string>();
  results.device = results.about("device");
  if (const std::string threads = results.about("threads"); results.about("backend") == "OpenMP")
    results.device += fmt::format(", {} thread{}", threads, threads == "1" ? "" : "s");

  std::map<std::string, Entries> by_name;
  for (const json& entry : document["benchmarks"]) {
    const auto [place, is_new] = by_name.try_emplace(name_of(entry));
    if (is_new) results.names.push_back(place->first);
    place->second.push_back(&entry);
  }
  if (by_name.empty()) throw InputError("it holds no benchmark");
  for (const auto& [name, entries] : by_name) results.measurements[name] = summarise(name, entries);
  return results;
}

}  // namespace

const Measurement* Results::find(const std::string& name) const {
  const auto found = measurements.find(name);
  return found == measurements.end() ? nullptr : &found->second;
}

std::string Results::about(const std::string& key) const {
  return context.contains(key) ? context.at(key) : "";
}

Results read_results(const std::filesystem::path& file) {
  try {
    return interpret(parse(file), file);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  } catch (const json::exception& error) {
    throw InputError(fmt::format("{}: it is not the whole JSON output of voltgrid-bench: {}", file.string(),
                                 error.what()));
  }
}

}  // namespace voltgrid::io::compare
