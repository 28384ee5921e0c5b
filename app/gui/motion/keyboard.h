// Gives the keys that are pressed over the picture to a kernel that asks for them.
#pragma once

#include <QWidget>
#include <map>

namespace kiln {
class Player;
}

namespace kiln::gui {

class Keyboard : public QObject {
public:
  Keyboard(Player& player, const std::vector<QWidget*>& pictures);

private:
  bool eventFilter(QObject* watched, QEvent* event) override;
  bool isWanted() const;
  void tell();

  Player& player_;
  std::map<quint32, int>
      down_;  // the codes, by the physical key, since Shift may change a key's meaning while it is down
};

}  // namespace kiln::gui
