#include "core/run/session/embed.h"

#include "core/code/lua/script_reading.h"
#include "core/code/source/text_scan.h"

namespace kiln {

void embedSources(Preset& preset, const std::string& path, const OpenTexts& open) {
  const BuildSettings settings = buildSettingsOf(preset);
  const auto embed = [&](Source& source, const std::string& name) {
    if (source.empty()) return;
    std::string text = assemble(source, settings, open).program.text;
    // The text opens with a line for each define, and those stay settings of the preset.
    for (std::size_t i = 0; i < settings.defines.size(); ++i) text.erase(0, text.find('\n') + 1);
    source = {name, text, 1, source.language};
  };
  embed(preset.source, path);
  if (!preset.script.empty())
    preset.script = {path + "#script.lua", withPlainLines(bytesOfScript(preset.script, open))};
  forEachPass(preset.passes, [&](Pass& pass) { embed(pass.source, path + "#" + pass.label()); });
}

}  // namespace kiln
