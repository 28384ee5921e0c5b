// Sends kernels to a running program, in place of its own.
#pragma once

#include "core/base/journal/spool.h"
#include "core/code/source/assemble.h"

namespace kiln {

// The program's own options stay. The preset's defines are put over them, and its local size is taken.
struct EditedKernel {
  std::string name;
  Preset preset;
  OpenTexts open;
  std::string device;  // picks among the preset's tuned results
  journal::SourceKey onlyFor = 0;
};

// Throws if a source or a preset cannot be sent.
void checkReplacement(const std::string& file);

class Replacer {
public:
  explicit Replacer(journal::Spool spool) : spool_(std::move(spool)) {}

  // Throws if the code cannot be read.
  void send(const EditedKernel& edited);
  // The same for a source or a preset on disk, now and whenever it changes.
  void follow(const std::string& kernel, const std::string& file);
  // Returns why a file that has changed could not be sent.
  Diagnostics sendChanges();

  // What the layer says of a replacement, with any errors on the user's lines.
  Diagnostics explain(const journal::Remark& remark) const;
  std::vector<std::string> followedKernels() const;

private:
  struct Followed {
    std::string file;
    std::map<std::string, std::int64_t> stamps;
  };

  journal::Replacement replacementFrom(const EditedKernel& edited, std::set<std::string>& files);
  void sendFile(const std::string& kernel, Followed& followed);

  journal::Spool spool_;
  std::map<std::string, Followed> followed_;  // by kernel
  std::vector<Program> versions_;             // the first has the number 1
};

}  // namespace kiln
