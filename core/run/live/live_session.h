// The live loop: every edit is read at once, built on a spare worker, and handed to the player. The newest wins, and
// no call waits. The decisions are Editing's; this carries them out.
#pragma once

#include <QObject>

#include "core/run/live/editing.h"
#include "core/run/live/planner.h"
#include "core/run/live/player.h"

namespace kiln {

class LiveSession : public QObject {
  Q_OBJECT
public:
  LiveSession();

  void submit(Request request) { send(editing::Submit{std::move(request)}); }
  // For another document: forgets the code, the picture and the state.
  void clear() { send(editing::Clear()); }
  // Readies the numeric literal at `where` in the background, so that changing it shows with no build.
  void prepareNumber(const Location& where) { send(editing::WantNumber{where}); }
  // Ends builds and kernels alike.
  void stop() { send(editing::Stop()); }

  // The latest, or null before the first.
  const std::shared_ptr<const Prepared>& prepared() const { return editing_.prepared(); }
  // The latest whose code was built and bound.
  const std::shared_ptr<const Prepared>& lastGood() const { return editing_.lastGood(); }
  bool building() const { return editing_.building(); }
  // Why the picture is not that of the user's present work; empty if it is, or is about to be.
  std::string whyStale() const { return editing_.whyStale(); }

  Player& player() { return player_; }
  const Player& player() const { return player_; }
  WorkerPool& pool() { return pool_; }
  // Input files already decoded, for an Engine to share.
  const std::shared_ptr<Inputs>& inputs() const { return inputs_; }

Q_SIGNALS:
  // Twice for an edit: with Clang's opinion, and then with the driver's.
  void read(const kiln::Prepared& prepared);
  // Once for each new code that builds and binds.
  void built(const kiln::Prepared& prepared);
  void numberIsLive(const kiln::Location& where);

private:
  void send(const editing::Event& event);
  void carryOut(const editing::Read& task);
  void carryOut(const editing::PrepareNumber& task);
  void carryOut(const editing::RememberBuild& task);
  void carryOut(const editing::ForgetCode&);
  void carryOut(const editing::InterruptPlanner&) { tasks_.interrupt(); }
  void postChore(std::function<void()> chore);
  void announce(const editing::AnnounceRead& news) { Q_EMIT read(*news.prepared); }
  void announce(const editing::AnnounceBuilt& news) { Q_EMIT built(*news.prepared); }
  void announce(const editing::AnnounceLiveNumber& news) { Q_EMIT numberIsLive(news.where); }

  std::shared_ptr<Inputs> inputs_ = std::make_shared<Inputs>();
  WorkerPool pool_{inputs_};
  Player player_{pool_};
  Editing editing_{pool_.roster(), player_.playback()};
  Alarm typingPaused_;
  Planner planner_{inputs_};  // only tasks use it
  TaskQueue tasks_;
};

}  // namespace kiln
