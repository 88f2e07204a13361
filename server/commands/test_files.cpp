#include "server/commands/test_files.hpp"

#include "base/files/read_file.hpp"
#include "base/files/text_file.hpp"
#include "base/text/message.hpp"
#include "server/commands/console_host.hpp"
#include "server/commands/recording_test.hpp"

namespace sametick {

TestFiles::TestFiles(const GameFolder& folder, const OpenedGame& game, const Functions& functions) {
  for (const std::string& name : folder.test_files()) {
    if (lower_case_extension(name) != ".lua" || name.ends_with(RecordingTest::expectations_ending))
      continue;
    File& file = files.emplace_back(File{name});
    try {
      TestScript script{name.substr(0, name.size() - 4) + ".lua", folder.test_text(name)};
      file.scenarios = std::make_shared<const ScenarioFile>(game, console_host(functions),
                                                            script.path, script.text);
      if (file.scenarios->has_invariants()) invariants.push_back(std::move(script));
    } catch (const Error& error) {
      file.failure = error.what();
    }
  }
}

void TestFiles::require_all_loaded() const {
  for (const File& file : files) {
    if (!file.scenarios) fail(file.failure);
  }
}

}  // namespace sametick
