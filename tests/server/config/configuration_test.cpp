#include <gmock/gmock.h>

#include "server/config/keys.hpp"
#include "tests/support/child.hpp"

namespace sametick::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class Configuration : public ::testing::Test {
 protected:
  Exited print(std::string_view file, std::vector<std::string> flags = {},
               std::vector<std::string> variables = {}) {
    flags.insert(flags.begin(), {"config", "--config", folder.write("s.toml", file)});
    return Child("sametick-server", flags, {std::move(variables)}).wait();
  }

  ScratchFolder folder;
};

TEST_F(Configuration, AFlagBeatsAVariableWhichBeatsTheFile) {
  const std::string out =
      print("bots = 1\ngrace_seconds = 1\nmax_players = 1\nrecord = true",
            {"--bots", "3", "--no-record"}, {"SAMETICK_BOTS=2", "SAMETICK_GRACE_SECONDS=2"})
          .out;
  EXPECT_THAT(out, ContainsRegex("bots = 3 +# --bots"));
  EXPECT_THAT(out, ContainsRegex("grace_seconds = 2 +# SAMETICK_GRACE_SECONDS"));
  EXPECT_THAT(out, ContainsRegex("max_players = 1 +# .*s.toml:3"));
  EXPECT_THAT(out, HasSubstr("record = false"));
}

TEST_F(Configuration, TheKeysForBrowsersComeFromAFileAndAreChecked) {
  const Exited printed =
      print("web = ':8080'\nweb_dir = 'page'\ntrusted_proxies = ['::1', '10.0.0.0/8']");
  EXPECT_THAT(printed.out, HasSubstr("web = \":8080\""));
  EXPECT_THAT(printed.out, HasSubstr((folder.path() / "page").string()));
  EXPECT_THAT(printed.out, HasSubstr("trusted_proxies = \"::1,10.0.0.0/8\""));
  EXPECT_THAT(print("web = 'http://a'").err, HasSubstr("s.toml:1: web: \"http://a\" is not an"));
  const Exited refused = print("", {"--trusted-proxies", "::1", "--trusted-proxies", "caddy"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("--trusted-proxies: \"caddy\" is not a numeric address"));
}

TEST_F(Configuration, SecretsAreHiddenAndMayComeFromFiles) {
  folder.write("secret", "\xef\xbb\xbfhush-hush-hush-hush\r\n");
  const Exited printed =
      print("admin_token_file = 'secret'\n[[room]]\nname = 'a'\npassword = 'hush'", {},
            {"SAMETICK_PASSWORD=hush"});
  EXPECT_EQ(printed.status, 0) << printed.err;
  EXPECT_THAT(printed.out, HasSubstr("# password is hidden"));
  EXPECT_THAT(printed.out, Not(HasSubstr("hush")));
}

TEST_F(Configuration, TheStoresPasswordIsInNoOutputEvenIfItsUrlIsWrong) {
  EXPECT_THAT(print("").out, HasSubstr("store = \"sqlite\""));
  for (const auto& [url, status] : std::map<std::string, int>{{"postgresql://u:hush@h/d", 0},
                                                              {"postgresql://u:hush%zz@h/d", 2},
                                                              {"postgresql://u:a@hush@h/d", 2},
                                                              {"postgresql://u:hush/a@h/d", 2},
                                                              {"mysql://u:hush@h/d", 2}}) {
    const Exited printed = print("", {"--store", url});
    EXPECT_EQ(printed.status, status) << url;
    EXPECT_THAT(printed.out + printed.err, Not(HasSubstr("hush")));
  }
}

TEST_F(Configuration, AFileFromAnEditorOnWindowsReadsTheSame) {
  const std::string plain = "bots = 2\n[[room]]\nname = \"b\"\nset = { frag_limit = 3 }\n";
  const std::string clean = print(plain).out;
  EXPECT_THAT(clean, HasSubstr("set.frag_limit = \"3\""));
  std::string marked = "\xef\xbb\xbf";
  std::string wide = "\xff\xfe";
  for (const char letter : plain) {
    marked += letter == '\n' ? std::string(" \r\n") : std::string{letter};
    wide += {letter, '\0'};
  }
  EXPECT_EQ(print(marked).out, clean);
  EXPECT_EQ(print(wide).out, clean);
}

TEST_F(Configuration, WhatItPrintsReadsBack) {
  const Exited again = print(print("[[room]]\nname = '\"é'\nseed = 4\ngame = 'snake'").out);
  EXPECT_EQ(again.status, 0) << again.err;
  EXPECT_THAT(again.out, HasSubstr(R"(name = "\"é")"));
}

TEST_F(Configuration, AMistakeNamesTheFileTheLineAndTheNearestChoice) {
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {"\nmax_player = 3",
            "s.toml:2: there is no key \"max_player\" (did you mean \"max_players\"?)"},
           {"log_format = 'jsn'",
            "s.toml:1: log_format must be text or json, not \"jsn\" (did you mean \"json\"?)"},
           {"[[room]]\nname = 'a'\ngame = 'aren'",
            "s.toml:3: game: there is no game or folder \"aren\" (did you mean \"arena\"?)"},
           {"bots = -1", "s.toml:1: bots must be a whole number from 0 to 4096"},
           {"[[room]]\nname = 'a'\nthreads = 2",
            "s.toml:3: \"threads\" belongs to the whole server"},
           {"[[room]]\nname = '../a'", "s.toml:2: name: a room's name cannot hold a slash"},
           {"[[room]]\nname = 'a'\n[[room]]\nname = 'a'",
            "s.toml:4: name: there is already a room"},
           {"game = arena", "text goes in straight quotes"},
           {"admin_token = 'short'", "at least 16 characters"}}) {
    const Exited printed = print(text);
    EXPECT_EQ(printed.status, 2) << text;
    EXPECT_THAT(printed.err, HasSubstr(message));
  }
}

TEST_F(Configuration, TheManualHasEveryKeyAndItsExampleLoads) {
  const std::string page = file_bytes(source_path("docs/configuration.md"));
  for (const config::Key& key : config::all_keys())
    EXPECT_NE(page.find('`' + std::string(key.name) + '`'), std::string::npos) << key.name;
  const Exited printed = print(fenced(page, "toml"));
  EXPECT_EQ(printed.status, 0) << printed.err;
}

}  // namespace
}  // namespace sametick::testing
