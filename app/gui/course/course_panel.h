// The Course panel: a lesson's introduction and its exercises, which Kiln marks.
#pragma once

#include "app/gui/widgets/label.h"
#include "app/gui/widgets/parts.h"
#include "core/code/preset/course.h"
#include "core/run/live/task_queue.h"

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class Document;
class LiveWork;
class Messages;

class CoursePanel : public QWidget {
  Q_OBJECT
public:
  CoursePanel(Document& document, LiveSession& session, const LiveWork& live, Messages& messages);
  QSize sizeHint() const override { return {600, 170}; }

  // Opens the lesson at which the learner left off.
  void resume();

Q_SIGNALS:
  void openingWanted(const std::string& preset);

private:
  struct Place {
    int lesson = 0;
    int exercise = 0;
  };

  QWidget* makePages();
  bool load();
  const Lesson& lesson() const { return lessons_.at(place_.lesson); }
  const Exercise& exercise() const { return lesson().exercises.at(place_.exercise); }
  std::optional<Place> neighbour(int step) const;
  void goTo(const Place& place);
  void followDocument();
  void showPlace();
  void say(const QString& text, Tone tone);
  void mark();
  void replaceCode(bool solved);

  Document& document_;
  LiveSession& session_;
  const LiveWork& live_;
  Messages& messages_;
  std::vector<Lesson> lessons_;  // read when they are first needed
  Place place_;
  bool isOpen_ = false;  // the document is that lesson, or was until it was saved under another name
  Dropdown* list_;
  QPushButton *back_, *next_;
  Label *introduction_, *heading_, *task_, *answer_;
  QWidget* buttons_ = nullptr;
  TaskQueue tasks_;
};

}  // namespace kiln::gui
