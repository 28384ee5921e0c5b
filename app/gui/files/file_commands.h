// New, open and save, with the questions that keep work from being lost.
#pragma once

#include <QMenu>
#include <functional>
#include <string>

namespace kiln::gui {

class DiskWatch;
class Document;
class Drafts;
class InputChooser;
class LiveWork;
class Messages;
struct Work;

class FileCommands : public QObject {
public:
  FileCommands(Document& document, Drafts& drafts, DiskWatch& diskWatch, LiveWork& live, InputChooser& inputs,
               Messages& messages, QWidget* window);

  // Opens work that a killed Kiln left behind, else `path`, else the last work, else the default preset.
  void start(const std::string& path);
  // Code and presets open; anything else becomes the kernel's input.
  void open(const std::string& path);
  // Offers to save. False if the user cancels, or the save fails.
  bool mayClose();
  void addCommands(QMenu& file);

private:
  void askAboutClashes();
  bool saveWith(const std::function<Work(Work)>& write);
  bool save();
  bool saveAs(bool presetOnly);
  bool reopenLastWork();
  void load(const std::string& path);
  void remember(const std::string& path);
  void listRecent(QMenu& menu);

  Document& document_;
  Drafts& drafts_;
  DiskWatch& diskWatch_;
  LiveWork& live_;
  InputChooser& inputs_;
  Messages& messages_;
  QWidget* window_;
};

}  // namespace kiln::gui
