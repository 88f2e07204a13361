#pragma once

#include <span>
#include <string>
#include <vector>

#include <sametick/sim/error.hpp>
#include <sametick/sim/look.hpp>

#include "sim/script/stack.hpp"

namespace sametick {

/// A mistake in a table that a script gave. what() starts with the path.
class DatumError : public Error {
 public:
  DatumError(std::string_view path, std::string_view message);
  std::string_view path() const { return std::string_view(what()).substr(0, path_size_); }

 private:
  std::size_t path_size_;
};

/// A copy of a Lua value, to be read with no Lua in the way. Each reading throws DatumError for a
/// value of another type.
class Datum {
 public:
  enum class Is : std::uint8_t {
    nil,
    flag,
    integer,
    number,
    text,
    vector,
    entity,
    function,
    table
  };

  /// A function is kept only while the game is loading.
  static Datum at(lua_State* lua, int index, std::string path = {}, int depth = 0);
  /// A table with one field.
  static Datum holding(std::string_view key, Datum value);

  Is is() const { return is_; }
  /// Its key in its table, if that is a string.
  const std::string& key() const { return key_; }

  bool flag() const;
  std::int64_t integer(std::int64_t min, std::int64_t max) const;
  double number() const;
  Fixed fixed() const;
  Vec vector() const;
  const std::string& text() const;
  /// A text with no control character, and at most so many characters.
  const std::string& line(std::size_t max_characters) const;
  Name name() const;
  /// A name such as "red", or "#rrggbb".
  Color color() const;
  /// Which of these texts it is.
  std::size_t one_of(std::span<const std::string_view> texts) const;
  /// For Sandbox::push_kept.
  int function() const;
  Value value() const;
  /// Of a table with no keys but 1, 2, 3 and so on.
  std::span<const Datum> items() const;
  /// The same, but anything other than a table is a list of one.
  std::span<const Datum> one_or_more() const {
    return is_ == Is::table ? items() : std::span(this, 1);
  }
  /// Of a table whose keys are all strings, in their order.
  std::span<const Datum> fields() const;

  [[noreturn]] void refuse(std::string_view message) const { throw DatumError(path_, message); }
  [[noreturn]] void refuse_type(std::string_view wanted) const;
  /// Runs a check, and blames this value for an Error that it throws.
  template <typename Check>
  auto blamed(Check&& check) const try {
    return check();
  } catch (const DatumError&) {
    throw;
  } catch (const Error& error) {
    refuse(error.what());
  }

 private:
  void copy_table(lua_State* lua, int table, int depth);
  void require(Is is, std::string_view wanted) const;

  Is is_ = Is::nil;
  std::string key_;
  /// The way to it from the outermost table, as in `body.radius`.
  std::string path_;
  /// Also a flag, an entity's id, or a function.
  std::int64_t integer_ = 0;
  /// A number is `x`.
  LuaVec numbers_;
  /// For what is not a text, how a message shows it.
  std::string text_;
  std::vector<Datum> items_;
  std::vector<Datum> fields_;
};

/// Reads a table field by field, and in the end refuses a field that was never asked for.
class Fields {
 public:
  /// Nil is an empty table.
  explicit Fields(const Datum& table)
      : table_(table),
        fields_(table.is() == Datum::Is::nil ? std::span<const Datum>() : table.fields()) {}

  /// Null if it is absent. The key must outlive this.
  const Datum* operator[](std::string_view key);
  const Datum& required(std::string_view key);
  void finish() const;

 private:
  const Datum& table_;
  std::span<const Datum> fields_;
  std::vector<std::string_view> asked_;
};

}  // namespace sametick
