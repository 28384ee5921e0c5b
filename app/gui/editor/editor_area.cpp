#include "app/gui/editor/editor_area.h"

#include <QApplication>
#include <QInputDialog>
#include <QSettings>
#include <QTabBar>

#include "app/gui/editor/number_dial.h"
#include "app/gui/widgets/parts.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/messages.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {

namespace {

bool prefersWrapping() { return QSettings().value("editor/wrap", true).toBool(); }

}  // namespace

EditorArea::EditorArea(Document& document, LiveSession& session, Messages& messages)
    : document_(document),
      session_(session),
      messages_(messages),
      tabs_(new QTabWidget),
      find_(new FindBar([this] { return current(); })) {
  tabs_->setDocumentMode(true);
  tabs_->setElideMode(Qt::ElideMiddle);
  QToolButton* headers = toolButton("code", "Open an included file");
  auto* menu = new QMenu(headers);
  headers->setMenu(menu);
  headers->setPopupMode(QToolButton::InstantPopup);
  tabs_->setCornerWidget(headers);
  setLayout(column({tabs_, find_}));
  connect(menu, &QMenu::aboutToShow, this, [this, menu] { listHeaders(*menu); });
  connect(&document, &Document::opened, this, [this] {
    for (CodeEditor* editor : editors()) delete editor;
    findings_.clear();
    followDocument();
    current()->setFocus();
  });
  connect(&document, &Document::changed, this, &EditorArea::followDocument);
  connect(&document, &Document::textEdited, this, [this] { findings_.clear(); });
  connect(&session, &LiveSession::read, this, &EditorArea::underline);
  connect(&session.player(), &Player::failed, this, &EditorArea::underline);
}

std::vector<CodeEditor*> EditorArea::editors() const {
  std::vector<CodeEditor*> all(tabs_->count());
  for (int i = 0; i < tabs_->count(); ++i) all[i] = static_cast<CodeEditor*>(tabs_->widget(i));
  return all;
}

CodeEditor* EditorArea::editorOf(const std::string& key) const {
  const std::vector<CodeEditor*> all = editors();
  const auto found = std::ranges::find(all, key, &CodeEditor::key);
  return found == all.end() ? nullptr : *found;
}

void EditorArea::addEditor(const std::string& key, const Text& text) {
  auto* editor = new CodeEditor(key, text.bytes, key == document_.preset().script.path ? Syntax::Lua : Syntax::Kernels);
  new NumberDial(*editor, session_);
  editor->zoomTo(QSettings().value("editor/zoom").toInt());
  editor->setWrapIndentMode(CodeEditor::WrapIndentIndented);
  editor->setWrapping(prefersWrapping());
  const int index = tabs_->addTab(editor, {});
  if (!document_.isSource(key)) {
    QToolButton* close = toolButton("close", "Close this tab", [this, editor] { closeTab(tabs_->indexOf(editor)); });
    close->setIconSize({10, 10});
    tabs_->tabBar()->setTabButton(index, QTabBar::RightSide, close);
  }
  connect(editor, &CodeEditor::edited, this, [this, editor] { document_.setText(editor->key(), editor->bytes()); });
  connect(editor, &CodeEditor::cursorPositionChanged, this,
          [this, editor] { Q_EMIT caretMoved(editor->locationOf(editor->caret())); });
  Q_EMIT editorOpened(editor);
}

// The embedded code of a deleted pass stays in the document, for undo, but has no tab.
bool EditorArea::needsTab(const std::string& key) const {
  const Texts& texts = document_.texts();
  return texts.contains(key) && (!texts.at(key).embedded || document_.isSource(key));
}

// The preset's own source comes first.
void EditorArea::addMissingTabs() {
  const auto addIfMissing = [this](const std::string& key) {
    if (needsTab(key) && editorOf(key) == nullptr) addEditor(key, document_.texts().at(key));
  };
  addIfMissing(document_.preset().source.path);
  for (const auto& entry : document_.texts()) addIfMissing(entry.first);
}

void EditorArea::updateTab(CodeEditor* editor) {
  const int index = tabs_->indexOf(editor);
  if (!needsTab(editor->key())) {
    tabs_->removeTab(index);
    editor->disconnect(this);
    editor->deleteLater();
    return;
  }
  const Text& text = document_.texts().at(editor->key());
  editor->setBytes(text.bytes);
  QString title = asCaption(document_.titleOf(editor->key()));
  if (text.modified()) title += " •";
  if (tabs_->tabText(index) != title) tabs_->setTabText(index, title);
  tabs_->setTabToolTip(index, text.embedded ? "Code that is kept inside the preset" : asTip(qt(editor->key())));
}

void EditorArea::followDocument() {
  const bool focused = current() != nullptr && current()->hasFocus();
  const Location caret = focused ? current()->locationOf(current()->caret()) : Location();
  addMissingTabs();
  for (CodeEditor* editor : editors()) updateTab(editor);
  // After Save As, the same code has another name.
  const bool renamed = focused && tabs_->count() == 1 && !document_.texts().contains(caret.file);
  if (!renamed) return;
  current()->goTo(caret);
  current()->setFocus();
}

void EditorArea::underline() {
  Diagnostics all = findings_;
  if (const auto& prepared = session_.prepared()) std::ranges::copy(problemsOf(*prepared), std::back_inserter(all));
  const std::optional<Error>& fault = session_.player().fault();
  if (fault && fault->code() == DiagnosticCode::ScriptFailed) all.push_back(fault->diagnostic());
  for (CodeEditor* editor : editors()) editor->setDiagnostics(all);
}

void EditorArea::setFindings(Diagnostics findings) {
  findings_ = std::move(findings);
  underline();
}

