#include <flatbuffers/idl.h>
#include <gtest/gtest.h>

#include <sstream>

#include "tests/rig/rig.hpp"
#include "tests/rig/sample_traffic.hpp"
#include "tests/support/files.hpp"

namespace sametick::testing {
namespace {

struct PageLine {
  std::string sender;
  std::string root;
  std::string json;
};

/// A line that starts with a space goes on from the one above.
std::vector<PageLine> read_page_lines(const std::string& block) {
  std::vector<PageLine> all;
  std::istringstream lines(block);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(' ')) {
      all.back().json += line;
    } else if (!line.empty()) {
      std::istringstream words(line);
      PageLine& added = all.emplace_back();
      std::getline(words >> added.sender >> added.root, added.json);
    }
  }
  return all;
}

/// Goes between JSON and buffers by the schema files, with none of the project's code.
class Schemas {
 public:
  Schemas() {
    parser_.opts.indent_step = -1;
    const std::string folder = source_path("protocol/schema").string();
    std::array<const char*, 2> paths{folder.c_str(), nullptr};
    EXPECT_TRUE(parser_.Parse(R"(include "payloads.fbs"; include "messages.fbs";)", paths.data()))
        << parser_.error_;
  }

  net::Bytes build(const PageLine& line) {
    set_root(line.root);
    EXPECT_TRUE(parser_.ParseJson(line.json.c_str())) << parser_.error_ << line.json;
    return net::copy_of({parser_.builder_.GetBufferPointer(), parser_.builder_.GetSize()});
  }

  std::string show(const std::string& root, const net::Bytes& buffer) {
    set_root(root);
    std::string json;
    flatbuffers::GenerateText(parser_, buffer.data(), &json);
    return root + " " + json + "\n";
  }

 private:
  void set_root(const std::string& root) {
    EXPECT_TRUE(parser_.SetRootType(("sametick.wire." + root).c_str())) << root;
  }

  flatbuffers::Parser parser_;
};

TEST(ProtocolPage, ItsWorkedGameIsWhatTheServerSendsToAClientMadeFromTheSchemas) {
  const std::string page = file_bytes(source_path("docs/protocol.md"));
  const std::vector<PageLine> lines = read_page_lines(fenced(page, "game"));
  Rig rig(Match({.source = {"hall", "hall", {{"game.lua", fenced(page, "lua")}}}}, {}));
  Schemas schemas;
  Wiretap& client = *rig.tap(schemas.build(lines.at(0)), 1).tap;
  client.announces_epoch = false;

  std::string written;
  std::size_t count = 0;
  for (const PageLine& line : std::span(lines).subspan(1)) {
    if (line.sender == "client") {
      client.payloads.push_back(schemas.build(line));
      continue;
    }
    written += schemas.show(line.root, schemas.build(line));
    ++count;
    ASSERT_TRUE(rig.run_until([&] { return client.heard.size() >= count; }));
  }
  std::string sent;
  for (const Wiretap::Heard& heard : client.heard) {
    sent += heard.sequence ? schemas.show("Snapshot", heard.bytes)
                           : schemas.show("ServerMessage", unpacked(heard.bytes));
  }
  EXPECT_NE(written.find("Snapshot"), std::string::npos);
  EXPECT_EQ(written, sent);
  EXPECT_EQ(rig.room->statistics().script_faults, 0U);
}

}  // namespace
}  // namespace sametick::testing
