#pragma once

#include <sametick/sim/world.hpp>

namespace sametick {

/// The whole of `sametick-server`, with C++ behaviour that a game's scripts can name wherever they
/// could give a function. Returns the exit status, and throws nothing.
///
/// Rooms run on several threads, so a function may be called for several worlds at once. It must
/// keep all its state in the world, or recordings will not verify.
int server_main(int argument_count, const char* const* arguments, const Functions& functions = {});

}  // namespace sametick
