#include "core/plan/wiring/wiring.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "core/base/model/error.h"
#include "core/plan/wiring/unused_name.h"

namespace kiln {
namespace {

constexpr std::array kResourceKeys{".file",   ".values",     ".fill", ".size",   ".count",     ".format",
                                   ".layout", ".transposed", ".keep", ".expect", ".reference", ".tolerance"};

bool uses(const PassBinding& pass, const std::string& resource, Role role) {
  return std::ranges::any_of(pass.arguments, [&](const ArgumentBinding& argument) {
    return argument.resource == resource && argument.role == role;
  });
}

// Whether the two share a resource that either writes, so that their order matters.
bool interfere(const PassBinding& a, const PassBinding& b) {
  return std::ranges::any_of(a.arguments, [&](const ArgumentBinding& argument) {
    if (argument.resource.empty()) return false;
    const bool feedsIt = argument.role == Role::Output && uses(b, argument.resource, Role::Input);
    return feedsIt || uses(b, argument.resource, Role::Output);
  });
}

// A group that this leaves empty goes too.
void eraseByLabel(std::vector<Pass>& passes, const std::string& label) {
  for (Pass& pass : passes) eraseByLabel(pass.passes, label);
  std::erase_if(
      passes, [&](const Pass& pass) { return pass.label() == label || (pass.kernel.empty() && pass.passes.empty()); });
}

bool isIdentifier(const std::string& name) {
  const auto isWordCharacter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  const bool startsWell = !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0;
  return startsWell && std::ranges::all_of(name, isWordCharacter);
}

}  // namespace

Wiring::Wiring(Preset preset, const Binding& binding) : preset_(std::move(preset)), passes_(binding.passes) {
  if (preset_.passes.empty() && passes_.empty()) throw Error("There is no kernel to make a pipeline of yet.");
  if (preset_.passes.empty()) makePipeline(preset_, passes_[0].kernel);
  // Those that a file's author wrote may be misspelt rather than gone, so they stay to be mended.
  for (const Stray& stray : binding.strays) {
    if (stray.diagnostic.where.file.empty()) unset(preset_, stray.target);
  }
  makeLabelsUnique();

  Renamings renamed;
  const std::vector<Pass*> said = leaves();
  for (std::size_t i = 0; i < std::min(said.size(), passes_.size()); ++i) {
    passes_[i].name = said[i]->label();
    for (ArgumentBinding& argument : passes_[i].arguments) {
      if (!argument.resource.empty()) spellOut(*said[i], argument, renamed);
    }
  }
  dropSharedResourceKeys();
  if (!binding.inputs.empty()) input_ = renamed[binding.inputs[0]];
  if (binding.plan) shown_ = renamed[binding.plan->show];
}

void Wiring::makeLabelsUnique() {
  std::set<std::string> taken = labelsOf(preset_);
  std::set<std::string> seen;
  forEachPass(preset_.passes, [&](Pass& pass) {
    if (pass.label().empty() || seen.contains(pass.label()))
      pass.name = unusedName(pass.label().empty() ? "group" : pass.label(), taken);
    taken.insert(pass.label());
    seen.insert(pass.label());
  });
}

// What was said of an argument's contents moves to its resource, and so stays behind when the argument is rewired.
void Wiring::spellOut(Pass& pass, ArgumentBinding& argument, Renamings& renamed) {
  std::string& resource = renamed[argument.resource];
  if (resource.empty()) {
    // Binding calls a pass's private resource "pass:argument", which a preset cannot.
    const bool isPrivate = Address::parse(argument.resource).pass.has_value();
    resource = isPrivate ? unusedName(argument.name, resources()) : argument.resource;
  }
  argument.resource = resource;
  for (const char* key : kResourceKeys) {
    const std::string path = argument.name + key;
    for (const Assignments* layer : {&preset_.args, &pass.args}) {
      if (layer->contains(path)) assign(preset_.resources, resource + key, layer->at(path));
    }
    pass.args.erase(path);
  }
  const Settings& said = argument.settings;
  // A buffer that is filtered in place would no longer get its picture by itself once it has a name.
  if (said.file && argument.role == Role::Output) preset_.resources.try_emplace(resource + ".file", *said.file);
  if (said.from) preset_.resources[resource + ".keep"] = {"true"};
  pass.args.erase(argument.name + ".from");
  // A wire that is there already keeps its place in the file.
  if (pass.args[argument.name].text != resource) pass.args[argument.name] = {resource};
}

// Once every pass has been spelt out, these have all moved to their resources.
void Wiring::dropSharedResourceKeys() {
  for (const PassBinding& pass : passes_) {
    for (const ArgumentBinding& argument : pass.arguments) {
      if (argument.resource.empty()) continue;
      for (const char* key : kResourceKeys) preset_.args.erase(argument.name + key);
    }
  }
}

std::set<std::string> Wiring::resources() const {
  std::set<std::string> names;
  for (const PassBinding& pass : passes_) {
    for (const ArgumentBinding& argument : pass.arguments) {
      if (!argument.resource.empty()) names.insert(argument.resource);
    }
  }
  return names;
}

std::vector<Pass*> Wiring::leaves() {
  std::vector<Pass*> found;
  forEachPass(preset_.passes, [&](Pass& pass) {
    if (pass.passes.empty()) found.push_back(&pass);
  });
  return found;
}

Pass& Wiring::leaf(int index) {
  const std::vector<Pass*> all = leaves();
  if (index < 0 || index >= std::ssize(all)) throw Error("That pass is no longer there.");
  return *all[index];
}

ArgumentBinding& Wiring::argumentAt(const Port& port) {
  if (port.pass < 0 || port.pass >= std::ssize(passes_)) throw Error("That pass is no longer there.");
  std::vector<ArgumentBinding>& arguments = passes_[port.pass].arguments;
  const auto found = std::ranges::find(arguments, port.name, &ArgumentBinding::name);
  if (found == arguments.end()) throw Error("The argument '" + port.name + "' is no longer there.");
  return *found;
}

const ArgumentBinding* Wiring::writerOf(const std::string& resource) const {
  const ArgumentBinding* last = nullptr;
  for (const PassBinding& pass : passes_) {
    for (const ArgumentBinding& argument : pass.arguments) {
      if (argument.resource == resource && argument.role == Role::Output) last = &argument;
    }
  }
  return last;
}

const ArgumentBinding* Wiring::firstInput() const {
  if (input_.empty() || writerOf(input_) != nullptr) return nullptr;
  for (const PassBinding& pass : passes_) {
    const auto found = std::ranges::find(pass.arguments, input_, &ArgumentBinding::resource);
    if (found != pass.arguments.end()) return found->table ? nullptr : &*found;
  }
  return nullptr;
}

void Wiring::nameResource(const Port& port, const std::string& resource) {
  if (!isIdentifier(resource)) throw Error("A resource's name is made of letters, digits and _, like a variable's.");
  const std::string old = std::exchange(argumentAt(port).resource, resource);
  leaf(port.pass).args[port.name] = {resource};
  if (resources().contains(old)) return;
  if (preset_.show == old) preset_.show = resource;
  for (const char* key : kResourceKeys) preset_.resources.erase(old + key);
}

void Wiring::disconnect(const Port& port) { nameResource(port, unusedName(port.name, resources())); }

// Moves the reader, and whatever must stay behind it, to just after the writer. Only among passes outside groups.
bool Wiring::moveAfter(int reader, int writer) {
  const bool hasGroups = preset_.passes.size() != passes_.size();
  if (hasGroups) return false;
  std::vector<int> staying;
  std::vector<int> moving{reader};
  for (int i = reader + 1; i <= writer; ++i) {
    const bool mustFollow = std::ranges::any_of(moving, [&](int m) { return interfere(passes_[m], passes_[i]); });
    if (mustFollow && i == writer) return false;
    std::vector<int>& side = mustFollow ? moving : staying;
    side.push_back(i);
  }
  const std::vector<Pass> before = preset_.passes;
  auto place = preset_.passes.begin() + reader;
  for (const int i : staying) *place++ = before[i];
  for (const int i : moving) *place++ = before[i];
  return true;
}

void Wiring::connect(const Port& from, const Port& to) {
  const std::string resource = from.pass < 0 ? from.name : argumentAt(from).resource;
  const bool reads = argumentAt(to).role == Role::Input;
  const auto writesIt = [&](const PassBinding& pass) { return uses(pass, resource, Role::Output); };
  const bool writtenEarlier = std::any_of(passes_.begin(), passes_.begin() + to.pass, writesIt);
  nameResource(to, resource);
  if (!reads || from.pass < to.pass || writtenEarlier) return;
  // The new wire itself is no reason why the two cannot change places.
  argumentAt(to).resource.clear();
  const bool reordered = from.pass != to.pass && moveAfter(to.pass, from.pass);
  if (!reordered) preset_.resources[resource + ".keep"] = {"true"};
}

void Wiring::renameResource(const std::string& from, const std::string& to) {
  const std::vector<Pass*> said = leaves();
  for (std::size_t i = 0; i < std::min(said.size(), passes_.size()); ++i) {
    for (ArgumentBinding& argument : passes_[i].arguments) {
      if (argument.resource != from) continue;
      argument.resource = to;
      said[i]->args[argument.name] = {to};
    }
  }
  for (std::string* name : {&input_, &shown_, &preset_.show}) {
    if (*name == from) *name = to;
  }
}

// What reads the output of `pass` reads its input instead, if the two are alike and nothing else writes the output.
void Wiring::bridge(const PassBinding& pass) {
  const auto input = std::ranges::find(pass.arguments, Role::Input, &ArgumentBinding::role);
  const auto output = std::ranges::find(pass.arguments, Role::Output, &ArgumentBinding::role);
  if (input == pass.arguments.end() || output == pass.arguments.end()) return;
  // Copies, since renaming changes the arguments.
  const std::string source = input->resource;
  const std::string result = output->resource;
  const auto writesResult = [&](const PassBinding& other) { return uses(other, result, Role::Output); };
  const bool alike = input->kind == output->kind && input->element == output->element;
  if (alike && std::ranges::count_if(passes_, writesResult) == 1) renameResource(result, source);
}

void Wiring::remove(int place) {
  const std::string label = passAt(preset_, place).label();
  const auto bound = std::ranges::find(passes_, label, &PassBinding::name);
  if (bound != passes_.end()) bridge(*bound);
  eraseByLabel(preset_.passes, label);
  if (preset_.passes.empty()) throw Error("The last pass cannot be deleted.");

  std::set<std::string> wired;
  forEachPass(preset_.passes, [&](const Pass& pass) {
    for (const auto& [path, said] : pass.args) wired.insert(said.text);
  });
  std::erase_if(preset_.resources,
                [&](const auto& entry) { return !wired.contains(Address::parse(entry.first).name); });
  if (!wired.contains(preset_.show)) preset_.show.clear();
  for (auto& [title, snapshot] : preset_.snapshots)
    std::erase_if(snapshot, [&](const auto& entry) { return Address::parse(entry.first).pass == label; });
}

// Gives the resources of `other` names that are free here, and copies what is said of them.
void Wiring::adoptResources(Wiring& other, const std::string& feed) {
  const bool isFed = !feed.empty() && other.firstInput() != nullptr;
  const std::set<std::string> ours = resources();
  std::set<std::string> theirs = other.resources();
  std::set<std::string> taken = ours;
  taken.insert(theirs.begin(), theirs.end());
  if (isFed) theirs.erase(other.input_);
  for (const std::string& old : theirs) {
    const std::string name = ours.contains(old) ? unusedName(old, taken) : old;
    taken.insert(name);
    other.renameResource(old, name);
    for (const char* key : kResourceKeys) {
      const auto said = other.preset_.resources.find(old + key);
      if (said != other.preset_.resources.end()) preset_.resources[name + key] = {said->second.text};
    }
  }
  if (isFed) other.renameResource(std::string(other.input_), feed);
}

// A control that their passes share stays one control, unless it would reach one of ours too.
void Wiring::adoptSharedArgs(const Assignments& args, Pass& group) {
  std::set<std::string> ours;
  for (const PassBinding& pass : passes_) {
    for (const ArgumentBinding& argument : pass.arguments) ours.insert(Address::parse(argument.name).name);
  }
  for (const auto& [path, said] : args) {
    Assignments& home = ours.contains(Address::parse(path).name) ? group.args : preset_.args;
    home[path] = said;
  }
}

void Wiring::append(Wiring other, const std::string& feed) {
  adoptResources(other, feed);
  const std::set<std::string> ours = labelsOf(preset_);
  const std::string& title = other.preset_.title;
  Pass group{.name = unusedName(title.empty() ? "group" : title, ours), .passes = other.preset_.passes};
  adoptSharedArgs(other.preset_.args, group);
  if (other.preset_.source.path != preset_.source.path) group.source = other.preset_.source;

  std::set<std::string> taken = labelsOf(other.preset_);
  taken.insert(ours.begin(), ours.end());
  forEachPass(group.passes, [&](Pass& pass) {
    if (!ours.contains(pass.label())) return;
    pass.name = unusedName(pass.label(), taken);
    taken.insert(pass.name);
  });

  int place = 0;
  forEachPass(preset_.passes, [&](const Pass&) { ++place; });
  preset_.passes.push_back(group);
  if (group.passes.size() == 1) ungroup(preset_, place);
  passes_.insert(passes_.end(), other.passes_.begin(), other.passes_.end());
  shown_ = other.shown_;
  preset_.show = shown_;
}

}  // namespace kiln
