#include "app/gui/course/course_panel.h"

#include <QDir>
#include <QScrollArea>
#include <QSettings>

#include "app/gui/document/document.h"
#include "app/gui/widgets/words.h"
#include "app/gui/window/shell.h"
#include "app/gui/workbench/live_work.h"
#include "app/gui/workbench/messages.h"
#include "app/gui/workbench/side_run.h"
#include "core/base/files/files.h"
#include "core/base/ipc/child.h"
#include "core/code/preset/preset_file.h"
#include "core/run/live/live_session.h"
#include "core/tools/course/marking.h"

namespace kiln::gui {
namespace {

constexpr const char* kLastLessonKey = "course/lesson";
constexpr const char* kSolvedKey = "course/solved";

std::string courseFolder() { return dataFolder() + "/kernels/course/"; }

QString nameOfExercise(const Lesson& lesson, int exercise) {
  return fileNameOf(lesson.path) + " " + QString::number(exercise + 1);
}

bool isSolved(const Lesson& lesson, int exercise) {
  return QSettings().value(kSolvedKey).toStringList().contains(nameOfExercise(lesson, exercise));
}

Label* paragraph(const QString& name, Tone tone) {
  auto* label = new Label({}, tone);
  label->setObjectName(name);
  label->setWordWrap(true);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  return label;
}

}  // namespace

CoursePanel::CoursePanel(Document& document, LiveSession& session, const LiveWork& live, Messages& messages)
    : document_(document),
      session_(session),
      live_(live),
      messages_(messages),
      list_(new Dropdown("Lesson", 20)),
      back_(pushButton("Back", "To the exercise before", [this] { goTo(neighbour(-1).value_or(place_)); })),
      next_(pushButton("Next", "To the next exercise", [this] { goTo(neighbour(1).value_or(place_)); })),
      introduction_(paragraph("Introduction", Tone::Plain)),
      heading_(new Label({}, Tone::Heading)),
      task_(paragraph("Task", Tone::Plain)),
      answer_(paragraph("Answer", Tone::Muted)) {
  auto* scroll = new QScrollArea;
  scroll->setWidget(makePages());
  scroll->setWidgetResizable(true);
  scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setLayout(column({scroll}));
  connect(list_, &QComboBox::activated, this, [this](int lesson) { goTo({lesson, 0}); });
  connect(&document, &Document::opened, this, &CoursePanel::followDocument);
  connect(&document, &Document::textEdited, this, [this] {
    if (tasks_.busy()) say({}, Tone::Muted);
    tasks_.cancel();
  });
  followOpenness(this, [this](bool isShown) {
    if (isShown && lessons_.empty() && load()) showPlace();
  });
}

QWidget* CoursePanel::makePages() {
  buttons_ = new QWidget;
  const auto showHint = [this] { say(qt(exercise().hint), Tone::Muted); };
  buttons_->setLayout(
      row({pushButton("Mark It", "Run your code on the exercise's own input", [this] { mark(); }),
           pushButton("Hint", {}, showHint),
           pushButton("Solution", "Put it in the editor. Undo brings your code back.", [this] { replaceCode(true); }),
           pushButton("Start Over", "Put the lesson's own code back", [this] { replaceCode(false); })},
          4));
  QVBoxLayout* left = column({introduction_, nullptr}, 6);
  QHBoxLayout* turning = row({back_, list_, next_}, 4);
  turning->setStretch(1, 1);
  left->insertLayout(0, turning);
  QVBoxLayout* right = column({task_, answer_, nullptr}, 6);
  right->insertLayout(0, row({heading_, nullptr, buttons_}));
  auto* pages = new QWidget;
  auto* both = new QHBoxLayout(pages);
  both->setContentsMargins(10, 6, 10, 4);
  both->setSpacing(24);
  both->addLayout(left, 4);
  both->addLayout(right, 5);
  return pages;
}

bool CoursePanel::load() {
  if (!lessons_.empty()) return true;
  return messages_.attempt([this] {
    std::vector<Lesson> lessons = loadCourse(courseFolder() + "course.toml");
    QStringList titles;
    for (const Lesson& each : lessons) titles << qt(loadPreset(each.path).title);
    list_->setItems(titles, 0);
    lessons_ = std::move(lessons);
  });
}

void CoursePanel::resume() {
  if (!load()) return;
  if (!isOpen_) {
    const int last = static_cast<int>(lessons_.size()) - 1;
    goTo({std::clamp(QSettings().value(kLastLessonKey).toInt(), 0, last), 0});
  }
  Shell::bringForward(this);
}

std::optional<CoursePanel::Place> CoursePanel::neighbour(int step) const {
  const int exercise = place_.exercise + step;
  if (exercise >= 0 && exercise < std::ssize(lesson().exercises)) return Place{place_.lesson, exercise};
  const int other = place_.lesson + step;
  if (other < 0 || other >= std::ssize(lessons_)) return std::nullopt;
  return Place{other, step > 0 ? 0 : static_cast<int>(lessons_[other].exercises.size()) - 1};
}

void CoursePanel::goTo(const Place& place) {
  const auto isThere = [&] { return isOpen_ && place_.lesson == place.lesson; };
  const bool staysInTheLesson = isThere();
  // The user may choose to stay with work that is not saved.
  if (!staysInTheLesson) Q_EMIT openingWanted(lessons_.at(place.lesson).path);
  if (isThere()) place_ = place;
  showPlace();
  // Each exercise begins with the lesson's own code. A copy that the learner has saved is theirs, and is left alone.
  if (staysInTheLesson && document_.textsModified() && isShipped(document_.path())) replaceCode(false);
}

void CoursePanel::followDocument() {
  tasks_.cancel();
  isOpen_ = false;
  const QFileInfo opened(qt(document_.path()));
  if (opened.dir() == QDir(qt(courseFolder())) && load()) {
    const auto isIt = [&](const Lesson& each) { return QFileInfo(qt(each.path)) == opened; };
    const auto found = std::ranges::find_if(lessons_, isIt);
    isOpen_ = found != lessons_.end();
    if (isOpen_) place_ = {static_cast<int>(found - lessons_.begin()), 0};
  }
  if (!lessons_.empty()) showPlace();
  if (!isOpen_) return;
  QSettings().setValue(kLastLessonKey, place_.lesson);
  // Later, since the window may not have its size yet.
  QTimer::singleShot(0, this, [this] { Shell::bringForward(this); });
}

void CoursePanel::showPlace() {
  tasks_.cancel();
  list_->setCurrentIndex(place_.lesson);
  back_->setEnabled(neighbour(-1).has_value());
  next_->setEnabled(neighbour(1).has_value());
  buttons_->setEnabled(isOpen_);
  introduction_->setText(qt(lesson().introduction));
  const QString tick = isSolved(lesson(), place_.exercise) ? " ✓" : "";
  heading_->setText(QString("Exercise %1 of %2").arg(place_.exercise + 1).arg(lesson().exercises.size()) + tick);
  task_->setText(qt(exercise().task));
  say(isOpen_ ? "" : "Choose a lesson from the list to open it.", Tone::Muted);
}

void CoursePanel::say(const QString& text, Tone tone) {
  answer_->setTone(tone);
  answer_->setText(text);
}

void CoursePanel::mark() {
  constexpr Seconds kLimit(60);
  say("Marking…", Tone::Muted);
  tasks_.cancel();
  const auto run = [kLimit, task = exercise(), request = live_.request(),
                    inputs = session_.inputs()](const std::stop_token& stop) {
    if (request.stored.valid()) request.stored.wait();
    Engine engine(request.device, nullptr, inputs);
    return markExercise(task, request.preset, request.open, engine, {stop, kLimit});
  };
  const auto tell = [this](const Grade& grade) {
    if (!grade.isRight) return say("Not yet. " + qt(grade.reason), Tone::Warning);
    QStringList solved = QSettings().value(kSolvedKey).toStringList() << nameOfExercise(lesson(), place_.exercise);
    solved.removeDuplicates();
    QSettings().setValue(kSolvedKey, solved);
    showPlace();
    say(neighbour(1) ? "That is right. Go on with Next." : "That is right, and it was the last exercise.", Tone::Good);
  };
  tasks_.post(run, tell, [this](const Error& error) { say(qt(error.what()), Tone::Error); });
}

void CoursePanel::replaceCode(bool solved) {
  messages_.attempt([&] {
    const std::string code = readFile(loadPreset(lesson().path).source.path);
    document_.setText(document_.preset().source.path, solved ? withSolution(code, exercise()) : code);
    say("Undo in the editor brings your code back.", Tone::Muted);
  });
}

}  // namespace kiln::gui
