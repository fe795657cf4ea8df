#include "io/result/summary.hpp"

#include <nlohmann/json.hpp>

#include "io/run/parse.hpp"

namespace voltgrid::io {
namespace {

Json or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

Json place(const Point& point, const Domain& domain) {
  return std::vector<double>(point.begin(), point.begin() + domain.dimensions);
}

void add_measurements(Json& json, const Summary& summary, const Measurements& measured) {
  json["energy"] = or_null(measured.energy);
  json["max_field"] = measured.max_field;
  json["max_field_place"] = place(measured.max_field_place, summary.domain);
  for (std::size_t e = 0; e < summary.electrodes.size(); ++e)
    json["electrodes"].push_back({{"name", summary.electrodes[e]},
                                  {"voltage", measured.electrodes[e].voltage},
                                  {"charge", or_null(measured.electrodes[e].charge)}});
  for (const Contact& contact : measured.contacts)
    json["contacts"].push_back({{"between", Json::array({contact.first, contact.second})},
                                {"place", place(contact.place, summary.domain)}});
}

Json to_json(const Seconds& seconds) {
  return {{"startup", seconds.startup}, {"read", seconds.read},   {"setup", seconds.setup},
          {"solve", seconds.solve},     {"write", seconds.write}, {"total", seconds.total}};
}

}  // namespace

std::string json_text(const Summary& summary) {
  const Convergence& convergence = summary.convergence;
  Json json{{"converged", convergence.converged},
            {"iterations", convergence.iterations},
            {"relative_residual", convergence.relative_residual},
            {"error_estimate", convergence.error_estimate},
            {"cells", summary.domain.cell_count()},
            {"backend", summary.device.backend},
            {"device", summary.device.name},
            {"ranks", summary.ranks},
            {"memory_bytes", summary.memory_bytes},
            {"energy", nullptr},
            {"max_field", nullptr},
            {"max_field_place", nullptr},
            {"electrodes", Json::array()},
            {"contacts", Json::array()}};
  if (summary.measurements) add_measurements(json, summary, *summary.measurements);
  if (summary.capacitance)
    json["capacitance"] = {{"names", summary.electrodes},
                           {"maxwell", summary.capacitance->maxwell},
                           {"mutual", summary.capacitance->mutual}};
  if (summary.seconds) json["seconds"] = to_json(*summary.seconds);
  json["notes"] = summary.notes;
  return json_text(json);
}

std::string unit_in(const Domain& domain, const std::string& unit) {
  return domain.dimensions == 2 && !domain.axisymmetric ? unit + "/m" : unit;
}

}  // namespace voltgrid::io
