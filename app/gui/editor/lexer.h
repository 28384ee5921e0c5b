// Colours OpenCL C, and the CUDA words that Kiln understands.
#pragma once

#include "app/gui/editor/scintilla.h"

namespace kiln::gui {

class Lexer : public QsciLexerCPP {
public:
  explicit Lexer(QObject* parent);
  const char* keywords(int set) const override;
  void restyle();
};

}  // namespace kiln::gui
