#include <cstdio>

#include <sametick/sim/error.hpp>

#include "server/host/exit_status.hpp"
#include "server/program/command_line.hpp"
#include "sim/text/utf8.hpp"

int main(int argument_count, char** arguments) try {
  return sametick::run_command_line(argument_count, arguments);
} catch (const std::exception& error) {
  std::fprintf(stderr, "sametick-server: %s\n", sametick::printable(error.what()).c_str());
  const bool bad_input = dynamic_cast<const sametick::Error*>(&error) != nullptr;
  return bad_input ? sametick::exit_status::bad_input : sametick::exit_status::failure;
}
