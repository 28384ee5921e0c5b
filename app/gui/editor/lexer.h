// Colours OpenCL C with the CUDA words that Kiln understands, and host scripts.
#pragma once

#include "app/gui/editor/scintilla.h"

namespace kiln::gui {

enum class Syntax { Kernels, Lua };

QsciLexer* newLexer(Syntax syntax, QObject* parent);
// Gives it the colours of the present theme.
void restyleLexer(QsciLexer& lexer, Syntax syntax);

}  // namespace kiln::gui
