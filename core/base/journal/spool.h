// The folder through which the layer, in any number of processes, and Kiln work together. The layer must never stop a
// program, so nothing here throws for a file that cannot be had.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string_view>

#include "core/base/journal/records.h"

namespace kiln::journal {

// Tells the layer where its spool is.
constexpr const char* kSpoolVariable = "KILN_CAPTURE";

// A file that every process maps.
struct Counters {
  std::atomic<std::int64_t> bytesLeft;
  std::atomic<int> changes;  // of the replacements and the wishes
};

enum class Moment { Before, After };

std::int64_t now();
// Changes when the file does; 0 if there is none.
std::int64_t stampOf(const std::string& path);
std::optional<std::string> bytesOf(const std::string& path);
// Others see all of it or none.
bool store(const std::string& path, std::string_view bytes);

std::string encode(const ProgramSource& source);
std::optional<ProgramSource> decodeSource(const std::string& bytes);

class Spool {
public:
  // Kiln makes it, and the layer finds it. Nothing if that fails.
  static std::optional<Spool> make(const std::string& folder, const Orders& orders, std::int64_t mostBytes);
  static std::optional<Spool> open(const std::string& folder);

  const std::string& folder() const { return folder_; }
  const Orders& orders() const { return orders_; }
  Counters& counters() const { return *counters_; }

  void append(const Record& record) const;
  // Those from `offset` on, which moves past them. It stops after a few megabytes.
  std::vector<Record> read(std::size_t& offset) const;

  std::string contentsPath(CommandId launch, std::size_t memory, Moment moment) const;
  // How many launches of the kernel all processes have counted, this one included.
  std::size_t countLaunch(const std::string& kernel) const;

  // For a launch beyond those of the orders. Only one process gets each wish.
  void wishForLaunch(const std::string& kernel) const;
  bool takeWish(const std::string& kernel) const;

  void setReplacement(const std::string& kernel, const Replacement& replacement) const;
  std::optional<Replacement> replacementOf(const std::string& kernel) const;

private:
  Spool(std::string folder, Orders orders, std::shared_ptr<Counters> counters)
      : folder_(std::move(folder)), orders_(std::move(orders)), counters_(std::move(counters)) {}

  std::string pathOf(const std::string& kernel, const char* ending) const;

  std::string folder_;
  Orders orders_;
  std::shared_ptr<Counters> counters_;
};

}  // namespace kiln::journal
