// Keeps the live loop on the user's present work: each change to the document or the device becomes a request.
#pragma once

#include <QObject>
#include <future>

#include "core/run/live/request.h"

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class Autosave;
class Devices;
class Document;
class Messages;
struct Work;

class LiveWork : public QObject {
  Q_OBJECT
public:
  LiveWork(const Document& document, LiveSession& session, const Devices& devices, Autosave& autosave,
           Messages& messages);

  // The work as it stands, less values for arguments that have gone. Its device is empty if there is none.
  Request request() const;
  // The document, less those same values.
  Work workToSave() const;
  bool hasDevice() const;
  int revision() const { return revision_; }

  // Builds and runs now, also after a stop, a fault, or edits made with automatic running off.
  void run();
  // Nothing runs until the next edit, or `run`.
  void halt();
  // For when a header or an input has changed on disk.
  void readFilesAgain();
  // Runs again, with outputs as long as a trial has shown that they must be.
  void makeRoom(const Reached& reached);

  bool automatic() const { return automatic_; }
  void setAutomatic(bool automatic);
  bool sketches() const { return sketches_; }
  void setSketches(bool sketches);
  double previewScale() const { return previewScale_; }
  void setPreviewScale(double scale);

Q_SIGNALS:
  // The code, a setting or a file that is read has changed, so results from before are old. A change of view is none.
  void changed();

private:
  Request requestAsWritten() const;
  void resume();
  void submit();
  void followOpening();
  void followText();
  void followPreset(const Preset& before);
  void followDevice();
  void reportFault(const Error& error);

  const Document& document_;
  LiveSession& session_;
  const Devices& devices_;
  Autosave& autosave_;
  Messages& messages_;
  bool automatic_;
  bool sketches_;
  bool editsWaitForRun_ = false;
  int revision_ = 0;
  double previewScale_ = 1;
  std::shared_future<void> stored_;
  Reached reached_;
};

}  // namespace kiln::gui
