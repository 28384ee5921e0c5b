// The working state of one `bind`, which its stages share. Each stage is a file; plan.cpp runs them in order.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "core/plan/binding/problems.h"
#include "core/plan/binding/state.h"

namespace kiln::binding {

// What `bind` was given.
struct Givens {
  const Preset& preset;
  const std::vector<Unit>& units;
  const InputLookup& inputs;
  const DeviceInfo& device;
  const StopCheck& checkStop;
  const ReadScript* script;
};

struct Binder : Givens {
  const std::map<std::size_t, Derived>& derived;  // by the pass's place
  Problems problems{checkStop};

  std::map<const Kernel*, Guesses> guesses;
  // Deques, because slots and resources point at each other.
  std::deque<PassState> passes;  // the preset's, and then one for each of `standIns`
  std::deque<Kernel> standIns;   // each has one argument, for a resource that only the script uses
  std::deque<ResourceState> resources;
  std::map<std::string, ResourceState*> resourcesByName;
  Lazy<Extent> size;  // of the picture

  // The settings that reached an argument or a resource: the preset's own by path, and the passes' by label and path.
  std::set<std::string> usedSharedPaths;
  std::set<std::pair<std::string, std::string>> usedPassPaths;

  std::map<std::pair<const Unit*, std::string>, Lazy<double>> defines;
  int defineDepth = 0;
  int nameDepth = 0;

  ResourceState* findResource(const std::string& name) const {
    const auto found = resourcesByName.find(name);
    return found == resourcesByName.end() ? nullptr : found->second;
  }
};

}  // namespace kiln::binding
