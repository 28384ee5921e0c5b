// The editor of one text. It holds the file's own bytes, so that saving changes nothing that was not edited.
#pragma once

#include <string>

#include <optional>
#include <string_view>
#include "app/gui/editor/lexer.h"
#include "core/base/model/diagnostic.h"

namespace kiln::gui {

// Positions are Scintilla's: byte offsets, not counting a byte-order mark.
class CodeEditor : public QsciScintilla {
  Q_OBJECT
public:
  // Indicators and markers from this number on are free for other features.
  static constexpr int kFirstFreeMark = 12;

  // Past these, lines are not wrapped; and the text is plain, with no colours, folds or matching braces either.
  static constexpr int kMostWrappedBytes = 256 << 10;
  static constexpr int kMostColouredBytes = 1 << 20;
  static constexpr int kLongestColouredLine = 20'000;

  CodeEditor(std::string key, const std::string& bytes, Syntax syntax = Syntax::Kernels);

  Syntax syntax() const { return syntax_; }
  // The text's name in the document and in diagnostics.
  const std::string& key() const { return key_; }
  std::string bytes() const;
  // One undoable edit that touches only what differs.
  void setBytes(const std::string& bytes);
  std::string bytesBetween(int start, int end) const;
  void replaceBetween(int start, int end, const std::string& bytes);

  int caret() const { return ask(SCI_GETCURRENTPOS); }
  int positionOf(const Location& where) const;
  Location locationOf(int position) const;
  // The character under a point of the viewport, or -1.
  int positionAt(const QPoint& point) const { return ask(SCI_CHARPOSITIONFROMPOINTCLOSE, point.x(), point.y()); }
  // Its top left corner, in the viewport.
  QPoint pointOf(int position) const;
  void goTo(const Location& where);

  // The part of a position's line that is near enough to hold its word or number.
  struct Surroundings {
    int start = 0;
    QString text;  // read as Latin-1, so that it has a character for each position
  };
  Surroundings surroundingsOf(int position) const;

  // Takes those that are about this text.
  void setDiagnostics(const Diagnostics& diagnostics);
  const Diagnostics& diagnostics() const { return diagnostics_; }
  std::optional<Severity> underlineAt(int position) const;
  void toggleComment();
  void setWrapping(bool wanted);

  // Scintilla's own messages, with plain integers.
  int ask(unsigned message, long first = 0, long second = 0) const {
    return static_cast<int>(SendScintilla(message, static_cast<unsigned long>(first), second));
  }

Q_SIGNALS:
  void edited();
  // The pointer rests on a character that has no diagnostic.
  void hovered(int position, const QPoint& onScreen);
  // Before the context menu opens at `position`, for more entries.
  void menuOpening(QMenu& menu, int position);

protected:
  void changeEvent(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  bool viewportEvent(QEvent* event) override;

private:
  // Valid until the next edit.
  std::string_view allBytes() const;
  void restyle();
  void adoptIndentation(const std::string& bytes);
  void fitMargin();
  void underline(const Location& where, Severity severity);
  void indentAfter(int character);
  void announceEdit();

  bool needsToBePlain() const;
  void adaptToSize(int position, int modification, const char* text, int bytes);
  void stopColouring();
  void resumeColouring();
  void styleInPairs(int start, int bytes);

  std::string key_;
  bool byteOrderMark_ = false;
  bool batching_ = false;  // several changes are one edit
  bool unannounced_ = false;
  bool wantsWrapping_ = false;
  bool plain_ = false;
  Syntax syntax_;
  QsciLexer* lexer_;
  Diagnostics diagnostics_;
};

}  // namespace kiln::gui
