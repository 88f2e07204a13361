#include "client/display/inspector.hpp"

#include <algorithm>
#include <utility>

namespace sametick::display {

int inspector_columns(int columns) { return std::min(columns / 2, 52); }

int draw_inspector(const Pane& pane, const shown::Inspection& inspection, int scroll) {
  struct Line {
    std::string name;
    std::string text;
    Style style;
  };
  const int columns = pane.columns() - 2;
  int name_columns = 0;
  for (const shown::Inspection::Field& field : inspection.fields)
    name_columns = std::max(name_columns, pane.width(field.name) + 1);
  name_columns = std::min(name_columns, columns / 2);

  std::vector<Line> lines;
  for (const shown::Inspection::Field& field : inspection.fields) {
    const bool differs = !field.recorded.empty();
    std::string name = field.name;
    const auto add = [&](const std::string& text, const Style& style) {
      if (pane.width(name) >= name_columns) lines.push_back({std::exchange(name, {})});
      for (std::string& part : pane.wrap(text, columns - name_columns))
        lines.push_back({std::exchange(name, {}), std::move(part), style});
    };
    add(field.value, {.color = differs ? theme::accent : theme::bright, .bold = differs});
    if (differs) add("was " + field.recorded, {theme::alarm});
  }

  pane.fill(theme::panel);
  const Pane inside = pane.part({1, 1}, {columns, pane.rows() - 1});
  const int hidden = std::max(static_cast<int>(lines.size()) - inside.rows(), 0);
  pane.write({1, 0}, pane.fit(inspection.title, columns), {.color = theme::accent, .bold = true});
  if (hidden > 0) pane.write_right(0, " up/down ", {theme::faint});
  int row = -std::min(scroll, hidden);
  for (const Line& line : lines) {
    inside.write({0, row}, line.name, {theme::faint});
    inside.write({name_columns, row++}, line.text, line.style);
  }
  return hidden;
}

}  // namespace sametick::display
