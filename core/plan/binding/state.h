// A pass, an argument and a resource while they are being bound: what was guessed, what was said, and what is settled.
#pragma once

#include <deque>
#include <map>

#include "core/plan/binding/binding.h"
#include "core/plan/binding/derived.h"
#include "core/plan/binding/lazy.h"
#include "core/plan/inference/guesses.h"

namespace kiln::binding {

// One lane of an argument: known now, or an expression over the live names.
struct Number {
  double value = 0;
  std::string text;  // as written, since a double cannot hold every whole number
  std::string live;
  Constants constants;
};

struct ResourceState;

// An argument, or one field of a struct argument.
struct Slot : ArgumentBinding {
  Address address;
  const Argument* argument = nullptr;
  std::size_t index = 0;   // of the argument
  std::size_t offset = 0;  // within it
  const ArgumentGuess* guess = nullptr;
  Settings comment;  // what its comment alone says, which a resource's own keys outrank
  Settings spoken;   // what the preset alone says

  // Of an image or a buffer.
  bool reads = false;
  bool writes = false;
  ResourceState* memory = nullptr;
  bool isNullPointer = false;

  // Of a number.
  const NumberGuess* number = nullptr;
  const RoleGuess* reading = nullptr;  // of its name, which says whose size it is
  bool isOffset = false;
  bool isTheHosts = false;  // it starts as what CUDA host code passes
  Lazy<std::vector<Number>> numbers;

  const Usage& usage() const { return argument->usage; }
  bool namesOwner() const { return reading != nullptr && !reading->owner.empty(); }
  // Whether this number is the one argument among the factors of `stride`.
  bool isFactorOf(const std::optional<Stride>& stride) const;
};

struct PassState {
  Pass said;
  const Unit* unit = nullptr;
  const Kernel* kernel = nullptr;  // null for a bypassed pass whose kernel has gone
  const Guesses* guesses = nullptr;
  bool enabled = true;
  std::vector<std::string> groups;  // the names of those around it
  Derived derived;
  std::deque<Slot> slots;
  std::map<std::string, Slot*> slotsByName;
  std::vector<Slot*> memorySlots;  // the images and buffers
  Lazy<Range> items;               // the range before it is rounded up
  Lazy<Range> local;
  bool localAskedFor = false;   // an expression uses local_x
  bool rangeIsUnknown = false;  // names and types gave none, so `items` only stands in

  const std::string& name() const { return said.label(); }
  // Each of these gives the first that there is, or null.
  Slot* find(const std::string& name) const;
  Slot* findArgument(int index) const { return find(kernel->arguments.at(index).name); }
  const Slot* withRole(Role role) const;
  const Slot* slotOf(const ResourceState& state) const;
  template <class Test>
  Slot* findMemory(const Test& test) const {
    for (Slot* slot : memorySlots) {
      if (test(*slot)) return slot;
    }
    return nullptr;
  }

  // The resource that the range follows: the first output picture, if there is one. Null if the pass has no memory.
  ResourceState* lead() const;
  // Whether it writes an image, or has only images to read.
  bool rangeFollowsAnImage() const;
  // Whether every picture or matrix that the pass touches by id has its rows along dimension 0.
  bool indexesRowsFirst() const;
  // The buffer whose row index `number` multiplies, an output before an input.
  const Slot* rowsMultipliedBy(const Slot& number) const;
};

struct Use {
  PassState* pass;
  Slot* slot;
};

enum class Form { Undecided, Picture, List };

struct ResourceState {
  Resource resource;
  int index = 0;       // in the plan
  bool named = false;  // by the preset, rather than after its argument
  std::vector<Use> uses;
  Settings settings;
  Form form = Form::Undecided;
  bool table = false;
  bool fedBack = false;
  ResourceState* countOf = nullptr;  // an unsized list takes this one's count
  bool scalesToFit = false;          // a photograph that takes the picture's size, not its own
  bool takesBytes = false;           // its file holds the device's own
  bool countIsGuessed = false;
  Feed feed = Feed::None;
  // A picture that is used both as a buffer and as an image has a second resource, for the kind that came later.
  ResourceState* twin = nullptr;
  ResourceState* twinOf = nullptr;
  std::optional<int> plane;  // the one channel of a colour file that it holds
  std::optional<DerivedMemory> derived;
  std::optional<InputInfo> input;
  Lazy<Extent> extent;

  const std::string& name() const { return resource.name; }
  bool isImage() const { return resource.storage != Storage::Buffer; }
  bool isPicture() const { return form == Form::Picture; }
  // Whether it starts as a file of the user's, rather than as one of Kiln's pictures, which have any size.
  bool hasOwnFile() const { return input && !settings.file->text.starts_with(kBuiltInPrefix); }
  Slot& firstSlot() const { return *uses.front().slot; }
  // The pass whose arguments and local size its expressions see.
  PassState& home() const;
};

}  // namespace kiln::binding
