// An expression in OpenCL C, which knows when it needs brackets.
#pragma once

#include <string>

namespace kiln::cuda {

// How tightly an operator binds.
enum class Level {
  Comma,
  Assignment,
  Choice,
  Or,
  And,
  BitOr,
  BitXor,
  BitAnd,
  Equality,
  Order,
  Shift,
  Sum,
  Product,
  Prefix,
  Postfix
};

struct Fragment {
  std::string text;
  Level level = Level::Postfix;

  // A name, a call or a literal, which may start with a sign or a cast.
  static Fragment simple(const std::string& text) {
    return {text, text.find_first_of("-(*&!~+") == 0 ? Level::Prefix : Level::Postfix};
  }

  std::string at(Level least) const { return level < least ? "(" + text + ")" : text; }
  std::string asArgument() const { return at(Level::Assignment); }
  Fragment after(const std::string& prefix) const {
    const bool wouldFuse = !text.empty() && prefix.back() == text[0] && (text[0] == '-' || text[0] == '+');
    return {prefix + (wouldFuse ? "(" + text + ")" : at(Level::Prefix)), Level::Prefix};
  }
  Fragment address() const { return isAfter('*') ? simple(text.substr(1)) : after("&"); }
  Fragment target() const { return isAfter('&') ? simple(text.substr(1)) : after("*"); }
  Fragment member(const std::string& name) const {
    return {isAfter('*') ? address().at(Level::Postfix) + "->" + name : at(Level::Postfix) + "." + name};
  }

private:
  bool isAfter(char prefix) const { return level == Level::Prefix && text.starts_with(prefix); }
};

}  // namespace kiln::cuda
