#include "core/tools/stepping/recorded_run.h"

#include <algorithm>

namespace kiln {
namespace {

constexpr std::size_t kLogWordBytes = sizeof(std::uint32_t);

bool carriesBytes(SiteKind kind) { return kind >= SiteKind::Buffer && kind != SiteKind::ConditionMet; }

// Turns a log's events into calls and steps.
class RunReader {
public:
  explicit RunReader(RecordedRun& run) : run_(run) {}

  void read() {
    const auto& head = *run_.log.as<ValueLogHead>();
    const std::size_t room = (run_.log.size() - sizeof head) / kLogWordBytes;
    std::span words(reinterpret_cast<const std::uint32_t*>(&head + 1), std::min<std::size_t>(head.usedWords, room));
    run_.isCut = head.isCut != 0;
    while (!words.empty()) {
      const std::optional<RecordedEvent> event = takeEvent(words);
      if (!event)
        throw Error("The kernel wrote over the record of its steps. Check finds where it writes out of bounds.");
      add(*event);
    }
    if (!run_.isCut) endRun();
  }

private:
  std::optional<RecordedEvent> takeEvent(std::span<const std::uint32_t>& words) const {
    constexpr std::size_t kHeadWords = 4;
    RecordedEvent event{.site = words[0]};
    if (event.site >= run_.program->sites.size()) return std::nullopt;
    const SiteKind kind = run_.siteOf(event).kind;
    if (call_ < 0 && kind != SiteKind::Start) return std::nullopt;
    std::size_t length = 1;
    if (carriesBytes(kind)) {
      if (words.size() < kHeadWords) return std::nullopt;
      length = kHeadWords + (words[1] + kLogWordBytes - 1) / kLogWordBytes;
      if (words.size() < length) return std::nullopt;
      event.address = words[2] | std::uint64_t{words[3]} << 32;
      event.bytes = std::as_bytes(words.subspan(kHeadWords)).first(words[1]);
    }
    words = words.subspan(length);
    return event;
  }

  void add(RecordedEvent event) {
    const TraceSite& site = run_.siteOf(event);
    if (site.kind == SiteKind::Start) {
      endRun();
      enter({.function = site.function, .event = run_.events.size(), .run = ++runs_});
    }
    // Nothing marks a return: with no recursion, an event of a caller's says that it has happened.
    while (site.function >= 0 && site.kind != SiteKind::LocalContents && run_.calls[call_].function != site.function &&
           run_.calls[call_].caller >= 0) {
      call_ = run_.calls[call_].caller;
    }
    event.call = call_;
    if (site.kind == SiteKind::Statement || site.kind == SiteKind::Round) addStep(event.site, site);
    if (site.kind == SiteKind::ConditionMet) isConditionMet_ = true;
    if (site.kind == SiteKind::Call)
      enter({site.subject, call_, run_.events.size(), run_.calls[call_].depth + 1, runs_});
    run_.events.push_back(event);
  }

  void enter(const RecordedCall& call) {
    call_ = static_cast<int>(run_.calls.size());
    run_.calls.push_back(call);
  }

  // Statements that follow one another on a line are one step.
  void addStep(std::uint32_t index, const TraceSite& site) {
    const RecordedStep* last = run_.steps.empty() ? nullptr : &run_.steps.back();
    const bool continuesLine = last != nullptr && last->call == call_ && last->where == site.where &&
                               (index > lastSite_ || site.kind == SiteKind::Round);
    lastSite_ = index;
    if (continuesLine && !isConditionMet_) return;
    run_.steps.push_back({site.where, run_.events.size(), index, call_, std::exchange(isConditionMet_, false)});
  }

  void endRun() {
    if (call_ < 0) return;
    while (run_.calls[call_].caller >= 0) call_ = run_.calls[call_].caller;
    const int kernel = run_.calls[call_].function;
    const auto isOwn = [&](const TraceSite& site) { return site.function == kernel; };
    const std::vector<TraceSite>& sites = run_.program->sites;
    const auto lastSite =
        static_cast<std::uint32_t>(sites.rend() - std::find_if(sites.rbegin(), sites.rend(), isOwn) - 1);
    run_.steps.push_back({run_.program->functions.at(kernel).end, run_.events.size(), lastSite, call_});
  }

