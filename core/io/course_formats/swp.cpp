#include "core/io/course_formats/swp.hpp"

#include <deque>
#include <format>
#include <map>

#include "core/base/limits.hpp"
#include "core/base/strings.hpp"
#include "core/geometry/sweeps.hpp"
#include "core/io/line_tokenizer.hpp"

namespace animate {
namespace {

class SwpParser {
 public:
  SwpParser(const Path& file, std::string_view text, int step_count_override)
      : tokenizer_(file, text), step_count_override_(step_count_override) {}

  Mesh parse() {
    while (has_token()) {
      const size_t line_number = tokenizer_.get_line_number();
      try {
        read_record();
      } catch (const UnlocatedInputError& error) {
        tokenizer_.throw_line_error(line_number, error.what());
      }
    }
    if (surfaces_.has_faces()) return std::move(surfaces_);
    if (curves_.empty()) tokenizer_.throw_line_error(1, "the file has no curves");
    Mesh lines;
    for (const Curve& curve : curves_) append_mesh(lines, make_polyline_mesh(curve));
    lines.normal_mode = NormalMode::unlit;
    return lines;
  }

 private:
  bool has_token() {
    while (pending_text_.empty()) {
      if (next_token_index_ == tokenizer_.get_tokens().size()) {
        next_token_index_ = 0;
        if (!tokenizer_.read_next_line()) return false;
      }
      pending_text_ = tokenizer_.get_tokens()[next_token_index_++];
    }
    return true;
  }

  // Brackets are separate tokens, with or without surrounding whitespace.
  std::string_view read_token(std::string_view expected) {
    if (!has_token()) {
      tokenizer_.throw_error(std::format("unexpected end of file; expected {}", expected));
    }
    const std::string_view token =
        pending_text_.substr(0, std::max<size_t>(1, pending_text_.find_first_of("[]")));
    pending_text_.remove_prefix(token.size());
    return token;
  }

  void expect_bracket(std::string_view bracket, int dimension_count) {
    const std::string_view found = read_token(bracket);
    if (found == bracket) return;
    tokenizer_.throw_error(std::format("expected {} of a point with {} coordinates, not \"{}\"",
                                       bracket, dimension_count, found.substr(0, 40)));
  }

  int read_count(std::string_view description) {
    const int value = tokenizer_.parse_int(read_token(description));
    if (value < 1) {
      tokenizer_.throw_error(std::format("{} must be at least 1, not {}", description, value));
    }
    return value;
  }

  int read_step_count() {
    const int file_step_count = read_count("the step count");
    return step_count_override_ > 0 ? step_count_override_ : file_step_count;
  }

  std::vector<dvec3> read_points(int dimension_count) {
    std::vector<dvec3> points;
    for (int remaining_count = read_count("the point count"); remaining_count > 0;
         --remaining_count) {
      dvec3& point = points.emplace_back(0);
      expect_bracket("[", dimension_count);
      for (int axis = 0; axis < dimension_count; ++axis) {
        point[axis] = tokenizer_.parse_double(read_token("a coordinate"));
      }
      expect_bracket("]", dimension_count);
    }
    return points;
  }

  const Curve& read_curve_reference() {
    const std::string_view name = read_token("a curve name");
    const auto found = curves_by_name_.find(name);
    if (found == curves_by_name_.end() || found->second == nullptr) {
      tokenizer_.throw_error(
          std::format("no curve named \"{}\" has been defined", name.substr(0, 40)));
    }
    return *found->second;
  }

  void read_record() {
    constexpr std::array<std::string_view, 7> record_types{"bez2", "bez3", "bsp2", "bsp3",
                                                           "circ", "srev", "gcyl"};
    const std::string_view record_type =
        record_types[parse_choice_index(read_token("a record").substr(0, 40), record_types)];
    const std::string_view name = read_token("a name");
    if (curves_by_name_.contains(name)) {
      tokenizer_.throw_error(std::format("the name \"{}\" is used twice", name));
    }
    const Curve* curve = nullptr;
    if (record_type == "gcyl") {
      const Curve& profile = read_curve_reference();
      append_mesh(surfaces_, make_swept_surface(profile, read_curve_reference(), false));
    } else if (const int step_count = read_step_count(); record_type == "srev") {
      append_mesh(surfaces_, make_surface_of_revolution(read_curve_reference(), step_count));
    } else if (record_type == "circ") {
      curve = &curves_.emplace_back(
          tessellate_circle(tokenizer_.parse_double(read_token("the radius")), step_count));
    } else {
      const std::vector<dvec3> control_points = read_points(record_type.back() - '0');
      curve = &curves_.emplace_back(record_type.starts_with("bez")
                                        ? tessellate_bezier(control_points, 3, step_count)
                                        : tessellate_bspline(control_points, step_count));
    }
    if (curve != nullptr) {
      limits::max_curve_point_count.check_value(curve_point_count_ +=
                                                static_cast<double>(curve->size()));
    }
    if (name != ".") curves_by_name_[name] = curve;
  }

  LineTokenizer tokenizer_;
  int step_count_override_;
  size_t next_token_index_ = 0;
  std::string_view pending_text_;
  std::deque<Curve> curves_;
  double curve_point_count_ = 0;
  std::map<std::string_view, const Curve*> curves_by_name_;  // null for a surface
  Mesh surfaces_;
};

}  // namespace

Mesh parse_swp(const Path& file, std::string_view text, int step_count_override) {
  return SwpParser(file, text, step_count_override).parse();
}

}  // namespace animate
