// What the editor gives up so that a large text never stalls it.
//
// Scintilla measures text through Qt, a run of one style at a time, at about a second for each megabyte. To wrap, it
// measures every line before the caret can pass it. And at each key it measures the whole of the line.
#include <QTimer>
#include <string_view>

#include "app/gui/editor/code_editor.h"

namespace kiln::gui {
namespace {

bool hasLineLongerThan(std::string_view text, std::size_t limit) {
  while (text.size() > limit) {
    const std::size_t lastEnd = text.rfind('\n', limit);
    if (lastEnd == std::string_view::npos) return true;
    text.remove_prefix(lastEnd + 1);
  }
  return false;
}

}  // namespace

void CodeEditor::setWrapping(bool wanted) {
  wantsWrapping_ = wanted;
  const bool wraps = wanted && !plain_ && length() <= kMostWrappedBytes;
  const WrapMode mode = wraps ? WrapWord : WrapNone;
  if (mode != wrapMode()) setWrapMode(mode);
}

bool CodeEditor::needsToBePlain() const {
  return length() > kMostColouredBytes || hasLineLongerThan(allBytes(), kLongestColouredLine);
}

// This runs within the change, since Scintilla measures the new text before it returns to the event loop.
void CodeEditor::adaptToSize(int position, int modification, const char* /*text*/, int bytes) {
  // With annotations on, as for watches, Scintilla wraps new lines even before it tells of them.
  const bool muchIsComing = (modification & SC_MOD_BEFOREINSERT) != 0 && bytes > kLongestColouredLine;
  if (muchIsComing) setWrapMode(WrapNone);

  const bool inserted = (modification & SC_MOD_INSERTTEXT) != 0;
  const bool deleted = (modification & SC_MOD_DELETETEXT) != 0;
  if (!inserted && !deleted) return;
  if (!plain_ && needsToBePlain()) {
    stopColouring();
  } else if (plain_ && inserted) {
    styleInPairs(position, bytes);
  } else if (plain_) {
    // Later, because this may be the first half of a replacement.
    QTimer::singleShot(0, this, &CodeEditor::resumeColouring);
  }
  setWrapping(wantsWrapping_);
}

void CodeEditor::stopColouring() {
  constexpr int kRoomForAllPairs = 60000;
  plain_ = true;
  ask(SCI_SETLEXER, SCLEX_CONTAINER);
  ask(SCI_SETPOSITIONCACHE, kRoomForAllPairs);
  // Braces match only within one style.
  setBraceMatching(NoBraceMatch);
  ask(SCI_BRACEHIGHLIGHT, -1, -1);
  styleInPairs(0, length());
}

void CodeEditor::resumeColouring() {
  if (!plain_ || needsToBePlain()) return;
  plain_ = false;
  setLexer(lexer_);
  restyle();
  setBraceMatching(SloppyBraceMatch);
  setWrapping(wantsWrapping_);
}

// Scintilla remembers the widths of short runs only. Two styles that look the same take turns, so that every run is a
// pair of characters, and nearly every pair is one that it has measured before.
void CodeEditor::styleInPairs(int start, int bytes) {
  std::string styles(bytes, QsciLexerCPP::Default);
  for (int i = 0; i < bytes; ++i) {
    if (i % 4 >= 2) styles[i] = QsciLexerCPP::Identifier;
  }
  ask(SCI_STARTSTYLING, start);
  SendScintilla(SCI_SETSTYLINGEX, static_cast<uintptr_t>(styles.size()), styles.data());
}

}  // namespace kiln::gui
