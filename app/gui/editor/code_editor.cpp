#include "app/gui/editor/code_editor.h"

#include <QKeyEvent>
#include <QMenu>
#include <QScopedValueRollback>
#include <QToolTip>

#include "app/gui/style/theme.h"
#include "app/gui/widgets/words.h"
#include "core/base/model/program.h"
#include "core/base/model/text.h"
#include "core/code/lua/tokens.h"
#include "core/code/source/text_scan.h"

namespace kiln::gui {
namespace {

constexpr int kNumberMargin = 0;
constexpr int kMarkerMargin = 1;
constexpr std::array kSeverities{Severity::Error, Severity::Warning, Severity::Note};

// Both the indicator and the marker. Scintilla keeps the indicators below 8 for lexers.
int markOf(Severity severity) { return 8 + static_cast<int>(severity); }

// Comments out the lines that are not blank or, if all of them are comments already, brings them back.
std::string withCommentsToggled(std::string_view text, const std::string& mark) {
  struct Line {
    std::string_view text;  // with its end
    std::size_t indent;     // npos if it is blank
  };
  std::vector<Line> lines;
  std::size_t margin = std::string_view::npos;
  bool commented = true;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    const std::size_t indent = line.find_first_not_of(" \t\r\n");
    lines.push_back({line, indent});
    margin = std::min(margin, indent);
    if (indent != std::string_view::npos && !line.substr(indent).starts_with(mark)) commented = false;
    text.remove_prefix(line.size());
  }
  std::string toggled;
  for (const auto& [line, indent] : lines) {
    if (indent == std::string_view::npos) {
      toggled += line;
    } else if (commented) {
      const std::size_t marks = line.substr(indent).starts_with(mark + " ") ? 3 : 2;
      toggled.append(line.substr(0, indent)).append(line.substr(indent + marks));
    } else {
      toggled.append(line.substr(0, margin)).append(mark + " ").append(line.substr(margin));
    }
  }
  return toggled;
}

bool opensABlock(const std::string& line, Syntax syntax) {
  if (syntax == Syntax::Kernels) return trimmed(withoutComments(line)).ends_with('{');
  int depth = 0;
  for (const lua::Token& token : lua::tokensOf(line)) {
    if (token.is("function") || token.is("do") || token.is("then") || token.is("repeat") || token.is("{")) ++depth;
    if (token.is("end") || token.is("until") || token.is("}")) depth = std::max(depth - 1, 0);
    if (token.is("else")) depth = 1;
  }
  return depth > 0;
}

bool closesALuaBlock(const QString& line) { return line == "end" || line == "until" || line == "else"; }

}  // namespace

CodeEditor::CodeEditor(std::string key, const std::string& bytes, Syntax syntax)
    : key_(std::move(key)), syntax_(syntax), lexer_(newLexer(syntax, this)) {
  setUtf8(true);
  setFrameShape(NoFrame);
  setLexer(lexer_);
  setMarginLineNumbers(kNumberMargin, true);
  setMarginWidth(kMarkerMargin, 12);
  setFolding(PlainFoldStyle);
  setBraceMatching(SloppyBraceMatch);
  setCaretLineVisible(true);
  setCaretWidth(2);
  adoptIndentation(bytes);
  setBackspaceUnindents(true);
  setScrollWidth(1);
  setScrollWidthTracking(true);
  setExtraAscent(1);
  setExtraDescent(1);
  setAcceptDrops(false);
  viewport()->setAcceptDrops(false);
  // The window has commands of its own on these keys.
  for (const int combination : {Qt::Key_Slash, Qt::Key_T, Qt::Key_L, Qt::Key_U}) {
    if (QsciCommand* taken = standardCommands()->boundTo(combination | Qt::CTRL)) taken->setKey(0);
  }
  for (const Severity severity : kSeverities) {
    indicatorDefine(severity == Severity::Note ? DotsIndicator : SquigglePixmapIndicator, markOf(severity));
    markerDefine(Circle, markOf(severity));
  }
  restyle();
  ask(SCI_SETMODEVENTMASK, ask(SCI_GETMODEVENTMASK) | SC_MOD_BEFOREINSERT);
  connect(this, &QsciScintillaBase::SCN_MODIFIED, this, &CodeEditor::adaptToSize);
  setBytes(bytes);
  ask(SCI_EMPTYUNDOBUFFER);
  ask(SCI_GOTOPOS);
  connect(this, &QsciScintilla::textChanged, this, &CodeEditor::announceEdit);
  connect(this, &QsciScintilla::linesChanged, this, &CodeEditor::fitMargin);
  connect(this, &QsciScintillaBase::SCN_ZOOM, this, &CodeEditor::fitMargin);
  connect(this, &QsciScintillaBase::SCN_CHARADDED, this, &CodeEditor::indentAfter);
  fitMargin();
}

