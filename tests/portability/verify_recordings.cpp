// `replay verify`, without the libraries of the server that are built against one standard library.

#include <cstdio>
#include <span>

#include "sim/replay/verify.hpp"

int main(int count, char** arguments) try {
  using namespace sametick;
  if (count < 2) throw Error("there is no recording to verify");
  bool all_ok = true;
  for (const char* file : std::span(arguments + 1, arguments + count)) {
    const replay::Verdict verdict = replay::verify(replay::open_recording(file));
    std::printf("%s: %s", file,
                verdict.ok() ? "runs as recorded\n" : to_string(*verdict.divergence).c_str());
    all_ok = all_ok && verdict.ok();
  }
  return all_ok ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "verify-recordings: %s\n", error.what());
  return 2;
}
