// The capture layer: the ICD loader puts it between a program and its drivers. Each part replaces a few of OpenCL's
// functions, and has its own lock, which it never holds while it waits for a device.
#pragma once

#include <CL/cl_layer.h>

#include <map>
#include <mutex>

#include "core/base/journal/spool.h"

namespace kiln::layer {

// What the program would have called.
const cl_icd_dispatch& driver();
const journal::Spool& spool();

// Writes it to the journal, unless this process has said the same before.
void remark(const journal::Remark& remark);

// A value of fixed size from one of the clGet…Info functions; zero if the driver gives none.
template <class Value, class Ask, class... Subject>
Value infoOf(Ask ask, Subject... subject) {
  Value value{};
  ask(subject..., sizeof(Value), static_cast<void*>(&value), nullptr);
  return value;
}

template <class Ask, class... Subject>
std::string textOf(Ask ask, Subject... subject) {
  std::size_t size = 0;
  if (ask(subject..., 0, nullptr, &size) != CL_SUCCESS) return "";
  std::string text(size, '\0');
  ask(subject..., size, text.data(), nullptr);
  return text.substr(0, text.find('\0'));
}

// What the layer knows of each of OpenCL's objects of one kind.
template <class Handle, class Facts>
class Known {
public:
  void set(Handle handle, Facts facts) {
    const std::scoped_lock lock(mutex_);
    if (handle != nullptr) facts_.insert_or_assign(handle, std::move(facts));
  }

  void forget(Handle handle) {
    const std::scoped_lock lock(mutex_);
    facts_.erase(handle);
  }

  std::optional<Facts> find(Handle handle) const {
    const std::scoped_lock lock(mutex_);
    const auto found = facts_.find(handle);
    return found == facts_.end() ? std::nullopt : std::optional(found->second);
  }

private:
  mutable std::mutex mutex_;
  std::map<Handle, Facts> facts_;
};

// A program may call OpenCL from its own destructors, so the layer's state is never destroyed.
template <class State>
State& lasting() {
  static auto* const kState = new State();
  return *kState;
}

}  // namespace kiln::layer
