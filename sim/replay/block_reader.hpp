#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <sametick/sim/error.hpp>

#include "sim/replay/block.hpp"
#include "sim/replay/source.hpp"

namespace sametick::replay {

struct Block {
  std::uint64_t offset = 0;
  Frame frame;

  std::uint64_t end() const { return offset + frame_bytes + frame.size; }
};

/// Damage that was found in a file. The message names the file and the bytes.
class Damaged : public Error {
 public:
  using Error::Error;
};

[[noreturn]] void throw_damaged(const Source& source, const Block& block, std::string_view cause);

/// Nothing if the file ends before the block does. Throws Damaged.
std::optional<Block> block_at(const Source& source, std::uint64_t offset);

/// As it is stored. Throws Damaged unless it has the hash that its frame states.
Bytes stored_content(const Source& source, const Block& block);
/// `prefix` is the content of the keyframe before. Throws Damaged.
Bytes unpacked_content(const Source& source, const Block& block,
                       std::span<const std::uint8_t> prefix = {});

/// Gives `read(content)`, and turns its Error into Damaged.
template <typename Read>
auto read_content(const Source& source, const Block& block, const Bytes& content, Read read) {
  try {
    return read(content);
  } catch (const Error& error) {
    throw_damaged(source, block, error.what());
  }
}

}  // namespace sametick::replay
