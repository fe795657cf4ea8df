#include "io/run/selector.hpp"

#include <algorithm>

#include "io/picture/colors.hpp"
#include "io/run/words.hpp"

namespace voltgrid::io {
namespace {

Box read_box(const Node& node, Space& space, bool is_metal) {
  const Box box{space.point(node["min"]), space.point(node["max"])};
  const std::size_t axes = std::min(node["min"].entries().size(), node["max"].entries().size());
  int flat = 0;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    if (box.min[axis] > box.max[axis])
      node.refuse(std::string("min is above max along ") + "xyz"[axis] + "; swap them");
    flat += box.min[axis] == box.max[axis] ? 1 : 0;
  }
  if (flat > (is_metal ? 1 : 0))
    node.refuse(is_metal ? "the box has no size along more than one axis; put max above min"
                         : "the box has no thickness, which only metal may lack; put max above min");
  return box;
}

Cylinder read_cylinder(const Node& node, Space& space) {
  const Cylinder cylinder{space.point(node["from"]), space.point(node["to"]), space.length(node["radius"])};
  if (cylinder.from == cylinder.to) node.refuse(R"(the cylinder has no length; move "to" away from "from")");
  return cylinder;
}

Polygon read_polygon(const Node& node, const Space& space, bool is_metal) {
  Polygon polygon;
  for (const Node& point : node["points"].entries()) {
    const std::vector<Node> xy = point.entries();
    polygon.points.push_back({space.length(xy[0]), space.length(xy[1]), 0});
  }
  const Point& start = polygon.points[0];
  const auto opens = [&](const Point& a, const Point& b) {
    return (a[0] - start[0]) * (b[1] - start[1]) != (a[1] - start[1]) * (b[0] - start[0]);
  };
  if (!is_metal && std::ranges::adjacent_find(polygon.points, opens) == polygon.points.end())
    node.refuse("the polygon has no thickness, which only metal may lack; move a point off the line");
  return polygon;
}

Shape read_shape(const Node& node, Space& space, bool is_metal, int depth) {
  const std::string type = node["type"].text();
  const bool invert = node.has("invert") && node["invert"].flag();
  if (type == "box") return {read_box(node, space, is_metal), invert};
  if (type == "cylinder") return {read_cylinder(node, space), invert};
  if (type == "polygon") return {read_polygon(node, space, is_metal), invert};
  if (node.has("center")) return {Ball{space.point(node["center"]), space.length(node["radius"])}, invert};

  if (depth == max_shape_depth)
    node.refuse("shapes may nest at most " + std::to_string(max_shape_depth) +
                " deep; put more of them in one list");
  using enum Combination::Kind;
  Combination combination{type == "union" ? Union : type == "intersection" ? Intersection : Difference, {}};
  for (const Node& part : node["shapes"].entries())
    combination.shapes.push_back(read_shape(part, space, is_metal, depth + 1));
  return {std::move(combination), invert};
}

Selector read_blobs(const Node& node) {
  if (node.is_text()) return {Selector::RestOfBlobs{}, node.place()};
  Selector::Blobs blobs;
  for (const Node& number : node.is_list() ? node.entries() : std::vector{node})
    blobs.numbers.push_back(number.integer());
  return {std::move(blobs), node.place()};
}

Selector read_pixel(const Node& node, Space& space) {
  Pixel pixel{};
  std::size_t axis = 0;
  for (const Node& entry : space.per_axis(node)) pixel.at(axis++) = static_cast<int>(entry.integer());
  return {Selector::BlobAt{pixel}, node.place()};
}

Selector read_color(const Node& node) {
  const auto rgb = parse_color(node.text());
  if (!rgb)
    node.refuse(in_quotes(node.text()) +
                " is not a colour; write six hexadecimal digits, such as \"#ff0000\"");
  return {Selector::Color{*rgb}, node.place()};
}

}  // namespace

Selector read_selector(const Node& entry, Space& space, bool is_metal) {
  if (entry.has("blob")) return read_blobs(entry["blob"]);
  if (entry.has("pixel")) return read_pixel(entry["pixel"], space);
  if (entry.has("color")) return read_color(entry["color"]);
  if (entry.has("label")) return {Selector::Label{entry["label"].integer()}, entry["label"].place()};
  return {read_shape(entry["shape"], space, is_metal, 1), entry["shape"].place()};
}

std::string selector_name(const Selector& selector) {
  if (const auto* blobs = std::get_if<Selector::Blobs>(&selector.what)) {
    std::vector<std::string> numbers;
    numbers.reserve(blobs->numbers.size());
    for (const std::int64_t number : blobs->numbers) numbers.push_back(std::to_string(number));
    return (numbers.size() == 1 ? "blob " : "blobs ") + listed(numbers, "and");
  }
  if (const auto* at = std::get_if<Selector::BlobAt>(&selector.what))
    return "blob at " + pixel_text(at->pixel, at->pixel[2] == 0 ? 2 : 3);
  if (const auto* color = std::get_if<Selector::Color>(&selector.what)) return color_text(color->rgb);
  if (const auto* label = std::get_if<Selector::Label>(&selector.what))
    return "label " + std::to_string(label->value);
  return std::holds_alternative<Shape>(selector.what) ? "" : "rest";
}

}  // namespace voltgrid::io
