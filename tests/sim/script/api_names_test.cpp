// Keeps the annotations, the reference and the game that uses the whole API in step with the
// bindings.

#include "sim/script/api/api_names.hpp"

#include <gtest/gtest.h>

#include <set>
#include <sstream>

#include "tests/support/files.hpp"

namespace sametick::testing {
namespace {

using Names = std::set<std::string>;

Names bound_names() {
  Names names;
  for (const auto& part : {game_api_names(), world_api_names(), entity_api_names(), vec_api_names(),
                           scenario_api_names(), expectation_api_names()})
    names.insert(part.begin(), part.end());
  return names;
}

std::string word_at(const std::string& text, std::size_t start, const char* also = "") {
  return text.substr(
      start,
      text.find_first_not_of(
          std::string("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_") + also, start) -
          start);
}

/// The words that follow each occurrence of a mark.
Names words_after(const std::string& text, const std::string& mark, const char* also = "") {
  Names words;
  for (std::size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at + 1))
    words.insert(word_at(text, at + mark.size(), also));
  words.erase("");
  return words;
}

std::string text_in(const std::filesystem::path& folder) {
  std::string text;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path(folder))) {
    if (entry.is_regular_file()) text += file_bytes(entry.path());
  }
  return text;
}

struct Annotations {
  Annotations() {
    std::istringstream lines(text_in("games/annotations"));
    std::string owner;
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("function ")) members.insert(word_at(line, 9, ".:"));
      if (line.starts_with("---@class ")) owner = word_at(line, 10);
      const std::string field = line.starts_with("---@field ") ? word_at(line, 10) : "";
      if (field.empty() || owner == "Match") continue;
      const bool bound =
          owner == "Entity" || owner == "Player" || owner == "Vec" || owner == "world";
      (bound ? members : table_fields)
          .insert(bound ? std::string(owner).append(".").append(field) : field);
    }
  }

  Names members;
  /// Those of the tables that scripts pass.
  Names table_fields;
};

std::string reference_text() {
  return file_bytes(source_path("docs/lua-api.md")) + file_bytes(source_path("docs/testing.md"));
}

TEST(ApiNames, TheAnnotationsHaveWhatIsBoundAndNothingElse) {
  EXPECT_EQ(Annotations().members, bound_names());
}

TEST(ApiNames, TheAnnotationsHaveTheFieldsThatTablesAreReadBy) {
  const std::string bindings = text_in("sim/script") + text_in("sim/testing");
  const Names annotated = Annotations().table_fields;
  for (const char* mark : {"fields[\"", "parts[\"", "required(\""}) {
    for (const std::string& field : words_after(bindings, mark))
      EXPECT_TRUE(annotated.contains(field)) << field;
  }
  for (const std::string& field : annotated)
    EXPECT_NE(bindings.find('"' + field + '"'), std::string::npos) << field;
}

TEST(ApiNames, TheReferenceHasWhatIsBoundAndNothingElse) {
  const Names quoted = words_after(reference_text(), "`", ".:");
  Names expected = Annotations().table_fields;
  for (std::string name : bound_names()) {
    // The reference writes a class as a variable: `entity:send`.
    name[0] = static_cast<char>(name[0] | 0x20);
    expected.insert(name);
  }
  for (const std::string& name : expected)
    EXPECT_TRUE(quoted.contains(name)) << name << " is not in the reference";
  for (const std::string& name : quoted) {
    const bool of_api = name.starts_with("world.") || name.starts_with("game.") ||
                        name.starts_with("entity:") || name.starts_with("vec:");
    EXPECT_TRUE(!of_api || expected.contains(name) || name == "game.lua")
        << name << " is not bound";
  }
}

TEST(ApiNames, TheGameOfTheWholeApiUsesEachOfThem) {
  const std::string game = text_in("tests/released");
  for (const std::string& name : bound_names()) {
    const bool of_class = name[0] >= 'A' && name[0] <= 'Z';
    EXPECT_NE(game.find(of_class ? name.substr(name.find_first_of(".:")) : name), std::string::npos)
        << name;
  }
}

}  // namespace
}  // namespace sametick::testing
