#include "app/gui/pipeline/rewirer.h"

#include <QUuid>

#include "app/gui/widgets/words.h"
#include "app/gui/workbench/live_work.h"
#include "app/gui/workbench/messages.h"
#include "app/gui/workbench/preset_edits.h"
#include "core/base/files/files.h"
#include "core/code/preset/preset_file.h"
#include "core/run/live/live_session.h"
#include "core/run/session/embed.h"
#include "core/run/session/planning.h"

namespace kiln::gui {
namespace {

// Embedded code is known by a name of its own. The end of it is what its tab says.
std::string newKey(const std::string& title) {
  return absolutePath("pass") + QUuid::createUuid().toString(QUuid::Id128).toStdString() + "#" + title;
}

}  // namespace

// The work as it was when the change was asked for. Clang's reading is enough to bind it, so nothing is built.
class Rewirer::Trial {
public:
  Trial(Request request, Analyzer& analyzer, Inputs& inputs, const std::stop_token& stop)
      : request_(std::move(request)), analyzer_(analyzer), inputs_(inputs), deadline_{stop, Seconds(60)} {}

  const Preset& preset() const { return request_.preset; }
  Wiring wiringOf(const Preset& preset) { return {preset, bind(preset)}; }
  Wiring wiring() { return wiringOf(preset()); }

  // The first error that `changed` has and the work did not, other than something for the user to supply.
  std::optional<std::string> objection(const Preset& changed) {
    const Binding before = bind(preset());
    const Binding after = bind(changed);
    std::set<std::string> known;
    for (const Diagnostic& diagnostic : before.diagnostics) known.insert(diagnostic.message);
    for (const Diagnostic& diagnostic : after.diagnostics) {
      const bool asks = diagnostic.code == DiagnosticCode::NeedsFile || diagnostic.code == DiagnosticCode::NeedsSetting;
      const bool isNew = !known.contains(diagnostic.message);
      if (diagnostic.severity == Severity::Error && isNew && !asks) return diagnostic.message;
    }
    return std::nullopt;
  }

  // The work with `added` after it: fed with what is shown, through a converting pass if need be, or else left apart.
  Preset with(const Preset& added) {
    const Wiring theirs = wiringOf(added);
    Wiring fed = wiring();
    const bool showsAnOutput = fed.writerOf(fed.shown()) != nullptr;
    Wiring converted = fed;
    fed.append(theirs, std::string(fed.shown()));
    if (!objection(fed.preset())) return fed.preset();
    if (const ArgumentBinding* input = theirs.firstInput(); showsAnOutput && input != nullptr) {
      converted.append(converterFor(input->kind), std::string(converted.shown()));
      converted.append(theirs, std::string(converted.shown()));
      if (!objection(converted.preset())) return converted.preset();
    }
    Wiring apart = wiring();
    apart.append(theirs, {});
    return apart.preset();
  }

  // The work with that wire, through a converting pass if the two ends hold different pixels.
  Preset withWire(const Port& from, const Port& to) {
    Wiring direct = wiring();
    direct.connect(from, to);
    if (!objection(direct.preset())) return direct.preset();
    const Binding binding = bind(preset());
    const auto argumentAt = [&](const Port& port) {
      return *std::ranges::find(binding.passes.at(port.pass).arguments, port.name, &ArgumentBinding::name);
    };
    const std::string source = from.pass < 0 ? from.name : argumentAt(from).resource;
    const Resource* carried = binding.plan ? binding.plan->find(source) : nullptr;
    if (carried == nullptr || !carried->shape.picture || argumentAt(to).role != Role::Input) return direct.preset();

    Wiring converted = wiring();
    converted.append(converterFor(argumentAt(to).kind), source);
    const std::string copy = converted.shown();
    converted.connect({static_cast<int>(binding.passes.size()), "dst"}, to);
    Preset result = converted.preset();
    result.show = preset().show;
    // Where the converting pass cannot be put before its reader, the picture would come a frame late.
    const bool isLate = result.resources.contains(copy + ".keep") && from.pass < to.pass;
    return isLate || objection(result) ? direct.preset() : result;
  }

private:
  Wiring converterFor(ArgumentKind reader) {
    const std::string kernel = reader == ArgumentKind::Image ? "through_a_buffer" : "through_an_image";
    return wiringOf({.source = {newKey(kernel), readFile(":/kiln/convert.cl")}, .kernel = kernel});
  }

