// The window's handle on Playback. It turns calls into events and announcements into signals, and decides nothing.
#pragma once

#include <QObject>
#include <QPointer>

#include "core/run/live/playback.h"
#include "core/run/live/worker_pool.h"

namespace kiln {

class Player : public QObject {
  Q_OBJECT
public:
  explicit Player(WorkerPool& pool);

  // An empty or unknown `name` means the plan's own choice.
  void setShown(const std::string& name, const View& view) { send(playback::Show{name, view}); }
  // While nobody sees the picture, as in a minimised window, it rests as if it were paused.
  void setSeen(bool seen) { send(playback::SetSeen{seen}); }

  bool playing() const { return playback_.playing(); }
  void setPlaying(bool playing);
  void step() { send(playback::StepOnce()); }
  void restart() { send(playback::Restart()); }
  void setPointer(double x, double y, int buttons) { send(playback::MovePointer{x, y, buttons}); }
  void setKeys(const std::set<int>& down) { send(playback::SetKeys{down}); }
  void seek(double seconds) { send(playback::Seek{seconds}); }

  // Ends whatever is running. After that, and after a fault, nothing runs until `proceed`.
  void halt() { send(playback::Halt()); }
  void proceed() { send(playback::Proceed()); }
  bool halted() const { return playback_.halted(); }
  bool mayRun() const { return playback_.mayRun(); }
  // No frame runs while any of the returned values lives: for measuring on a quiet device.
  std::shared_ptr<const Player> hold();
  // Whether nothing is running at this moment.
  bool quiet() const { return pool_.roster().allAreIdle(); }

  const Frame& frame() const { return playback_.frame(); }
  // What is on screen in place of `frame`, which is then an older one.
  const std::optional<Sketch>& sketch() const { return playback_.sketch(); }
  void setViewport(const Viewport& viewport) { send(playback::SetViewport{viewport}); }
  // No sketch is drawn while any of the returned values lives.
  std::shared_ptr<const Player> holdExact();
  // Calls `act` as soon as `frame` is the picture on screen, unless `context` has gone by then.
  void whenExact(QObject* context, const std::function<void()>& act, const TaskQueue::Failed& failed);
  const std::optional<Error>& fault() const { return playback_.fault(); }
  // Whether a plan has been offered that has not drawn yet.
  bool behind() const { return playback_.behind(); }

  // The shown resource's raw values. They follow every still frame, and a moving one on request.
  const std::optional<RawValues>& values() const { return playback_.values(); }
  bool valuesAreCurrent() const { return playback_.valuesAreCurrent(); }
  void wantValues() { send(playback::WantValues()); }
  void wantThumbnails(bool wanted) { send(playback::WantThumbnails{wanted}); }

  // These answer later, unless `context` has gone by then. Without a worker, `fetch` has only the last values shown.
  void fetch(const std::string& name, QObject* context, const std::function<void(const Array&)>& done,
             const TaskQueue::Failed& failed);
  // At least one.
  void fetchAll(const std::vector<std::string>& names, QObject* context,
                const std::function<void(const NamedArrays&)>& done, const TaskQueue::Failed& failed);
  // A copy of the state, for running the frame of those inputs elsewhere.
  void fetchState(QObject* context, const std::function<void(const State&, const FrameInputs&)>& done,
                  const TaskQueue::Failed& failed);

  // For LiveSession, whose Editing advances the playback too, and hands over what that had to announce.
  Playback& playback() { return playback_; }
  void carryOut(const playback::Announcements& announcements);

Q_SIGNALS:
  void frameReady(const kiln::Frame& frame);
  void sketchReady();
  void valuesReady(const kiln::RawValues& values);
  void thumbnailsReady(const std::map<std::string, kiln::Picture>& byResource);
  void printed(const kiln::Printed& printed);
  void failed(const kiln::Error& error);
  void changed();  // playing, halted, behind or the fault

private:
  struct Fetch {
    QPointer<QObject> context;
    std::function<void(const FrameResult&)> done;
    TaskQueue::Failed failed;
  };

  struct WaitForExact {
    QPointer<QObject> context;
    std::function<void()> act;
    TaskQueue::Failed failed;
    std::shared_ptr<const Player> hold;
  };

  void send(const playback::Event& event);
  std::shared_ptr<const Player> holdUntil(const playback::Event& hold, const playback::Event& release);
  void answerWaits();
  void fetchExact(const std::string& name, QObject* context, const std::function<void(const Array&)>& done,
                  const TaskQueue::Failed& failed);
  void askRunner(FrameRequest request, Fetch fetch);
  void answerFetch(const JobEnd& end);

  void announce(const playback::NewFrame&);
  void announce(const playback::NewSketch&) { Q_EMIT sketchReady(); }
  void announce(const playback::NewValues& news) { Q_EMIT valuesReady(news.values); }
  void announce(const playback::NewThumbnails& news) { Q_EMIT thumbnailsReady(news.byResource); }
  void announce(const playback::NewStatus&) { Q_EMIT changed(); }
  void announce(const Printed& text) { Q_EMIT printed(text); }
  void announce(const Error& error) { Q_EMIT failed(error); }

  WorkerPool& pool_;
  Playback playback_;
  Alarm nextFrame_;
  std::map<JobId, Fetch> fetches_;
  std::vector<WaitForExact> waits_;
};

}  // namespace kiln
