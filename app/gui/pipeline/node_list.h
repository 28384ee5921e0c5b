// The shipped kernels that can be added to a pipeline.
#pragma once

#include <QString>
#include <string>
#include <vector>

namespace kiln::gui {

struct NodeOffer {
  QString title;
  QString description;
  std::string path;
};

// Those in kernels/nodes, each of which its first line describes.
std::vector<NodeOffer> basicNodes();
// The presets that make or filter a picture.
std::vector<NodeOffer> galleryNodes();

}  // namespace kiln::gui
