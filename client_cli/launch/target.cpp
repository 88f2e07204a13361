#include "client_cli/launch/target.hpp"

#include <fmt/format.h>

#include <utility>

#include <sametick/client/key_files.hpp>

#include "base/files/durable_file.hpp"
#include "base/files/output_file.hpp"
#include "base/files/text_file.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"

namespace sametick::cli {
namespace {

namespace fs = std::filesystem;

std::string read_password(const fs::path& file) {
  std::string password = read_secret_line(file);
  if (password.empty())
    fail(printable(file.string()), ": its first line should be the password, and is empty");
  return password;
}

/// The first of `NAME-1.tick`, `NAME-2.tick` and so on that does not exist.
fs::path free_name_beside(const fs::path& file) {
  for (int number = 1;; ++number) {
    fs::path name = file;
    name.replace_filename(
        fmt::format("{}-{}{}", file.stem().string(), number, file.extension().string()));
    if (std::error_code error; !exists(symlink_status(name, error))) return name;
  }
}

/// Whoever is reading an older file of that name keeps it.
void copy_over(const fs::path& from, const fs::path& to) {
  const fs::path draft = fmt::format("{}.{}.tmp", to.string(), getpid());
  std::error_code error;
  if (fs::copy_file(from, draft, fs::copy_options::overwrite_existing, error))
    fs::rename(draft, to, error);
  if (!error) return;
  std::error_code ignored;
  fs::remove(draft, ignored);
  throw std::system_error(
      error, fmt::format("cannot copy the recording {} to {}", from.string(), to.string()));
}

}  // namespace

Target::Target(const TargetOptions& options)
    : client_options(options.client), known_servers(options.known_servers) {
  if (!options.password_file.empty())
    client_options.password = read_password(options.password_file);
  if (!options.key_file.empty()) client_options.key = client::load_or_create_key(options.key_file);
  if (options.address.empty()) start_server(options);
  destination = client::Destination::parse(server_ ? server_->address() : options.address);
  try {
    destination.resolve();
  } catch (const Error& error) {
    // A name that is not found is a failure to connect, not bad usage.
    throw std::runtime_error(error.what());
  }
}

void Target::start_server(const TargetOptions& options) {
  if (!options.replay.empty()) {
    client_options.password.clear();
    // A file's name must not be taken for a flag.
    const bool dashed = options.replay.string().starts_with('-');
    std::vector<std::string> arguments{"replay", "serve",
                                       (dashed ? "." / options.replay : options.replay).string()};
    arguments.insert(arguments.end(), options.replay_flags.begin(), options.replay_flags.end());
    record_ = options.record;
    if (!record_.empty()) arguments.push_back("--record=" + record_.string());
    if (options.force) arguments.emplace_back("--force");
    server_.emplace(std::move(arguments));
  } else {
    record_ = options.record;
    if (!record_.empty()) {
      if (record_.has_parent_path()) make_folders(record_.parent_path());
      check_output(record_, recording_output, replaces_if(options.force));
    }
    data_.emplace(options.keeps_match || !record_.empty());
    // With these limits a match stays in one file.
    std::vector<std::string> arguments{"serve",
                                       "--http",
                                       "off",
                                       "--data",
                                       data_->path().string(),
                                       "--recording-mb",
                                       "1000000",
                                       "--recordings-total-mb",
                                       "1000000000"};
    arguments.insert(arguments.end(), options.match_flags.begin(), options.match_flags.end());
    if (options.keeps_match && data_->is_kept()) {
      // A player's id comes from both keys, so they must last as long as the store.
      const fs::path saves = data_->saves_folder();
      make_folders(saves, Readers::owner);
      client::load_or_create_key(saves / "server.key");
      if (options.key_file.empty())
        client_options.key = client::load_or_create_key(saves / "player.key");
      arguments.insert(arguments.end(), {"--store", "sqlite:" + (saves / "players.sqlite").string(),
                                         "--key-file", (saves / "server.key").string()});
    }
    if (client_options.spectate) arguments.emplace_back("--spectators");
    server_.emplace(std::move(arguments), client_options.password);
    data_->make_room();
  }
  client_options.server_key = server_->key();
  known_servers.clear();
}

std::vector<fs::path> Target::finish() {
  if (server_) server_->stop();
  if (!data_) return record_.empty() ? std::vector<fs::path>() : std::vector{record_};
  if (record_.empty() && !data_->is_kept()) return {};
  std::vector<fs::path> files = data_->recordings();
  if (record_.empty()) return files;
  // An edit to a watched game starts a new match, and the last one gets the name that was given.
  for (fs::path& file : files) {
    const fs::path copy = &file == &files.back() ? record_ : free_name_beside(record_);
    copy_over(std::exchange(file, copy), copy);
  }
  return files;
}

std::string explain(const client::Status& status) {
  using enum client::Cause;
  switch (status.cause) {
    case wrong_password: return status.message + " (see --password and --password-file)";
    case name_taken:
    case bad_name: return status.message + " (choose another with --name)";
    case replaced: return status.message + " (to play twice at once, give each its own --name)";
    default: return status.message;
  }
}

}  // namespace sametick::cli
