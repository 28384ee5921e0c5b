// The menu entries that give the document a host script, and take it away.
#pragma once

#include <QMenu>

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class Document;
class EditorArea;
class Messages;

class ScriptCommands : public QObject {
public:
  ScriptCommands(Document& document, const LiveSession& session, Messages& messages, EditorArea& editors);
  QAction* scriptAction() const { return script_; }
  QAction* removeAction() const { return remove_; }

private:
  void scriptThePipeline();
  std::string unusedKey() const;

  Document& document_;
  const LiveSession& session_;
  EditorArea& editors_;
  QAction* script_;
  QAction* remove_;
};

}  // namespace kiln::gui
