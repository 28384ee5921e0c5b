#include "app/gui/motion/keyboard.h"

#include <QKeyEvent>

#include "core/run/live/player.h"

namespace kiln::gui {
namespace {

// The codes are those of web browsers, which Shadertoy's kernels expect.
std::optional<int> codeOfKey(int key) {
  const bool isItsOwnCode =
      key == Qt::Key_Space || (key >= Qt::Key_0 && key <= Qt::Key_9) || (key >= Qt::Key_A && key <= Qt::Key_Z);
  if (isItsOwnCode) return key;
  static const std::map<int, int> kCodes{{Qt::Key_Backspace, 8}, {Qt::Key_Return, 13},  {Qt::Key_Enter, 13},
                                         {Qt::Key_Shift, 16},    {Qt::Key_Control, 17}, {Qt::Key_Left, 37},
                                         {Qt::Key_Up, 38},       {Qt::Key_Right, 39},   {Qt::Key_Down, 40}};
  const auto found = kCodes.find(key);
  return found == kCodes.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

Keyboard::Keyboard(Player& player, const std::vector<QWidget*>& pictures) : QObject(pictures.front()), player_(player) {
  for (QWidget* picture : pictures) picture->installEventFilter(this);
}

bool Keyboard::isWanted() const {
  const std::shared_ptr<const Runnable>& source = player_.frame().source;
  return source && std::ranges::any_of(source->plan.resources,
                                       [](const Resource& one) { return one.contents.feed == Feed::Keys; });
}

void Keyboard::tell() {
  std::set<int> codes;
  for (const auto& [physical, code] : down_) codes.insert(code);
  player_.setKeys(codes);
}

bool Keyboard::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::FocusOut && !down_.empty()) {
    down_.clear();
    tell();
  }
  const bool isPress = event->type() == QEvent::KeyPress;
  if (!isPress && event->type() != QEvent::KeyRelease) return false;
  const auto* key = static_cast<QKeyEvent*>(event);
  const std::optional<int> code = codeOfKey(key->key());
  if (isPress && !(code && isWanted())) return false;
  if (key->isAutoRepeat()) return isPress;
  const quint32 physical = key->nativeScanCode() != 0 ? key->nativeScanCode() : key->key();
  if (down_.erase(physical) == 0 && !isPress) return false;
  if (isPress && code) down_[physical] = *code;
  tell();
  return true;
}

}  // namespace kiln::gui
