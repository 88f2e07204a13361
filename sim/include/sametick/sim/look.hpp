#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <sametick/sim/fixed.hpp>
#include <sametick/sim/ids.hpp>

namespace sametick {

/// 0xRRGGBB.
using Color = std::uint32_t;

/// How an entity is drawn. Looks are saved, and are no part of the checksum.
struct Look {
  static constexpr std::size_t max_glyph_characters = 2;
  static constexpr std::size_t max_label_characters = 32;

  /// One or two characters: a tile is two columns wide in a terminal.
  std::string glyph = "?";
  /// Stands in for the glyph where only ASCII can be shown. May be empty.
  std::string ascii;
  Color color = 0xffffff;
  std::string label;
  /// Higher layers are drawn over lower ones.
  std::int8_t layer = 0;
  /// One of the kind's animations, whose frames replace the glyph. May be empty.
  Name animation;

  friend bool operator==(const Look&, const Look&) = default;
};

/// Throws Error for a text that is too long or holds a control character.
void validate(const Look& look);

struct Animation {
  static constexpr std::size_t max_frames = 64;

  Name name;
  /// Each frame has one glyph for each facing, evenly spaced clockwise from east: 1, 2, 4 or 8.
  std::vector<std::vector<std::string>> frames;
  int ticks_per_frame = 4;
  /// Whether it starts over after the last frame, or stays there.
  bool loops = true;

  /// The glyph to show, some ticks after the animation began. There must be a frame.
  const std::string& glyph(std::int64_t ticks, Fixed facing) const;
  friend bool operator==(const Animation&, const Animation&) = default;
};

void validate(const Animation& animation);

struct TileType {
  Name name;
  bool solid = false;
  bool opaque = false;
  /// Only its glyphs and colour count.
  Look look{.glyph = " "};
  std::optional<Color> background;

  friend bool operator==(const TileType&, const TileType&) = default;
};

}  // namespace sametick