// Tabs if any line starts with one; else four spaces or two, by the first block that is indented.
void CodeEditor::adoptIndentation(const std::string& bytes) {
  const bool tabs = bytes.find("\n\t") != std::string::npos;
  const std::size_t firstBlock = bytes.find("{\n  ");
  const bool fourSpaces = firstBlock != std::string::npos && firstBlock == bytes.find("{\n    ");
  setIndentationsUseTabs(tabs);
  setTabWidth(4);
  setIndentationWidth(tabs || fourSpaces ? 4 : 2);
}

void CodeEditor::announceEdit() {
  unannounced_ = batching_;
  if (!batching_) Q_EMIT edited();
}

void CodeEditor::restyle() {
  const Colors& c = colors();
  restyleLexer(*lexer_, syntax_);
  setMarginsFont(codeFont());
  setMarginsBackgroundColor(c.base);
  setMarginsForegroundColor(c.comment);
  setFoldMarginColors(c.base, c.base);
  for (unsigned long marker = SC_MARKNUM_FOLDEREND; marker <= SC_MARKNUM_FOLDEROPEN; ++marker) {
    SendScintilla(SCI_MARKERSETFORE, marker, c.base);
    SendScintilla(SCI_MARKERSETBACK, marker, c.comment);
  }
  ask(SCI_MARKERDEFINE, SC_MARKNUM_FOLDER, SC_MARK_ARROW);
  ask(SCI_MARKERDEFINE, SC_MARKNUM_FOLDEROPEN, SC_MARK_ARROWDOWN);
  setCaretForegroundColor(c.accent);
  setCaretLineBackgroundColor(c.window);
  setSelectionBackgroundColor(c.selection);
  resetSelectionForegroundColor();
  setMatchedBraceBackgroundColor(c.border);
  setMatchedBraceForegroundColor(c.text);
  setUnmatchedBraceBackgroundColor(c.base);
  setUnmatchedBraceForegroundColor(c.error);
  for (const Severity severity : kSeverities) {
    setIndicatorForegroundColor(c.of(severity), markOf(severity));
    setMarkerBackgroundColor(c.of(severity), markOf(severity));
    setMarkerForegroundColor(c.base, markOf(severity));
  }
}

void CodeEditor::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange) restyle();
  QsciScintilla::changeEvent(event);
}

void CodeEditor::fitMargin() { setMarginWidth(kNumberMargin, QString::number(std::max(lines(), 10)) + "9"); }

std::string_view CodeEditor::allBytes() const {
  return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)),
          static_cast<std::size_t>(length())};
}

std::string CodeEditor::bytesBetween(int start, int end) const {
  const char* text = allBytes().data();
  return {text + start, text + end};
}

std::string CodeEditor::bytes() const {
  return std::string(byteOrderMark_ ? kByteOrderMark : "") + bytesBetween(0, length());
}

void CodeEditor::replaceBetween(int start, int end, const std::string& bytes) {
  {
    const QScopedValueRollback batch(batching_, true);
    ask(SCI_SETTARGETRANGE, start, end);
    SendScintilla(SCI_REPLACETARGET, static_cast<uintptr_t>(bytes.size()), bytes.data());
  }
  announceEdit();
}

