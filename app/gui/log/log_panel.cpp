#include "app/gui/log/log_panel.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>

#include "app/gui/document/document.h"
#include "app/gui/style/icons.h"
#include "app/gui/widgets/parts.h"
#include "app/gui/widgets/words.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {

namespace {

QString buildStateOf(const Prepared& prepared) {
  if (!prepared.request.run) return "Checked by Clang, not built. Ctrl+Enter runs it";
  if (!prepared.judged) return "Building…";
  if (!prepared.code.built) return "The build failed";
  return "Built in " + timeText(prepared.code.buildTime);
}

}  // namespace

LogPanel::LogPanel(const Document& document, LiveSession& session)
    : document_(document),
      session_(session),
      summary_(new Label({}, Tone::Muted)),
      list_(new QTreeWidget),
      raw_(new QPlainTextEdit) {
  summary_->setObjectName("Build summary");
  list_->setObjectName("Diagnostics");
  list_->setColumnCount(2);
  list_->setHeaderHidden(true);
  list_->setRootIsDecorated(false);
  list_->setUniformRowHeights(true);
  list_->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
  raw_->setObjectName("Raw log text");
  raw_->setReadOnly(true);
  raw_->setFont(codeFont());
  raw_->setPlaceholderText("The driver said nothing.");
  auto* pages = new QStackedWidget;
  pages->addWidget(list_);
  pages->addWidget(raw_);
  pages->setMinimumHeight(40);
  auto* rawSwitch = new QToolButton;
  rawSwitch->setText("Raw log");
  rawSwitch->setObjectName("Raw log");
  rawSwitch->setCheckable(true);
  QToolButton* copy = toolButton("copy", "Copy the messages", [this] { copyMessages(); });
  QHBoxLayout* header = row({summary_, rawSwitch, copy});
  header->setStretch(0, 1);
  header->setContentsMargins(10, 1, 6, 1);
  QVBoxLayout* rows = column({pages});
  rows->insertLayout(0, header);
  setLayout(rows);

  const auto reveal = [this](QTreeWidgetItem* item) {
    // A copy, since whoever hears of it may change the list.
    const Diagnostic chosen = shown_.at(list_->indexOfTopLevelItem(item));
    if (chosen.code == DiagnosticCode::NotFinite) return Q_EMIT originWanted();
    Q_EMIT placeChosen(chosen.where);
  };
  connect(rawSwitch, &QToolButton::toggled, pages, &QStackedWidget::setCurrentIndex);
  connect(list_, &QTreeWidget::itemClicked, this, reveal);
  connect(list_, &QTreeWidget::itemActivated, this, reveal);
  connect(&session, &LiveSession::read, this, &LogPanel::follow);
  connect(&session.player(), &Player::changed, this, &LogPanel::follow);
  connect(&session.player(), &Player::frameReady, this, [this](const Frame& frame) {
    if (frame.diagnostics == ofFrame_) return;
    ofFrame_ = frame.diagnostics;
    follow();
  });
}

void LogPanel::setRemark(const std::optional<Diagnostic>& remark) {
  if (!remark && !remark_) return;
  remark_ = remark;
  if (remark_ && remark_->code == DiagnosticCode::NotFinite)
    remark_->message += " Click to find the line that made it.";
  follow();
}

void LogPanel::copyMessages() const {
  QStringList lines;
  for (const Diagnostic& diagnostic : shown_) lines << qt(describe(diagnostic));
  QGuiApplication::clipboard()->setText(lines.join('\n'));
}

void LogPanel::addRow(const Diagnostic& diagnostic) {
  constexpr int kLongestMessage = 1000;
  const Location& where = diagnostic.where;
  QString place = document_.titleOf(where.file);
  if (where.line > 0) place += QString(":%1").arg(where.line);
  if (where.column > 0) place += QString(":%1").arg(where.column);
  const QString message = qt(diagnostic.message);
  auto* item = new QTreeWidgetItem(list_, {place, message.left(kLongestMessage).simplified()});
  item->setIcon(0, icon(diagnostic.severity));
  item->setToolTip(1, asTip(message));
}

void LogPanel::summarise(const Prepared& prepared) {
  QString summary = buildStateOf(prepared);
  for (const Severity severity : {Severity::Error, Severity::Warning}) {
    const auto count = std::ranges::count(shown_, severity, &Diagnostic::severity);
    if (count > 0) summary += QString(" · %1 %2").arg(count).arg(qt(nameOf(severity)));
    if (count > 1) summary += 's';
  }
  summary_->setText(summary);
  const Tone withoutErrors = prepared.good() ? Tone::Good : Tone::Muted;
  summary_->setTone(hasErrors(shown_) ? Tone::Error : withoutErrors);
}

void LogPanel::follow() {
  constexpr std::size_t kMostRows = 200;
  constexpr std::size_t kMostRaw = 100000;
  const std::shared_ptr<const Prepared>& prepared = session_.prepared();
  Diagnostics all = prepared ? problemsOf(*prepared) : Diagnostics();
  const std::optional<Error>& fault = session_.player().fault();
  if (fault && fault->fault() != Fault::Cancelled) all.push_back(fault->diagnostic());
  all.insert(all.end(), ofFrame_.begin(), ofFrame_.end());
  if (remark_ && prepared && prepared->good()) all.push_back(*remark_);
  all.resize(std::min(all.size(), kMostRows));
  if (all != shown_) {
    shown_ = std::move(all);
    list_->clear();
    for (const Diagnostic& diagnostic : shown_) addRow(diagnostic);
    Q_EMIT errorsCounted(static_cast<int>(std::ranges::count(shown_, Severity::Error, &Diagnostic::severity)));
  }
  if (!prepared) return summary_->clear();
  summarise(*prepared);
  const QString log = qt(prepared->code.log.substr(0, kMostRaw)).trimmed();
  if (prepared->judged && log != raw_->toPlainText()) raw_->setPlainText(log);
}

}  // namespace kiln::gui
