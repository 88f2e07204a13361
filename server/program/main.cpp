#include <sametick/server/main.hpp>

int main(int argument_count, char** arguments) {
  return sametick::server_main(argument_count, arguments);
}
