#include "server/players/database.hpp"

namespace sametick::players {

std::vector<Database::Row> Database::run(const std::string& sql, const Parameters& parameters) {
  std::vector<Row> rows;
  read(sql, parameters, [&](std::span<const std::string_view> row) {
    rows.emplace_back(row.begin(), row.end());
    return true;
  });
  return rows;
}

std::unique_ptr<Database> open_database(const StoreAddress& address) {
  return address.url.empty() ? open_sqlite(address.file) : open_postgres(address.url);
}

}  // namespace sametick::players
