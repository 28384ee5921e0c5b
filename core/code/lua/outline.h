// What can be told of a host script without running it. It goes by the words alone, so it errs towards "it may".
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace kiln {

struct ScriptOutline {
  std::set<std::string> words;
  std::set<std::string> strings;
  std::set<std::string> unsetNames;  // as in ScriptText
  // The keys of the tables in each pass's `run`. Under "" are those of other tables, which any `run` may be given.
  std::map<std::string, std::set<std::string>> keysByPass;
  std::multimap<std::string, std::string> argumentsByResource;  // from `src = "ping"`
  std::multimap<std::string, std::string> swaps;                // both ways round
  std::set<std::string> transferred;                            // the resources that it names in read, write or show
  std::string firstShown;
  std::set<std::string> controls;
  std::map<std::string, int> passLines;  // where each pass is first named in a `run`
  bool computesControlNames = false;
  bool keepsVariables = false;  // one frame may leave something in a variable for the next
  std::string startCode;        // the tokens of on_start, and of all that it names at the top level

  bool mentions(const std::string& name) const { return words.contains(name) || strings.contains(name); }
  bool sets(const std::string& pass, const std::string& argument) const;
  // Whether a string is that name, or its start, as "level" is in `"level" .. n`.
  bool mayName(const std::string& resource) const;
};

ScriptOutline outlineOf(const std::string& script);

// "level" for "level2" and for "level%d".
std::string stemOfName(const std::string& name);

}  // namespace kiln
