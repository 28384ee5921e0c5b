#include "core/plan/binding/number_posing.h"

#include <algorithm>
#include <cmath>

#include "core/base/model/text.h"
#include "core/plan/binding/sizes.h"
#include "core/plan/binding/values.h"

namespace kiln::binding {
namespace {

class NumberPoser {
public:
  NumberPoser(Binder& binder, PassState& pass, Posed& posed)
      : binder_(binder), pass_(pass), posed_(posed), puzzle_(posed.puzzle) {}

  void run() {
    for (TermId term = 0; term < std::ssize(puzzle_.model.terms); ++term) {
      if (puzzle_.model.terms[term].op == IndexOp::Argument) addParameter(term);
    }
  }

private:
  // Whether a size or a range is said in terms of it.
  bool isNamedInASize(const std::string& name) const {
    const auto names = [&](const std::string& text) { return text.find(name) != std::string::npos; };
    const auto namesIn = [&](const std::optional<SettingText>& said) { return said && names(said->text); };
    const auto hasSuchSize = [&](const Slot& slot) {
      return namesIn(slot.memory->settings.size) || namesIn(slot.memory->settings.count);
    };
    return pass_.findMemory(hasSuchSize) != nullptr || std::ranges::any_of(pass_.said.global, names);
  }

  Posed::Lane laneAt(int argument, std::size_t byte) {
    for (Slot& slot : pass_.slots) {
      const bool isOfArgument = slot.kind == ArgumentKind::Value && static_cast<int>(slot.index) == argument;
      if (isOfArgument && byte >= slot.offset && byte < slot.offset + slot.element.lanes * sizeOf(slot.element.scalar))
        return {&slot, (byte - slot.offset) / sizeOf(slot.element.scalar)};
    }
    return {};
  }

  // The stronger the reason for a value, the more it costs to leave it.
  static double costOfChanging(const Slot& slot) {
    if (slot.role != Role::Control) return 0.5;
    if (slot.origin == Origin::Derived) return 0.2;
    if (slot.number->isPosition) return 2;
    return slot.number->mayBeSize ? 0.05 : 0.4;
  }

  // Only an input of the user's can show that a width is not the picture's. In a pipeline, the user has wired that.
  bool isSettledByName(const Slot& slot) const {
    const bool isPitchOfSaidSize =
        slot.role == Role::Pitch && binder_.preset.size && slot.reading != nullptr && !slot.reading->owner.empty();
    if (slot.role != Role::Width && slot.role != Role::Height) return isPitchOfSaidSize;
    const auto isTheUsers = [](const Slot& memory) {
      const Settings& said = memory.memory->settings;
      return !memory.table && (memory.memory->hasOwnFile() || said.values || (said.count && memory.reads));
    };
    return binder_.preset.size || binder_.passes.size() > 1 || pass_.findMemory(isTheUsers) == nullptr;
  }

  double channelsOfFirstFile() const {
    const Slot* input = pass_.findMemory([](const Slot& slot) { return !slot.table && slot.memory->input; });
    if (input == nullptr || input->memory->settings.layout) return 0;
    // A tensor's channels may lie along any of its axes.
    const ArrayShape& file = input->memory->input->shape;
    if (file.extent.depth > 1) return 0;
    // Sound comes as samples by channels, or the reverse.
    constexpr std::size_t kMostTracks = 8;
    const std::vector<std::size_t>& axes = input->memory->input->axes;
    const bool holdsTracks = puzzle_.dimensions == 1 && axes.size() == 2 && std::ranges::min(axes) <= kMostTracks &&
                             std::ranges::max(axes) > 4 * kMostTracks && pass_.withRole(Role::Width) == nullptr;
    return static_cast<double>(holdsTracks ? std::ranges::min(axes) : file.element.lanes);
  }

  // An image's side, or a number in a buffer. One that is not at hand is solved for like any other.
  double numberInMemory(const IndexTerm& term, solving::Parameter& parameter) {
    const Slot* memory = pass_.findArgument(term.index);
    if (memory != nullptr && memory->kind == ArgumentKind::Image) {
      const Extent& extent = extentOf(binder_, *memory->memory);
      return static_cast<double>(
          std::array{extent.width, extent.height, extent.depth}.at(static_cast<std::size_t>(term.value)));
    }
    if (memory != nullptr && memory->memory != nullptr) {
      const auto byte = static_cast<std::size_t>(term.value);
      if (const std::optional<double> number = numberInFile(*memory, byte)) return *number;
      const std::size_t place = byte / sizeOf(memory->element.scalar);
      const std::vector<std::string>& said = memory->memory->resource.contents.values;
      const bool isSaid = !memory->element.isStruct() && place < said.size();
      if (const auto number = isSaid ? parseNumber(said[place]) : std::nullopt) return *number;
    }
    parameter.isOpen = true;
    return 1;
  }

  void addParameter(TermId id) {
    const IndexTerm& term = puzzle_.model.terms[id];
    const Posed::Lane lane = posed_.parameters.emplace_back(laneAt(term.index, static_cast<std::size_t>(term.value)));
    solving::Parameter& parameter = puzzle_.parameters.emplace_back(solving::Parameter{id});
    if (lane.slot == nullptr) {
      const double number = numberInMemory(term, parameter);
      puzzle_.first.numbers.push_back(std::isfinite(number) ? number : 0);
      return;
    }
    const Slot& slot = *lane.slot;
    const Number& number = numbersOf(binder_, pass_, *lane.slot).at(lane.lane);
    puzzle_.first.numbers.push_back(std::isfinite(number.value) ? number.value : 0);
    const Settings& said = slot.settings;
    const bool isSaid = said.value || said.role || said.min || said.max || said.control || !said.choices.empty();
    const bool isKnownSide = slot.role != Role::Control && pass_.rangeFollowsAnImage();
    parameter.isOpen = !isSaid && number.live.empty() && !isFloat(slot.element.scalar) && !slot.isOffset &&
                       !isKnownSide && !isSettledByName(slot) && !posed_.isSizedByTheUser &&
                       !isNamedInASize(slot.name) && !pass_.derived.values.contains(slot.name);
    parameter.cost = costOfChanging(slot);
    parameter.isPosition = slot.number->isPosition;
    parameter.isWidth = slot.role == Role::Width;
    parameter.isDefault = slot.origin == Origin::Defaulted || slot.isTheHosts;
    parameter.hasRole = slot.role != Role::Control;
    parameter.isWindow = !parameter.hasRole && slot.number->tableMeasure && slot.number->tableMeasure->general;
    if (slot.role == Role::Channels && parameter.isOpen) parameter.expected = channelsOfFirstFile();
    parameter.mayBeAStep = parameter.isOpen && slot.number->namesAStep;
    const bool isSide = slot.role != Role::Channels && slot.role != Role::Count;
    parameter.isOfTheResult = parameter.isOpen && isSide && slot.number->namesAnOutput && slot.number->mayBeSize;
    parameter.mayCountPlanes = slot.role == Role::Channels && parameter.isOpen && parameter.expected == 0;
    parameter.mayBeASide = parameter.isOpen && slot.number->mayBeSize && parameter.expected == 0 && !parameter.isWindow;
  }

  Binder& binder_;
  PassState& pass_;
  Posed& posed_;
  solving::Puzzle& puzzle_;
};

}  // namespace

void addNumbers(Binder& binder, PassState& pass, Posed& posed) { NumberPoser(binder, pass, posed).run(); }

}  // namespace kiln::binding
