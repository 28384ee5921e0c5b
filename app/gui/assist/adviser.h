// Puts the editor's questions to an analyzer of their own, so that they never hold up the live loop.
#pragma once

#include <QPointer>
#include <functional>
#include <map>

#include "app/gui/editor/code_editor.h"
#include "app/gui/workbench/live_work.h"
#include "core/run/live/task_queue.h"
#include "core/tools/assist/assist.h"
#include "core/tools/assist/script_assistant.h"

namespace kiln::gui {

class Messages;

class Adviser {
public:
  // A question that has not been started is dropped for a newer one of its topic, and so is a late answer.
  enum class Topic { Completion, CallTip, Hover, Symbol, Fixes, Format };

  Adviser(const LiveSession& session, const LiveWork& live, Messages& messages)
      : session_(session), live_(live), messages_(messages) {}

  // Calls `work(analyzer, deadline)` on another thread, and `answer` with its result if the editor is still there.
  // Only what the user `demanded` reports a failure.
  template <class Work, class Answer>
  void post(Topic topic, CodeEditor& editor, bool demanded, const Work& work, const Answer& answer) {
    const auto job = [work, answer](Analyzer& analyzer, const Deadline& deadline) -> Reply {
      return [answer, result = work(analyzer, deadline)] { answer(result); };
    };
    enqueue(topic, {job, &editor, demanded});
  }

  // The same for `question(assistant)`, about the script, or the program that the editor's text is part of.
  template <class Question, class Answer>
  void ask(Topic topic, CodeEditor& editor, bool demanded, const Question& question, const Answer& answer) {
    if (editor.syntax() == Syntax::Lua) {
      const auto ofScript = [question, assistant = scriptAssistantFor(editor)](Analyzer&, const Deadline&) {
        return question(assistant);
      };
      return post(topic, editor, demanded, ofScript, answer);
    }
    const auto work = [question, request = live_.request(), file = editor.key()](Analyzer& analyzer,
                                                                                 const Deadline& deadline) {
      Assistant assistant(programHolding(file, request.preset, request.open), request.device, analyzer, deadline);
      return question(assistant);
    };
    post(topic, editor, demanded, work, answer);
  }

  void drop(Topic topic);

private:
  using Reply = std::function<void()>;
  struct Errand {
    std::function<Reply(Analyzer&, const Deadline&)> job;
    QPointer<CodeEditor> editor;
    bool demanded = false;
  };

  ScriptAssistant scriptAssistantFor(const CodeEditor& editor) const;
  void enqueue(Topic topic, Errand errand);
  void startNext();

  const LiveSession& session_;
  const LiveWork& live_;
  Messages& messages_;
  std::map<Topic, Errand> waiting_;  // one to a topic, since each holds a copy of the text
  std::optional<Topic> awaited_;     // that of the running job, unless it has been dropped
  Analyzer analyzer_;                // used only by the jobs of `tasks_`
  TaskQueue tasks_;
};

}  // namespace kiln::gui
