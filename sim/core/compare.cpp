#include <algorithm>
#include <map>

#include <sametick/sim/saved_world.hpp>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/core/motion_history.hpp"
#include "sim/core/store/entity_fields.hpp"
#include "sim/core/values/structure.hpp"

namespace sametick {
namespace {

/// What each of the engine's fields holds when a save leaves it out.
class UsualValues {
 public:
  UsualValues() {
    const Catalog catalog{Rules{}};
    const Head head{.has_body = true};
    const Hot hot;
    const Body body;
    const Cold cold;
    const Extra extra;
    visit_motion(hot, *this);
    visit_fields(head, body, cold, catalog, *this);
    visit_extra(extra, *this);
  }

  template <typename T>
  void field(Label label, const T& /*value*/, const T& usual) {
    values_[label.text] = field_value(usual);
  }
  template <typename Index>
  void choice(Label label, Index /*value*/, std::span<const Label> labels) {
    values_[label.text] = std::string(labels.front().text);
  }

  Value of(std::string_view name) const {
    const auto found = values_.find(name);
    return found != values_.end() ? found->second : Value{};
  }

 private:
  std::map<std::string_view, Value> values_;
};

class Comparison {
 public:
  explicit Comparison(std::size_t limit) : limit_(limit) {}

  void note(Difference difference) {
    if (!full() && difference.expected != difference.actual) found.push_back(std::move(difference));
  }
  bool full() const { return found.size() >= limit_; }

  void fields(EntityId entity, const Name& kind, const std::vector<SavedField>& expected,
              const std::vector<SavedField>& actual) {
    if (expected == actual) return;
    std::map<std::string_view, std::pair<const Value*, const Value*>> both;
    for (const SavedField& field : expected) both[field.name].first = &field.value;
    for (const SavedField& field : actual) both[field.name].second = &field.value;
    for (const auto& [name, values] : both) {
      if (name.starts_with("look.")) continue;
      const Value absent = usual_.of(name);
      for_each_changed_part(std::string(name), values.first != nullptr ? *values.first : absent,
                            values.second != nullptr ? *values.second : absent,
                            [&](const std::string& path, const Value& old, const Value& now) {
                              note({entity, kind, path, old, now});
                            });
    }
  }

  void entities(const std::vector<SavedEntity>& expected, const std::vector<SavedEntity>& actual) {
    auto left = expected.begin();
    auto right = actual.begin();
    while (!full() && (left != expected.end() || right != actual.end())) {
      if (right == actual.end() || (left != expected.end() && left->id < right->id)) {
        note({left->id, left->kind, "exists", true, false});
        ++left;
      } else if (left == expected.end() || right->id < left->id) {
        note({right->id, right->kind, "exists", false, true});
        ++right;
      } else {
        note({left->id, left->kind, "kind", left->kind, right->kind});
        if (left->kind == right->kind) fields(left->id, left->kind, left->fields, right->fields);
        ++left;
        ++right;
      }
    }
  }

  void tiles(const SavedWorld& expected, const SavedWorld& actual) {
    note({.field = "map.size",
          .expected = List{expected.width, expected.height},
          .actual = List{actual.width, actual.height}});
    if (expected.width != actual.width || expected.width <= 0 ||
        expected.cells.size() != actual.cells.size())
      return;
    if (expected.tile_names == actual.tile_names && expected.cells == actual.cells) return;
    const auto name = [](const SavedWorld& world, std::size_t cell) {
      return world.cells[cell] < world.tile_names.size() ? world.tile_names[world.cells[cell]]
                                                         : Name();
    };
    const auto width = static_cast<std::size_t>(expected.width);
    for (std::size_t cell = 0; cell < expected.cells.size() && !full(); ++cell) {
      if (name(expected, cell) == name(actual, cell)) continue;
      note({.field = join_text("tile(", cell % width, ", ", cell / width, ")"),
            .expected = name(expected, cell),
            .actual = name(actual, cell)});
    }
  }

  std::vector<Difference> found;

 private:
  std::size_t limit_;
  UsualValues usual_;
};

}  // namespace

std::vector<Difference> compare(const SavedWorld& expected, const SavedWorld& actual,
                                std::size_t limit) {
  Comparison comparison(limit);
  comparison.note({.field = "tick", .expected = expected.tick.count, .actual = actual.tick.count});
  const auto compared = [](std::vector<SavedField> fields) {
    std::erase_if(fields,
                  [](const SavedField& field) { return field.name == motion_history_field; });
    return fields;
  };
  comparison.fields({}, {}, compared(expected.fields), compared(actual.fields));
  comparison.entities(expected.entities, actual.entities);
  comparison.tiles(expected, actual);
  // Free ids differ whenever the entities do, and are worth telling only by themselves.
  if (comparison.found.empty() && expected.free_ids != actual.free_ids) {
    const auto [left, right] = std::mismatch(expected.free_ids.begin(), expected.free_ids.end(),
                                             actual.free_ids.begin(), actual.free_ids.end());
    comparison.note({.field = "free_id",
                     .expected = left != expected.free_ids.end() ? Value(*left) : Value{},
                     .actual = right != actual.free_ids.end() ? Value(*right) : Value{}});
  }
  return std::move(comparison.found);
}

std::string to_string(const Difference& difference) {
  const std::string subject = difference.entity ? join_text(printable(difference.kind.view()), " ",
                                                            difference.entity.value, ": ")
                                                : "";
  return join_text(subject, printable(difference.field), " is ", to_string(difference.actual),
                   ", was ", to_string(difference.expected));
}

}  // namespace sametick
