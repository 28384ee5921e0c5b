#include "app/gui/script/script_commands.h"

#include "app/gui/editor/editor_area.h"
#include "app/gui/widgets/parts.h"
#include "app/gui/workbench/messages.h"
#include "core/base/files/files.h"
#include "core/plan/wiring/script_writing.h"
#include "core/plan/wiring/wiring.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {

ScriptCommands::ScriptCommands(Document& document, const LiveSession& session, Messages& messages, EditorArea& editors)
    : QObject(&editors), document_(document), session_(session), editors_(editors) {
  script_ = command(this, "&Script this Pipeline", "code", {},
                    [this, &messages] { messages.attempt([this] { scriptThePipeline(); }); });
  remove_ = command(this, "Remove the Scr&ipt", "", {},
                    [&document] { document.edit("Remove the script", [](Preset& preset) { preset.script = {}; }); });
  connect(&document, &Document::changed, this, [this] {
    const bool hasScript = !document_.preset().script.empty();
    script_->setEnabled(!hasScript);
    remove_->setVisible(hasScript);
  });
}

// The text of a script that was removed is kept for undo.
std::string ScriptCommands::unusedKey() const {
  std::string owner = document_.path().empty() ? absolutePath("Untitled") : document_.path();
  while (document_.texts().contains(owner + kEmbeddedScript)) owner += '#';
  return owner + kEmbeddedScript;
}

void ScriptCommands::scriptThePipeline() {
  const std::shared_ptr<const Prepared> prepared = session_.prepared();
  if (!prepared || !prepared->good() || prepared->request.preset != document_.preset())
    throw Error("The passes must run before they can be scripted. Wait for the build, or mend its errors.");
  const std::string key = unusedKey();
  document_.edit("Script this pipeline", [&](Preset& preset) {
    makePipeline(preset, prepared->binding.passes.at(0).kernel);
    const std::string text = scriptOfPipeline(preset, *prepared->binding.plan);
    preset.script = {key, text};
  });
  editors_.reveal({key, 1});
}

}  // namespace kiln::gui
