#include "app/gui/document/drafts.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QScopeGuard>
#include <QStandardPaths>
#include <QUuid>

#include "app/gui/widgets/words.h"
#include "core/base/files/files.h"
#include "core/code/preset/preset_file.h"

namespace kiln::gui {
namespace {

constexpr int kDraftFormat = 1;
constexpr const char* kAtRoot = "/draft.kiln";  // paths relative to this hold wherever the draft is

QDir draftFolder() { return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/drafts"; }

// Code need not be UTF-8, which JSON insists on.
QString encoded(const std::string& bytes) { return QByteArray::fromStdString(bytes).toBase64(); }
std::string decoded(const QJsonValue& text) { return QByteArray::fromBase64(text.toString().toLatin1()).toStdString(); }

std::unique_ptr<QLockFile> lockOf(const QString& draft) {
  auto lock = std::make_unique<QLockFile>(draft + ".lock");
  lock->setStaleLockTime(0);
  return lock->tryLock() ? std::move(lock) : nullptr;
}

}  // namespace

std::string formatDraft(Work work) {
  // Embedded code goes with the other texts, which may hold any bytes. The preset keeps only a place for it.
  QJsonArray embedded;
  forEachText(work.preset, [&](Source& source) {
    if (!source.code) return;
    embedded.append(qt(source.path));
    source.code = "\n";
  });
  QJsonObject texts;
  for (const auto& [key, text] : work.texts) {
    texts[qt(key)] = QJsonObject{{"bytes", encoded(text.bytes)},
                                 {"saved", text.saved ? encoded(*text.saved) : QJsonValue()},
                                 {"embedded", text.embedded}};
  }
  return QJsonDocument({{"format", kDraftFormat},
                        {"path", qt(work.path)},
                        {"preset", encoded(formatPreset(work.preset, kAtRoot))},
                        {"saved", encoded(work.savedBytes)},
                        {"embedded", embedded},
                        {"texts", texts}})
      .toJson()
      .toStdString();
}

Work parseDraft(const std::string& bytes) {
  const QJsonObject draft = QJsonDocument::fromJson(QByteArray::fromStdString(bytes)).object();
  if (draft["format"] != kDraftFormat) throw Error("This draft is damaged, or comes from a newer version of Kiln.");
  Work work{draft["path"].toString().toStdString(), parsePreset(decoded(draft["preset"]), kAtRoot)};
  const QJsonObject texts = draft["texts"].toObject();
  for (const QString& key : texts.keys()) {
    const QJsonValue text = texts[key];
    Text& read = work.texts[key.toStdString()];
    read.bytes = decoded(text["bytes"]);
    if (text["saved"].isString()) read.saved = decoded(text["saved"]);
    read.embedded = text["embedded"].toBool();
  }
  int next = 0;
  forEachText(work.preset, [&](Source& source) {
    if (!source.code) return;
    source.path = draft["embedded"][next++].toString().toStdString();
    source.code = work.texts[source.path].bytes;
  });
  work.savedBytes = decoded(draft["saved"]);
  work.savedPreset =
      work.savedBytes.empty() ? Preset{.source = work.preset.source} : parsePreset(work.savedBytes, work.path);
  return work;
}

Drafts::Drafts(TaskQueue::Failed failed)
    : failed_(std::move(failed)), path_(draftFolder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".json")) {
  draftFolder().mkpath(".");
  lock_ = lockOf(path_);
}

Drafts::~Drafts() {
  if (pending_) write();
  tasks_.finish();
}

// While one write runs, only the newest work waits for its turn.
std::shared_future<void> Drafts::store(const Work& work) {
  if (discarded_) return {};
  if (!pending_) pending_ = std::make_shared<Pending>();
  pending_->work = work;
  std::shared_future<void> future = pending_->future;
  if (!tasks_.busy()) write();
  return future;
}

void Drafts::write() {
  const auto next = [this] {
    if (pending_) write();
  };
  tasks_.post(
      [pending = std::exchange(pending_, {}), path = path_.toStdString()](const std::stop_token&) {
        const auto release = qScopeGuard([&] { pending->written.set_value(); });
        writeFile(path, formatDraft(pending->work));
      },
      next,
      [this, next](const Error& error) {
        failed_(error);
        next();
      });
}

void Drafts::discard() {
  discarded_ = true;
  pending_.reset();
  tasks_.post([path = path_](const std::stop_token&) { QFile::remove(path); }, [] {}, failed_);
}

std::optional<Work> Drafts::recover(const std::string& path) {
  for (const QFileInfo& file : draftFolder().entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
    std::unique_ptr<QLockFile> lock = lockOf(file.filePath());
    if (!lock) continue;
    try {
      Work work = parseDraft(readFile(file.filePath().toStdString(), 16 * limits::kSourceBytes));
      if (!path.empty() && work.path != absolutePath(path)) continue;
      path_ = file.filePath();
      lock_ = std::move(lock);
      return work;
    } catch (const Error&) {
      continue;  // it stays, for the version that can read it
    }
  }
  return std::nullopt;
}

}  // namespace kiln::gui