void EditorArea::reveal(const Location& where) {
  if (where.file.empty() || where.file.ends_with(".kiln")) return;
  if (!messages_.attempt([&] { document_.openText(where.file); })) return;
  CodeEditor* editor = editorOf(where.file);
  if (editor == nullptr) return;
  underline();
  tabs_->setCurrentWidget(editor);
  editor->goTo(where);
  editor->setFocus();
}

void EditorArea::closeTab(int index) {
  const std::string key = editors().at(index)->key();
  if (document_.isSource(key)) return;
  if (!document_.texts().at(key).modified()) return document_.closeText(key);
  messages_.notify({"close",
                    Severity::Warning,
                    fileNameOf(key) + " has unsaved edits. Save first, or drop them.",
                    {{"Drop the edits", [this, key] { document_.closeText(key); }}}});
}

void EditorArea::listHeaders(QMenu& menu) {
  menu.clear();
  if (const auto& prepared = session_.prepared()) {
    for (const std::string& file : prepared->code.files) {
      if (!document_.isSource(file)) menu.addAction(asCaption(fileNameOf(file)), [this, file] { reveal({file}); });
    }
  }
  if (menu.isEmpty()) menu.addAction("The code includes no files")->setEnabled(false);
}

void EditorArea::goToLine() {
  bool accepted = false;
  const int line = QInputDialog::getInt(this, "Go to Line", "Line:", current()->locationOf(current()->caret()).line, 1,
                                        current()->lines(), 1, &accepted);
  if (accepted) reveal({current()->key(), line});
}

void EditorArea::goToNextProblem() {
  const auto& prepared = session_.prepared();
  Diagnostics problems = prepared ? problemsOf(*prepared) : Diagnostics();
  std::erase_if(problems, [](const Diagnostic& d) { return d.where.line <= 0 || d.severity == Severity::Note; });
  if (problems.empty()) return;
  const auto next = std::ranges::find_if(problems, [&](const Diagnostic& problem) {
    return problem.where.file == current()->key() && current()->positionOf(problem.where) > current()->caret();
  });
  const Diagnostic& problem = next == problems.end() ? problems.front() : *next;
  reveal(problem.where);
  messages_.say(qt(problem.message));
}

void EditorArea::setZoom(int zoom) {
  zoom = std::clamp(zoom, -5, 20);
  QSettings().setValue("editor/zoom", zoom);
  for (CodeEditor* editor : editors()) editor->zoomTo(zoom);
}

void EditorArea::addCommands(QMenu& edit, QMenu& view) {
  const auto add = [this](QMenu& menu, const QString& text, const QString& glyph, const QKeySequence& keys,
                          const std::function<void()>& act) {
    QAction* action = command(this, text, glyph, keys, act);
    menu.addAction(action);
    return action;
  };
  // Code and settings each have a history; the keyboard's focus says which is meant.
  QUndoStack& history = document_.history();
  add(edit, "&Undo", "undo", QKeySequence::Undo, [this, &history] {
    if (current()->hasFocus()) return current()->undo();
    history.undo();
  });
  add(edit, "&Redo", "redo", QKeySequence("Ctrl+Shift+Z"), [this, &history] {
    if (current()->hasFocus()) return current()->redo();
    history.redo();
  });
  edit.addSeparator();
  add(edit, "Cu&t", "", QKeySequence::Cut, [this] { current()->cut(); });
  add(edit, "&Copy", "copy", QKeySequence::Copy, [this] { current()->copy(); });
  add(edit, "&Paste", "", QKeySequence::Paste, [this] { current()->paste(); });
  add(edit, "Select &All", "", QKeySequence::SelectAll, [this] { current()->selectAll(); });
  edit.addSeparator();
  add(edit, "&Find…", "search", QKeySequence::Find, [this] { find_->open(false); });
  add(edit, "Find &Next", "", Qt::Key_F3, [this] { find_->findNext(true); });
  add(edit, "Find Pre&vious", "", QKeySequence("Shift+F3"), [this] { find_->findNext(false); });
  add(edit, "R&eplace…", "", QKeySequence("Ctrl+H"), [this] { find_->open(true); });
  add(edit, "&Go to Line…", "", QKeySequence("Ctrl+L"), [this] { goToLine(); });
  add(edit, "Next Pro&blem", "", Qt::Key_F8, [this] { goToNextProblem(); });
  edit.addSeparator();
  add(edit, "Toggle Co&mment", "", QKeySequence("Ctrl+/"), [this] { current()->toggleComment(); });

  const auto zoom = [this] { return current()->ask(CodeEditor::SCI_GETZOOM); };
  add(view, "Go to the &Editor", "", QKeySequence("Ctrl+E"), [this] { current()->setFocus(); });
  QAction* larger = add(view, "&Larger Text", "", QKeySequence::ZoomIn, [=, this] { setZoom(zoom() + 1); });
  larger->setShortcuts({QKeySequence::ZoomIn, QKeySequence("Ctrl+=")});
  add(view, "&Smaller Text", "", QKeySequence::ZoomOut, [=, this] { setZoom(zoom() - 1); });
  add(view, "&Normal Text", "", QKeySequence("Ctrl+0"), [this] { setZoom(0); });
  QAction* wrap = add(view, "&Wrap Lines", "", QKeySequence("Alt+Z"), [this] {
    const bool wrapped = !prefersWrapping();
    QSettings().setValue("editor/wrap", wrapped);
    for (CodeEditor* editor : editors()) editor->setWrapping(wrapped);
  });
  wrap->setCheckable(true);
  wrap->setChecked(prefersWrapping());
}

}  // namespace kiln::gui
