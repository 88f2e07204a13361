#include "protocol/messages/state_patch.hpp"

#include <algorithm>

#include "sim/core/values/structure.hpp"
#include "sim/core/values/varint.hpp"

namespace sametick::replication {
namespace {

enum class Edit : std::uint8_t { replace, set_integer, splice, add_key, remove_key };

class PatchWriter {
 public:
  void compare(const Value& before, const Value& after) {
    if (before == after) return;
    if (after.type() == Type::integer) {
      begin(Edit::set_integer);
      edits_.signed_number(after.integer());
    } else if (before.type() != after.type() || !is_container(after)) {
      begin(Edit::replace);
      values_.push_back(after);
    } else if (after.type() == Type::map) {
      compare_maps(before, after);
    } else {
      compare_lists(before, after);
    }
  }

  Patch finish() { return {std::move(edits_.bytes), std::move(values_)}; }

 private:
  void begin(Edit edit) {
    edits_.number(path_.size());
    for (const std::size_t index : path_) edits_.number(index);
    edits_.number(static_cast<std::uint64_t>(edit));
  }

  void compare_item(std::size_t index, const Value& before, const Value& after) {
    path_.push_back(index);
    compare(before, after);
    path_.pop_back();
  }

  void splice(const Value& after, std::size_t first, std::size_t removed, std::size_t inserted) {
    begin(Edit::splice);
    for (const std::size_t number : {first, removed, inserted}) edits_.number(number);
    for (std::size_t index = first; index < first + inserted; ++index)
      values_.push_back(after.item(index));
  }

  void compare_maps(const Value& before, const Value& after) {
    for (std::size_t old = 0, now = 0;;) {
      if (old == now) old = now = before.first_difference(after, old);
      const bool has_old = old < before.item_count();
      if (!has_old && now == after.item_count()) return;
      if (has_old && now < after.item_count() && before.key(old) == after.key(now)) {
        compare_item(now, before.item(old++), after.item(now));
        ++now;
      } else if (has_old && !after.index_of(before.key(old))) {
        begin(Edit::remove_key);
        edits_.number(now);
        ++old;
      } else {
        begin(Edit::add_key);
        values_.insert(values_.end(), {after.key(now), after.item(now)});
        ++now;
      }
    }
  }

  /// Whether the next two items of `longer` are those that `other` has one place sooner.
  static bool has_extra_item(const Value& longer, std::size_t at, const Value& other,
                             std::size_t other_at) {
    return at + 2 < longer.item_count() && other_at + 1 < other.item_count() &&
           longer.item(at + 1) != other.item(other_at + 1) &&
           longer.item(at + 1) == other.item(other_at) &&
           longer.item(at + 2) == other.item(other_at + 1);
  }

  void compare_lists(const Value& before, const Value& after) {
    std::size_t old = before.first_difference(after, 0);
    std::size_t now = old;
    std::size_t old_end = before.item_count();
    std::size_t now_end = after.item_count();
    while (old_end != now_end && std::min(old_end, now_end) > old &&
           before.item(old_end - 1) == after.item(now_end - 1)) {
      --old_end;
      --now_end;
    }
    while (old < old_end && now < now_end) {
      const bool differs = before.item(old) != after.item(now);
      if (differs && has_extra_item(before, old, after, now)) {
        splice(after, now, 1, 0);
        ++old;
      } else if (differs && has_extra_item(after, now, before, old)) {
        splice(after, now++, 0, 1);
      } else {
        compare_item(now, before.item(old++), after.item(now));
        if (old == ++now)
          old = now = std::min({before.first_difference(after, old), old_end, now_end});
      }
    }
    if (old < old_end || now < now_end) splice(after, now, old_end - old, now_end - now);
  }

  VarintWriter edits_;
  List values_;
  std::vector<std::size_t> path_;
};

class PatchReader : public VarintReader {
 public:
  explicit PatchReader(const Patch& patch)
      : VarintReader(as_text(patch.edits)), values_(patch.values) {}

  Value apply_next(const Value& value) { return within(value, number(StateSpec::max_depth)); }

 private:
  std::size_t index_in(const Value& container) {
    const std::size_t index = number();
    if (index >= container.item_count()) malformed();
    return index;
  }

  std::span<const Value> take_values(std::size_t count) {
    if (count > values_.size()) malformed();
    return std::exchange(values_, values_.subspan(count)).first(count);
  }

  Value within(const Value& value, std::uint64_t steps) {
    if (steps > 0) {
      const std::size_t index = index_in(value);
      Value item = within(value.item(index), steps - 1);
      if (!item.is_set()) malformed();
      return value.with_item(index, std::move(item));
    }
    switch (static_cast<Edit>(number(static_cast<std::uint64_t>(Edit::remove_key)))) {
      case Edit::replace: return take_values(1).front();
      case Edit::set_integer: return signed_number();
      case Edit::remove_key: return value.with_entry(value.key(index_in(value)), {});
      case Edit::add_key: {
        const std::span<const Value> entry = take_values(2);
        return value.with_entry(entry[0], entry[1]);
      }
      case Edit::splice: break;
    }
    const std::size_t first = number(value.item_count());
    const std::size_t removed = number(value.item_count() - first);
    // No list is longer than the limit before or after, and one that is being edited is both.
    const std::size_t kept = value.item_count() - removed;
    const std::span<const Value> inserted = take_values(number());
    if (kept + inserted.size() > 2 * std::size_t{StateSpec::max_size_limit}) malformed();
    return value.spliced(first, removed, inserted);
  }

  std::span<const Value> values_;
};

}  // namespace

Patch patch_between(const Value& before, const Value& after) {
  PatchWriter writer;
  writer.compare(before, after);
  return writer.finish();
}

Value patched(Value value, const Patch& patch) try {
  for (PatchReader reader(patch); !reader.done();) value = reader.apply_next(value);
  return value;
} catch (const Error&) {
  fail("a patch does not fit its state");
}

}  // namespace sametick::replication
