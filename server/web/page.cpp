#include "server/web/page.hpp"

#include <fmt/format.h>
#include <xxhash.h>
#include <zlib.h>

#include <algorithm>
#include <array>

#include "base/files/read_file.hpp"
#include "base/text/ascii.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"

namespace sametick::web {
namespace {

namespace fs = std::filesystem;

/// It is empty for a file that is not served.
std::string_view content_type(const fs::path& file) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> types{{
      {".css", "text/css; charset=utf-8"},
      {".html", "text/html; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".json", "application/json"},
      {".svg", "image/svg+xml"},
      {".wasm", "application/wasm"},
  }};
  if (file.filename().string().starts_with('.')) return {};
  const std::string extension = lower_case_extension(file);
  for (const auto& [known, type] : types) {
    if (known == extension) return type;
  }
  return {};
}

/// Gives nothing unless the result is shorter.
std::string gzip_if_shorter(std::string& plain) {
  constexpr int with_gzip_header = 16;
  constexpr int usual_memory_level = 8;
  std::string packed(plain.size(), '\0');
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(plain.data()),
                  .avail_in = static_cast<uInt>(plain.size()),
                  .next_out = reinterpret_cast<Bytef*>(packed.data()),
                  .avail_out = static_cast<uInt>(packed.size())};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + with_gzip_header,
                   usual_memory_level, Z_DEFAULT_STRATEGY) != Z_OK)
    return {};
  const bool fits = deflate(&stream, Z_FINISH) == Z_STREAM_END;
  deflateEnd(&stream);
  return fits ? packed.substr(0, stream.total_out) : std::string();
}

/// A coding that is named counts before `*`, and a weight of zero refuses it (RFC 9110, 12.5.3).
bool accepts_gzip(const http::ReceivedHeaders& headers) {
  bool accepts_any = false;
  for (const std::string_view item : headers.list("accept-encoding")) {
    const std::string coding = ascii_lower_case(trimmed(item.substr(0, item.find(';'))));
    const std::size_t equals = item.find('=');
    const bool is_wanted = equals == std::string_view::npos ||
                           item.find_first_of("123456789", equals) != std::string_view::npos;
    if (coding == "gzip") return is_wanted;
    if (coding == "*") accepts_any = is_wanted;
  }
  return accepts_any;
}

/// A proxy that compresses may have marked the tag as weak, which makes no difference here.
bool is_cached(const http::ReceivedHeaders& headers, std::string_view tag) {
  return std::ranges::any_of(headers.list("if-none-match"), [&](std::string_view held) {
    return held == "*" || held.substr(held.starts_with("W/") ? 2 : 0) == tag;
  });
}

}  // namespace

Page::Page(const fs::path& folder) {
  std::error_code error;
  if (!fs::is_regular_file(folder / "index.html", error)) return;
  const fs::directory_iterator entries(folder, error);
  if (error) fail(printable(folder.string()), ": ", error.message());
  std::size_t total_bytes = 0;
  for (const fs::directory_entry& entry : entries) {
    File file{content_type(entry.path())};
    if (file.type.empty() || !entry.is_regular_file(error)) continue;
    file.plain = read_file(entry.path(), max_total_bytes);
    total_bytes += file.plain.size();
    if (total_bytes > max_total_bytes)
      fail(printable(folder.string()), " holds more than ", max_total_bytes / mebibyte, " MiB");
    file.hash = fmt::format("{:016x}", XXH3_64bits(file.plain.data(), file.plain.size()));
    file.gzipped = gzip_if_shorter(file.plain);
    files_.emplace("/" + entry.path().filename().string(), std::move(file));
  }
}

std::optional<http::Reply> Page::answer(const http::Request& request) const {
  const auto found = files_.find(request.path == "/" ? "/index.html" : request.path);
  if (found == files_.end()) return std::nullopt;
  const File& file = found->second;
  const bool is_gzipped = !file.gzipped.empty() && accepts_gzip(request.headers);
  const std::string tag = fmt::format(R"("{}{}")", file.hash, is_gzipped ? "-gzip" : "");
  // A browser asks again at each visit, so that it never mixes the files of two releases.
  http::Reply reply{
      .type = std::string(file.type),
      .headers = {{"ETag", tag}, {"Cache-Control", "no-cache"}, {"Vary", "Accept-Encoding"}}};
  if (is_cached(request.headers, tag)) {
    reply.status = 304;
    return reply;
  }
  reply.shared_body = is_gzipped ? file.gzipped : file.plain;
  if (is_gzipped) reply.headers.emplace_back("Content-Encoding", "gzip");
  return reply;
}

}  // namespace sametick::web