  Binding bind(const Preset& preset) {
    const Code code = readCode(preset, request_.open, request_.device, analyzer_, deadline_);
    return makePlan(preset, code, inputs_, request_.device, {}, deadline_);
  }

  Request request_;
  Analyzer& analyzer_;
  Inputs& inputs_;
  Deadline deadline_;
};

void Rewirer::propose(const QString& label, const std::function<Preset(Trial&)>& change) {
  const auto refuse = [this](const Error& error) {
    messages_.notify({"wiring", Severity::Warning, "That cannot be done. " + qt(error.what())});
  };
  tasks_.post(
      [this, change, request = live_.request(), inputs = session_.inputs()](const std::stop_token& stop) {
        Trial trial(request, analyzer_, *inputs, stop);
        Preset changed = change(trial);
        if (const auto reason = trial.objection(changed)) throw Error(*reason);
        return changed;
      },
      [this, label, refuse, before = edits_.preset()](Preset changed) {
        // Looking at another resource meanwhile does no harm.
        Preset now = edits_.preset();
        now.show = before.show;
        if (now != before) return refuse(Error("The preset changed meanwhile; try again."));
        messages_.withdraw("wiring");
        edits_.edit(label, [&](Preset& preset) { preset = std::move(changed); });
      },
      refuse);
}

void Rewirer::connect(const Port& from, const Port& to) {
  propose("Connect " + qt(to.name), [=](Trial& trial) { return trial.withWire(from, to); });
}

void Rewirer::disconnect(const Port& port) {
  rewire("Disconnect " + qt(port.name), [=](Wiring& wiring) { wiring.disconnect(port); });
}

void Rewirer::nameResource(const Port& port, const std::string& resource) {
  rewire("Connect " + qt(port.name), [=](Wiring& wiring) { wiring.nameResource(port, resource); });
}

void Rewirer::rewire(const QString& label, const std::function<void(Wiring&)>& change) {
  propose(label, [change](Trial& trial) {
    Wiring wiring = trial.wiring();
    change(wiring);
    return wiring.preset();
  });
}

// No trial: a pass has to be able to go, whatever then needs mending.
void Rewirer::remove(int place) {
  edits_.edit("Delete a pass", [&](Preset& preset) {
    Wiring wiring(preset, session_.prepared()->binding);
    wiring.remove(place);
    preset = wiring.preset();
  });
}

void Rewirer::addKernel(const Source& source, const std::string& kernel) {
  propose("Add " + qt(kernel), [=](Trial& trial) {
    const Preset& ours = trial.preset();
    return trial.with({.source = source,
                       .options = ours.options,
                       .includes = ours.includes,
                       .defines = ours.defines,
                       .kernel = kernel});
  });
}

void Rewirer::addFile(const std::string& path) {
  propose("Add " + fileNameOf(path), [path](Trial& trial) {
    Preset added = loadPreset(path);
    if (!added.script.empty())
      throw Error("That preset has a script, so its passes cannot join another pipeline. Open it instead.");
    const bool embedded =
        std::ranges::any_of(sourcesOf(added), [](const Source& source) { return source.code.has_value(); });
    // Defines and include folders are the whole preset's, so code that has its own takes them along in its text.
    const bool hasBuildSettings = !added.defines.empty() || !added.includes.empty();
    if (isShipped(path) || embedded || hasBuildSettings) {
      embedSources(added, newKey(QFileInfo(qt(path)).completeBaseName().toStdString()));
      forEachSource(added, [&](Source& source) {
        for (const auto& [name, value] : added.defines)
          source.code->insert(0, QString("#ifndef %1\n#define %1 %2\n#endif\n").arg(qt(name), qt(value)).toStdString());
      });
    }
    return trial.with(added);
  });
}

void Rewirer::edit(const QString& label, const std::function<void(Preset&)>& change) {
  edits_.edit(label, [&](Preset& preset) {
    const std::vector<PassBinding>& bound = session_.prepared()->binding.passes;
    if (!bound.empty()) makePipeline(preset, bound[0].kernel);
    change(preset);
  });
}

}  // namespace kiln::gui
