#include "app/gui/motion/sound_menu.h"

#include "app/gui/widgets/file_dialogs.h"
#include "app/gui/widgets/parts.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/live_work.h"
#include "app/gui/workbench/messages.h"
#include "app/gui/workbench/preset_edits.h"
#include "core/data/media/consent.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {
namespace {

bool usesSource(const Prepared& prepared, std::string_view source) {
  const auto readsIt = [&](const ArgumentBinding& argument) {
    return argument.settings.file && argument.settings.file->text == source;
  };
  return prepared.request.preset.sound == source ||
         std::ranges::any_of(prepared.binding.passes,
                             [&](const PassBinding& pass) { return std::ranges::any_of(pass.arguments, readsIt); });
}

}  // namespace

SoundMenu::SoundMenu(LiveSession& session, LiveWork& live, PresetEdits& edits, Messages& messages, QWidget* window)
    : QMenu("So&und", window), live_(live), edits_(edits), messages_(messages) {
  QAction* file = command(this, "Sound from a &File…", "", {}, [this, window] {
    const std::string path = askToOpen(window, "Choose a Sound", "sounds",
                                       "Sound and video (*.wav *.mp3 *.flac *.ogg *.opus *.m4a *.aac *.aif *.aiff "
                                       "*.mp4 *.webm *.mkv *.mov);;All files (*)");
    if (!path.empty()) choose(path);
  });
  QAction* beat = command(this, "Kiln's &Beat", "", {}, [this] { choose(kSampleSound); });
  QAction* microphone = command(this, "The &Microphone", "", {}, [this] {
    giveConsent(kMicrophone);
    choose(kMicrophone);
    live_.readFilesAgain();
  });
  QAction* none = command(this, "&No Sound", "", {}, [this] { choose(""); });
  auto* speaker = new Speaker(session.player(), messages, this);
  QAction* mute = command(this, "M&ute the Speakers", "", {}, [speaker] { speaker->setMuted(!speaker->isMuted()); });
  addActions({file, beat, microphone, none});
  addSeparator();
  addAction(mute);
  for (QAction* action : {file, beat, microphone, none, mute}) action->setCheckable(true);
  connect(this, &QMenu::aboutToShow, this, [=, this] {
    const std::string& sound = edits_.preset().sound;
    file->setChecked(!sound.empty() && !sound.starts_with(kBuiltInPrefix));
    beat->setChecked(sound == kSampleSound);
    microphone->setChecked(sound == kMicrophone);
    none->setChecked(sound.empty());
    mute->setChecked(speaker->isMuted());
  });
  connect(&session, &LiveSession::read, this, &SoundMenu::askForConsent);
}

void SoundMenu::choose(std::string_view sound) {
  edits_.edit("Choose the sound", [&](Preset& preset) { preset.sound = sound; });
}

void SoundMenu::askForConsent(const Prepared& prepared) {
  for (const std::string_view source : {kMicrophone, kCamera}) {
    const QString topic = qt(source);
    if (!usesSource(prepared, source) || !needsConsent(source)) {
      messages_.withdraw(topic);
      continue;
    }
    const auto agree = [this, source] {
      giveConsent(source);
      live_.run();
    };
    const QString device = topic.mid(kBuiltInPrefix.size());
    messages_.notify({topic,
                      Severity::Warning,
                      "This work wants to use the " + device + ". Nothing leaves your machine.",
                      {{"Allow it until Kiln closes", agree}}});
  }
}

}  // namespace kiln::gui
