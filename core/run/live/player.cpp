#include "core/run/live/player.h"

namespace kiln {

Player::Player(WorkerPool& pool)
    : pool_(pool), playback_(pool.roster()), nextFrame_([this] { send(playback::Wake()); }) {
  connect(&pool_, &WorkerPool::lastPictureSent, this, [this](const LastPicture& picture) { send(picture); });
  connect(&pool_, &WorkerPool::jobEnded, this, [this](const JobEnd& end) {
    send(end);
    answerFetch(end);
  });
}

void Player::send(const playback::Event& event) { carryOut(playback_.advance(event, Alarm::now())); }

// The workers come first, so that the next frame is computed while this one is painted. A slot may call back.
void Player::carryOut(const playback::Announcements& announcements) {
  pool_.carryOutOrders();
  nextFrame_.set(playback_.wakeAt());
  for (const playback::Announcement& announcement : announcements) {
    std::visit([this](const auto& news) { announce(news); }, announcement);
  }
  answerWaits();
}

void Player::announce(const playback::NewFrame&) { Q_EMIT frameReady(frame()); }

void Player::setPlaying(bool playing) {
  if (playing) {
    send(playback::Play());
  } else {
    send(playback::Pause());
  }
}

std::shared_ptr<const Player> Player::holdUntil(const playback::Event& hold, const playback::Event& release) {
  send(hold);
  // Whichever thread lets go last, the playback belongs to this one.
  const auto letGo = [self = QPointer(this), release](const Player*) {
    if (self) QMetaObject::invokeMethod(self, [self, release] { self->send(release); }, Qt::QueuedConnection);
  };
  return {this, letGo};
}

std::shared_ptr<const Player> Player::hold() { return holdUntil(playback::Hold(), playback::Release()); }

std::shared_ptr<const Player> Player::holdExact() { return holdUntil(playback::HoldExact(), playback::ReleaseExact()); }

void Player::whenExact(QObject* context, const std::function<void()>& act, const TaskQueue::Failed& failed) {
  if (!sketch()) return act();
  std::shared_ptr<const Player> hold = holdExact();
  waits_.push_back({context, act, failed, std::move(hold)});
  answerWaits();
}

void Player::answerWaits() {
  if (sketch() && !halted()) return;
  for (const WaitForExact& wait : std::exchange(waits_, {})) {
    if (!wait.context) continue;
    if (sketch()) {
      wait.failed(Error("The picture is only a preview. Run the kernel again for the exact one."));
    } else {
      wait.act();
    }
  }
}

void Player::fetch(const std::string& name, QObject* context, const std::function<void(const Array&)>& done,
                   const TaskQueue::Failed& failed) {
  whenExact(context, [=, this] { fetchExact(name, context, done, failed); }, failed);
}

void Player::fetchExact(const std::string& name, QObject* context, const std::function<void(const Array&)>& done,
                        const TaskQueue::Failed& failed) {
  const bool hasRunner = pool_.roster().runner().has_value();
  const bool areAtHand = values() && values()->name == name && (valuesAreCurrent() || !hasRunner);
  if (areAtHand) return done(values()->array);

  const Error noValues("There are no values of '" + name + "' yet. Run the kernel first.");
  const std::shared_ptr<const Runnable>& source = frame().source;
  if (!hasRunner || !source || source->plan.find(name) == nullptr) return failed(noValues);
  const auto answer = [done, failed, noValues](const FrameResult& result) {
    // A plan without that resource may have been loaded meanwhile.
    if (!result.values) return failed(noValues);
    done(result.values->array);
  };
  askRunner({.source = source, .name = name, .read = true}, {context, answer, failed});
}

void Player::fetchAll(const std::vector<std::string>& names, QObject* context,
                      const std::function<void(const NamedArrays&)>& done, const TaskQueue::Failed& failed) {
  const auto fetchTheRest = [=, this](const Array& first) {
    const auto putInFront = [=](NamedArrays rest) {
      rest.emplace(rest.begin(), names[0], first);
      done(rest);
    };
    if (names.size() == 1) return putInFront({});
    fetchAll({names.begin() + 1, names.end()}, context, putInFront, failed);
  };
  fetch(names.at(0), context, fetchTheRest, failed);
}

void Player::fetchState(QObject* context, const std::function<void(const State&, const FrameInputs&)>& done,
                        const TaskQueue::Failed& failed) {
  const Playback::StateSource source = playback_.stateSource();
  if (const auto* state = std::get_if<State>(&source.state)) return done(*state, source.inputs);
  const auto answer = [done, inputs = source.inputs](const FrameResult& result) { done(*result.state, inputs); };
  askRunner(std::get<FrameRequest>(source.state), {context, answer, failed});
}

void Player::askRunner(FrameRequest request, Fetch fetch) {
  constexpr std::size_t kMostFetches = 256;
  if (fetches_.size() >= kMostFetches)
    return fetch.failed(Error("Too many requests are waiting for the kernel's frame. Let it end, or stop it."));
  Roster& roster = pool_.roster();
  roster.advanceTo(Alarm::now());
  const JobId job = roster.perform(*roster.runner(), std::move(request));
  fetches_.emplace(job, std::move(fetch));
  pool_.carryOutOrders();
}

void Player::answerFetch(const JobEnd& end) {
  const auto entry = fetches_.extract(end.job);
  if (!entry || !entry.mapped().context) return;
  if (const auto* result = std::get_if<FrameResult>(&end.outcome)) {
    entry.mapped().done(*result);
  } else {
    entry.mapped().failed(std::get<Error>(end.outcome));
  }
}

}  // namespace kiln