void CodeEditor::setBytes(const std::string& bytes) {
  byteOrderMark_ = bytes.starts_with(kByteOrderMark);
  const std::string_view next = std::string_view(bytes).substr(byteOrderMark_ ? kByteOrderMark.size() : 0);
  const std::string_view old = allBytes();
  if (next == old) return;
  const bool firstLineEndsInCrLf = next.find("\r\n") < next.find('\n');
  setEolMode(firstLineEndsInCrLf ? EolWindows : EolUnix);
  const auto sameHead = std::ranges::mismatch(old, next).in1 - old.begin();
  const auto sameTail =
      std::mismatch(old.rbegin(), old.rend() - sameHead, next.rbegin(), next.rend() - sameHead).first - old.rbegin();
  const std::string_view middle = next.substr(sameHead, next.size() - sameHead - sameTail);
  replaceBetween(sameHead, old.size() - sameTail, std::string(middle));
}

int CodeEditor::positionOf(const Location& where) const {
  const int line = std::clamp(where.line, 1, lines()) - 1;
  const int start = ask(SCI_POSITIONFROMLINE, line);
  const int end = ask(SCI_GETLINEENDPOSITION, line);
  if (where.column <= 0) return ask(SCI_GETLINEINDENTPOSITION, line);
  return std::min(start + byteColumn(bytesBetween(start, end), where.column) - 1, end);
}

Location CodeEditor::locationOf(int position) const {
  const int line = ask(SCI_LINEFROMPOSITION, position);
  const int start = ask(SCI_POSITIONFROMLINE, line);
  return {key_, line + 1,
          characterColumn(bytesBetween(start, ask(SCI_GETLINEENDPOSITION, line)), position - start + 1)};
}

QPoint CodeEditor::pointOf(int position) const {
  return {ask(SCI_POINTXFROMPOSITION, 0, position), ask(SCI_POINTYFROMPOSITION, 0, position)};
}

CodeEditor::Surroundings CodeEditor::surroundingsOf(int position) const {
  constexpr int kReach = 500;
  const int line = ask(SCI_LINEFROMPOSITION, position);
  const int start = std::max(ask(SCI_POSITIONFROMLINE, line), position - kReach);
  const int end = std::min(ask(SCI_GETLINEENDPOSITION, line), position + kReach);
  return {start, QString::fromLatin1(bytesBetween(start, end))};
}

void CodeEditor::goTo(const Location& where) {
  if (where.line <= 0) return;
  ensureLineVisible(where.line - 1);
  ask(SCI_GOTOPOS, positionOf(where));
}

void CodeEditor::setDiagnostics(const Diagnostics& diagnostics) {
  constexpr std::size_t kMostMarks = 200;
  for (const Severity severity : kSeverities) {
    markerDeleteAll(markOf(severity));
    ask(SCI_SETINDICATORCURRENT, markOf(severity));
    ask(SCI_INDICATORCLEARRANGE, 0, length());
  }
  diagnostics_.clear();
  for (const Diagnostic& diagnostic : diagnostics) {
    const Location& where = diagnostic.where;
    if (where.file != key_ || where.line <= 0 || diagnostics_.size() == kMostMarks) continue;
    diagnostics_.push_back(diagnostic);
    underline(where, diagnostic.severity);
  }
}

// The word at `where`, or the whole line if it has no column.
void CodeEditor::underline(const Location& where, Severity severity) {
  int start = positionOf(where);
  const int line = ask(SCI_LINEFROMPOSITION, start);
  const int lineEnd = ask(SCI_GETLINEENDPOSITION, line);
  // What is missing at the end of a line is shown on its last character.
  if (start == lineEnd && start > ask(SCI_POSITIONFROMLINE, line)) start = ask(SCI_POSITIONBEFORE, start);
  const int wordEnd = std::max(ask(SCI_WORDENDPOSITION, start, 1), ask(SCI_POSITIONAFTER, start));
  const int end = where.column > 0 ? wordEnd : lineEnd;
  ask(SCI_SETINDICATORCURRENT, markOf(severity));
  ask(SCI_INDICATORFILLRANGE, start, end - start);
  if (severity != Severity::Note) markerAdd(line, markOf(severity));
}

std::optional<Severity> CodeEditor::underlineAt(int position) const {
  const auto* found = std::ranges::find_if(
      kSeverities, [&](Severity s) { return ask(SCI_INDICATORVALUEAT, markOf(s), position) != 0; });
  return found == kSeverities.end() ? std::nullopt : std::optional(*found);
}

