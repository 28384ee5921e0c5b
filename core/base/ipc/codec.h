// Values to packets and back, for the protocols' .cpp files. KILN_MESSAGE lists a struct's members.
//
// Both ends are one build on one machine, so a number travels as its own bytes, and a struct as its members in order.
// The reader trusts nothing, since a wild kernel may have written anywhere in the sender's memory.
#pragma once

#include <array>
#include <chrono>
#include <cstring>
#include <map>
#include <optional>
#include <set>
#include <type_traits>

#include "core/base/ipc/protocol.h"
#include "core/base/model/array.h"
#include "core/base/model/device.h"
#include "core/base/model/program.h"

namespace kiln {

template <class T>
concept PlainNumber = std::is_arithmetic_v<T> || std::is_enum_v<T>;

// A larger blob travels as shared memory.
constexpr std::size_t kLargestInlineBlob = 32 << 10;

class PacketWriter {
public:
  Packet take() { return std::move(packet_); }

  template <class... Values>
  void writeAll(const Values&... values) {
    (write(values), ...);
  }

private:
  void writeBytes(const void* data, std::size_t size);
  void write(const std::string& text);
  void write(const Blob& blob);
  void write(std::monostate /*nothing*/) {}

  template <class T>
  void write(const T& value) {
    if constexpr (PlainNumber<T>) {
      writeBytes(&value, sizeof value);
    } else if constexpr (requires { value.begin(); }) {
      write(value.size());
      for (const auto& item : value) write(item);
    } else {
      writeMembers(*this, value);
    }
  }
  template <class First, class Second>
  void write(const std::pair<First, Second>& pair) {
    writeAll(pair.first, pair.second);
  }
  template <class Period>
  void write(const std::chrono::duration<double, Period>& time) {
    write(time.count());
  }
  template <class T>
  void write(const std::optional<T>& value) {
    write(value.has_value());
    if (value) write(*value);
  }
  template <class... Alternatives>
  void write(const std::variant<Alternatives...>& value) {
    write(value.index());
    std::visit([this](const auto& held) { this->write(held); }, value);
  }

  Packet packet_;
};

// Throws Fault::Crash for a damaged packet.
class PacketReader {
public:
  explicit PacketReader(const Packet& packet) : packet_(packet) {}
  void expectEnd() const;

  template <class... Values>
  void readAll(Values&... values) {
    (read(values), ...);
  }

private:
  [[noreturn]] static void refuse(const char* why);
  const std::byte* takeBytes(std::size_t size);
  // The length of a list, which cannot exceed the bytes that are left.
  std::size_t readCount();
  void read(bool& flag);
  void read(std::string& text);
  void read(Blob& blob);
  void read(std::monostate& /*nothing*/) {}

  template <class T>
  T next() {
    T value{};
    read(value);
    return value;
  }
  template <class T>
  void read(T& value) {
    if constexpr (PlainNumber<T>) {
      std::memcpy(&value, takeBytes(sizeof value), sizeof value);
    } else {
      readMembers(*this, value);
    }
  }
  template <class T>
  void read(std::vector<T>& items) {
    items.clear();
    for (std::size_t left = readCount(); left > 0; --left) read(items.emplace_back());
  }
  template <class T, std::size_t Size>
  void read(std::array<T, Size>& items) {
    if (readCount() != Size) refuse("a list has the wrong length");
    for (T& item : items) read(item);
  }
  template <class T>
  void read(std::set<T>& items) {
    items.clear();
    for (std::size_t left = readCount(); left > 0; --left) items.insert(next<T>());
  }
  template <class Key, class Value>
  void read(std::map<Key, Value>& items) {
    items.clear();
    for (std::size_t left = readCount(); left > 0; --left) read(items[next<Key>()]);
  }
  template <class First, class Second>
  void read(std::pair<First, Second>& pair) {
    readAll(pair.first, pair.second);
  }
  template <class Period>
  void read(std::chrono::duration<double, Period>& time) {
    time = std::chrono::duration<double, Period>(next<double>());
  }
  template <class T>
  void read(std::optional<T>& value) {
    value.reset();
    if (next<bool>()) value = next<T>();
  }
  template <class... Alternatives>
  void read(std::variant<Alternatives...>& value) {
    readAlternative<0>(value, next<std::size_t>());
  }
  template <std::size_t Candidate, class Variant>
  void readAlternative(Variant& value, std::size_t index) {
    if constexpr (Candidate == std::variant_size_v<Variant>) {
      refuse("it is of no known kind");
    } else if (index == Candidate) {
      read(value.template emplace<Candidate>());
    } else {
      readAlternative<Candidate + 1>(value, index);
    }
  }

  const Packet& packet_;
  std::size_t bytesRead_ = 0;
  std::size_t attachmentsRead_ = 0;
};

template <class Message>
Packet encode(const Message& message) {
  PacketWriter writer;
  writer.writeAll(message);
  return writer.take();
}

template <class Message>
Message decode(const Packet& packet) {
  PacketReader reader(packet);
  Message message;
  reader.readAll(message);
  reader.expectEnd();
  return message;
}

// The structured binding stops compiling when a member is added to the struct and not to its list.
#define KILN_MESSAGE(Type, ...)                                                                         \
  inline void writeMembers(PacketWriter& writer, const Type& whole) {                                   \
    const auto& [__VA_ARGS__] = whole;                                                                  \
    writer.writeAll(__VA_ARGS__);                                                                       \
  }                                                                                                     \
  inline void readMembers(PacketReader& reader, Type& whole) { /* NOLINT(bugprone-macro-parentheses) */ \
    auto& [__VA_ARGS__] = whole;                                                                        \
    reader.readAll(__VA_ARGS__);                                                                        \
  }

// The values that more than one protocol carries.
KILN_MESSAGE(Location, file, line, column)
KILN_MESSAGE(Address, pass, name, key)
KILN_MESSAGE(Diagnostic, severity, where, text, code, address)
KILN_MESSAGE(Done, done)
KILN_MESSAGE(Failure, fault, diagnostic)
KILN_MESSAGE(Field, name, scalar, lanes, offset)
KILN_MESSAGE(Element, scalar, lanes, size, fields)
KILN_MESSAGE(Extent, width, height, depth)
KILN_MESSAGE(ArrayShape, element, extent, picture, packing)
KILN_MESSAGE(Array, shape, bytes, axes)
KILN_MESSAGE(LineSpan, firstLine, file, fileLine)
KILN_MESSAGE(Program, text, options, spans)
KILN_MESSAGE(Driver, library, environment)
KILN_MESSAGE(DeviceInfo, driver, index, name, platform, vendor, type, version, languageVersion, driverVersion,
             extensions, computeUnits, clockMhz, addressBits, memoryBytes, maxAllocationBytes, localMemoryBytes,
             constantBytes, maxWorkGroup, maxWorkItems, images, maxImage2d, maxImage3d, timerResolutionNs)

}  // namespace kiln