  RecordedRun& run_;
  int call_ = -1;
  int runs_ = 0;
  std::uint32_t lastSite_ = 0;
  bool isConditionMet_ = false;
};

// `met` has a byte for each work-item of a range with those three sides and offsets.
std::optional<Array> pixelsOfHits(const Plan& plan, const std::string& pass, std::span<const std::uint8_t> met,
                                  const Range& sides, const Range& offset) {
  const Resource* shown = plan.find(plan.show);
  if (shown == nullptr || !shown->shape.picture) return std::nullopt;
  const Extent size{shown->shape.extent.width, shown->shape.extent.height};
  Array pixels = Array::zeros({Element::tight(Scalar::UChar), size});
  const Launch& launch = launchNamed(plan, pass);
  for (std::size_t i = 0; i < size.count(); ++i) {
    const std::array<std::size_t, 3> id = idUnderPixel(launch, i % size.width, i / size.width, size);
    const std::size_t x = id[0] - offset[0];
    const std::size_t y = id[1] - offset[1];
    if (x < sides[0] && y < sides[1]) pixels.bytes.writableAs<std::uint8_t>()[i] = met[y * sides[0] + x];
  }
  return pixels;
}

}  // namespace

Instrument<RecordedRun> recordingOf(const WorkItem& item, const std::vector<Breakpoint>& breakpoints) {
  return [=](Plan plan, Engine& engine, const Deadline& deadline) {
    constexpr std::uint32_t kRoomWords = 2 << 20;
    const std::string name = "(steps)";
    const auto index = static_cast<int>(&launchNamed(plan, item.pass) - plan.launches.data());
    Launch& launch = plan.launches[index];
    const auto [x, y, z] = checkedIdOf(item, launch);
    const TracedCopy copy =
        addTracedCopy(plan, launch.program, {launch.kernel}, TraceAim::Values, breakpoints, engine, deadline);
    const ArrayShape log{Element::tight(Scalar::UChar), {sizeof(ValueLogHead) + kRoomWords * kLogWordBytes}, false};
    launch.shadow = Shadow{.program = copy.program,
                           .record = addRecord(plan, name, log, false, engine.device()),
                           .orders = bytesOfOrders(ValueOrders{x, y, z, kRoomWords}),
                           .standsAlone = endsTheFrame(plan, index)};
    const auto read = [name, copy, recorded = WorkItem{launch.name, item.id}](const RanCopy& ran) {
      const Blob shared = ran.worker.read(name, ran.deadline).array.bytes;
      RecordedRun run{recorded, copy.tables, Blob::copyOf(shared.data(), shared.size())};
      RunReader(run).read();
      return run;
    };
    return Instrumented<RecordedRun>{std::move(plan), read};
  };
}

Instrument<ConditionHits> findingHits(const std::string& pass, const std::vector<Breakpoint>& breakpoints) {
  return [=](Plan plan, Engine& engine, const Deadline& deadline) {
    const std::string name = "(hits)";
    const auto index = static_cast<int>(&launchNamed(plan, pass) - plan.launches.data());
    Launch& launch = plan.launches[index];
    const TracedCopy copy =
        addTracedCopy(plan, launch.program, {launch.kernel}, TraceAim::Hits, breakpoints, engine, deadline);
    Range sides = launch.global;
    Range offset = launch.offset;
    sides.resize(3, 1);
    offset.resize(3, 0);
    const ArrayShape record{Element::tight(Scalar::UChar), {sides[0] * sides[1] * sides[2]}, false};
    const HitOrders orders{static_cast<std::uint32_t>(sides[0]), static_cast<std::uint32_t>(sides[1])};
    launch.shadow = Shadow{.program = copy.program,
                           .record = addRecord(plan, name, record, false, engine.device()),
                           .orders = bytesOfOrders(orders),
                           .standsAlone = endsTheFrame(plan, index)};
    const auto read = [=, passName = launch.name](const RanCopy& ran) {
      const Blob bytes = ran.worker.read(name, ran.deadline).array.bytes;
      const std::span met(bytes.as<std::uint8_t>(), bytes.size());
      ConditionHits hits{pixelsOfHits(plan, passName, met, sides, offset)};
      hits.count = std::ranges::count(met, 1);
      const auto first = static_cast<std::size_t>(std::ranges::find(met, 1) - met.begin());
      if (hits.count > 0) {
        hits.first = WorkItem{passName,
                              {offset[0] + first % sides[0], offset[1] + first / sides[0] % sides[1],
                               offset[2] + first / sides[0] / sides[1]}};
      }
      return hits;
    };
    return Instrumented<ConditionHits>{std::move(plan), read};
  };
}

bool breaksAt(const RecordedStep& step, const std::vector<Breakpoint>& breakpoints) {
  return std::ranges::any_of(breakpoints, [&](const Breakpoint& breakpoint) {
    const bool isHere = breakpoint.where.line == step.where.line && breakpoint.where.file == step.where.file;
    return isHere && (breakpoint.condition.empty() || step.meetsCondition);
  });
}

std::size_t stepAfter(const RecordedRun& run, std::size_t step, StepMove move, bool backwards,
                      const std::vector<Breakpoint>& breakpoints) {
  const auto depthAt = [&](std::size_t index) { return run.calls[run.steps[index].call].depth; };
  const RecordedStep& from = run.steps.at(step);
  const int depth = depthAt(step);
  const std::size_t end = backwards ? 0 : run.steps.size() - 1;
  while (step != end) {
    step += backwards ? -1 : 1;
    const bool hasLeft = depthAt(step) < depth;
    const bool isBeside = run.steps[step].call == from.call || depthAt(step) == 0;
    if (move == StepMove::Into || breaksAt(run.steps[step], breakpoints)) break;
    if (move == StepMove::Over && (hasLeft || isBeside)) break;
    if (move == StepMove::Out && hasLeft) break;
  }
  return step;
}

}  // namespace kiln