bool CodeEditor::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QsciScintilla::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const int position = positionAt(help->pos());
  const int line = locationOf(ask(SCI_POSITIONFROMPOINT, help->x(), help->y())).line;
  const bool inMargin = help->x() < marginWidth(kNumberMargin) + marginWidth(kMarkerMargin);
  QStringList messages;
  for (const Diagnostic& diagnostic : diagnostics_) {
    if (diagnostic.where.line == line && (inMargin || underlineAt(position))) messages << qt(diagnostic.message);
  }
  QToolTip::showText(help->globalPos(), asTip(messages.join('\n')), this);
  if (messages.empty() && position >= 0) Q_EMIT hovered(position, help->globalPos());
  return true;
}

// Typing over a selection is a deletion and an insertion, and the text between the two is nobody's code.
void CodeEditor::keyPressEvent(QKeyEvent* event) {
  {
    const QScopedValueRollback batch(batching_, true);
    QsciScintilla::keyPressEvent(event);
  }
  if (unannounced_) announceEdit();
}

void CodeEditor::contextMenuEvent(QContextMenuEvent* event) {
  QMenu* menu = createStandardContextMenu();
  menu->setAttribute(Qt::WA_DeleteOnClose);
  menu->addSeparator();
  const bool byMouse = event->reason() == QContextMenuEvent::Mouse;
  Q_EMIT menuOpening(*menu, byMouse ? ask(SCI_POSITIONFROMPOINT, event->x(), event->y()) : caret());
  menu->popup(event->globalPos());
}

void CodeEditor::indentAfter(int character) {
  const int line = ask(SCI_LINEFROMPOSITION, caret());
  if (character == '}' && !plain_ && text(line).trimmed() == "}") {
    // Braces in comments must not count, so what is not yet coloured has to be.
    const int firstUncoloured = ask(SCI_POSITIONFROMLINE, ask(SCI_LINEFROMPOSITION, ask(SCI_GETENDSTYLED)));
    if (firstUncoloured < caret()) ask(SCI_COLOURISE, firstUncoloured, caret());
    const int opening = ask(SCI_BRACEMATCH, caret() - 1);
    if (opening >= 0) setIndentation(line, indentation(ask(SCI_LINEFROMPOSITION, opening)));
  } else if (syntax_ == Syntax::Lua && character != '\n' && closesALuaBlock(text(line).trimmed()) && line > 0) {
    const bool isEmptyBlock = opensABlock(text(line - 1).toStdString(), syntax_);
    setIndentation(line, std::min(indentation(line), indentation(line - 1) - (isEmptyBlock ? 0 : indentationWidth())));
  } else if (character == '\n' && line > 0) {
    const bool opens = opensABlock(text(line - 1).toStdString(), syntax_);
    const bool closes = text(line).trimmed().startsWith('}');
    setIndentation(line, indentation(line - 1) + (opens && !closes ? indentationWidth() : 0));
    ask(SCI_GOTOPOS, ask(SCI_GETLINEINDENTPOSITION, line));
  }
}

// As one replacement: at each, QScintilla counts all the characters before it, for screen readers.
void CodeEditor::toggleComment() {
  const bool selected = hasSelectedText();
  const int selectionStart = ask(SCI_GETSELECTIONSTART);
  const int lastSelected = selected ? ask(SCI_GETSELECTIONEND) - 1 : selectionStart;
  const int start = ask(SCI_POSITIONFROMLINE, ask(SCI_LINEFROMPOSITION, selectionStart));
  const int end = ask(SCI_GETLINEENDPOSITION, ask(SCI_LINEFROMPOSITION, lastSelected));
  const std::string old = bytesBetween(start, end);
  const std::string toggled = withCommentsToggled(old, syntax_ == Syntax::Lua ? "--" : "//");
  if (toggled == old) return;
  const int top = firstVisibleLine();
  replaceBetween(start, end, toggled);
  const int newEnd = start + static_cast<int>(toggled.size());
  if (selected) {
    ask(SCI_SETSELECTION, newEnd, start);
  } else {
    ask(SCI_SETEMPTYSELECTION, std::max(selectionStart + newEnd - end, start));
  }
  setFirstVisibleLine(top);
}

}  // namespace kiln::gui
