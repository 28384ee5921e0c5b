#include "app/gui/widgets/words.h"

#include "core/tools/measure/wording.h"

namespace kiln::gui {

QString timeText(Milliseconds time) { return qt(describeTime(time.count())); }

}  // namespace kiln::gui
