#include "core/plan/inference/names.h"

#include <algorithm>
#include <array>

#include "core/base/model/text.h"

namespace kiln::inference {
namespace {

// Each list is words between spaces.
using List = std::string_view;

constexpr List kLeadingAffixes = " d g p u dev device ptr buf gpu cl ";
constexpr List kTrailingAffixes = " d ptr buf buff buffer dev device gpu mem ";
constexpr List kInputs = " in input inp src source orig original prev previous old from ";
constexpr List kOutputs = " out output outp dst dest destination result results res target next new to ";
constexpr List kPictures =
    " img image im pic picture pixels pixel tex texture frame screen canvas data photo bitmap display ";
constexpr List kTables = " filter weights coeffs coefs coefficients lut table ";
constexpr List kLikelyTables = " weight coeff palette taps matrix kernel kern mask ";
constexpr List kHistograms = " hist histo histogram bins ";
constexpr List kColors = " color colour tint background foreground bg fg albedo ";
constexpr List kSpans = " bounds box bbox aabb rect range limits viewport region window domain extents ";
constexpr List kNeutral = " i n num u ui dev the global total grid view render ";

constexpr List kWidths = " width cols columns wd nx ncols xsize sizex xres resx xdim dimx iwidth owidth ";
constexpr List kHeights = " height rows ht ny nrows ysize sizey yres resy ydim dimy iheight oheight ";
constexpr List kSizes = " resolution size dim dims dimensions res ";
constexpr List kCounts = " n count size len length num elements items pixels npixels nelements numel total ";
constexpr List kPositions = " id idx index ";
constexpr List kCentres = " center centre anchor mid middle ";
constexpr List kPitches = " stride pitch ";
constexpr List kChannels = " channels nchannels ch cn components ncomp ";

struct NamedGuess {
  List words;
  ControlGuess real;
  ControlGuess integer;
};

// The first entry with a word of the name wins, so qualifiers come before what they qualify.
constexpr NamedGuess kGuesses[] = {
    {" iterations iteration iters iter maxiter maxiterations maxit niter ", {256, 1, 2048}, {256, 1, 2048}},
    {" use enable enabled is has do invert inverse flip flag toggle wrap ", {0, 0, 1}, {0, 0, 1, true}},
    {" border margin pad padding halo apron ", {2, 0, 16}, {2, 0, 32}},
    {" radius rad ", {3, 0, 16}, {3, 0, 16}},
    {" sigma ", {2, 0.1, 10}, {2, 1, 10}},
    {" offset offs ofs shift origin start bias pan left top roi ", {0, -1, 1}, {0, 0, 64}},
    {" min minimum low lower lo black floor ", {0, 0, 1}, {0, 0, 255}},
    {" threshold thresh thr cutoff ", {0.5, 0, 1}, {128, 0, 255}},
    {" max maximum high upper hi white ceiling ", {1, 0, 2}, {255, 0, 1024}},
    {" eps epsilon tolerance ", {0.001, 0, 0.1}, {1, 0, 16}},
    {" dt timestep ", {0.01, 0, 0.1}, {1, 0, 16}},
    {" gamma ", {2.2, 0.1, 4}, {2, 1, 4}},
    {" sin sine ", {0.5, -1, 1}, {0, 0, 16}},
    {" cos cosine ", {0.8660254, -1, 1}, {1, 0, 16}},
    {" angle theta phi rotation phase ", {0.5, -3.1416, 3.1416}, {30, -180, 180}},
    {" frequency freq ", {8, 0, 64}, {8, 0, 64}},
    {" scale zoom gain factor mul multiplier speed power exponent contrast saturation norm ", {1, 0, 4}, {1, 0, 16}},
    {" octaves levels bounces depth ", {4, 1, 16}, {4, 1, 16}},
    {" steps samples rounds ", {16, 1, 256}, {16, 1, 256}},
    {" bins ", {256, 1, 1024}, {256, 1, 1024}},
    {" size ksize window diameter width height thickness ", {3, 1, 32}, {3, 1, 31}},
    {" seed ", {1, 0, 100}, {1, 0, 1000}},
    {" mode type method channel axis direction ", {0, 0, 4}, {0, 0, 8}},
    {kPositions, {0, 0, 4}, {0, 0, 64}},
    {" x y z ", {0.5, -1, 1}, {0, 0, 64}},
};

bool listed(List list, const std::string& word) { return list.find(" " + word + " ") != List::npos; }

bool anyListed(List list, const Words& words) {
  return std::ranges::any_of(words, [&](const std::string& word) { return listed(list, word); });
}

// Whether `owner` can stand for a picture in any kernel: "src" or "img", but not "line".
bool namesAnyPicture(const Words& owner) {
  return std::ranges::all_of(owner, [](const std::string& word) {
    return listed(kInputs, word) || listed(kOutputs, word) || listed(kPictures, word) || listed(kNeutral, word) ||
           parseNumber(word);
  });
}

// The clock and the pointer go by the whole name: "time_step" is no clock.
std::optional<RoleGuess> liveRoleNamed(const Words& words) {
  const std::string name = joined(words, "_");
  if (listed(" time t i_time f_time i_global_time global_time current_time seconds elapsed elapsed_time ", name))
    return RoleGuess{Role::Time};
  if (listed(" frame i_frame index frame_number frame_num frame_index frame_idx frame_count ", name))
    return RoleGuess{Role::Frame};
  if (listed(" mouse i_mouse mouse_pos mouse_position ", name)) return RoleGuess{Role::Mouse};
  if (listed(" mouse_x mouse_y ", name)) return RoleGuess{.role = Role::Mouse, .isOneAxis = true};
  if (name == "iteration") return RoleGuess{Role::Iteration};
  if (name == "mouse_delta") return RoleGuess{Role::MouseDelta};
  if (listed(" mouse_buttons mouse_button mouse_down ", name)) return RoleGuess{Role::MouseButtons};
  return std::nullopt;
}

std::optional<RoleGuess> roleOfWord(const std::string& word, const Words& owner) {
  if (listed(kWidths, word) || word == "w") return RoleGuess{.role = Role::Width, .isLetter = word == "w"};
  if (listed(kHeights, word) || word == "h") return RoleGuess{.role = Role::Height, .isLetter = word == "h"};
  // A bare "step" is far more often an increment.
  const bool isStepOfMemory = word == "step" && !owner.empty() && !anyListed(kNeutral, owner);
  if (listed(kPitches, word) || isStepOfMemory) return RoleGuess{Role::Pitch};
  if (word == "offset" && !owner.empty()) return RoleGuess{.role = Role::Control, .isOffset = true};
  if (listed(kChannels, word)) return RoleGuess{Role::Channels};
  if (listed(kSizes, word)) return RoleGuess{Role::Size};
  if (listed(kCounts, word)) return RoleGuess{Role::Count};
  return std::nullopt;
}

void addReading(std::vector<RoleGuess>& readings, const Words& telling, const Words& owner) {
  std::optional<RoleGuess> reading = roleOfWord(joined(telling, ""), owner);
  if (!reading) return;
  reading->owner = owner;
  // "row_pitch" is a pitch, although "line_width" is no width.
  Words memory = owner;
  if (reading->role == Role::Pitch) std::erase_if(memory, [](const auto& word) { return listed(" row line ", word); });
  if (!namesAnyPicture(memory)) reading->needsMemory = memory;
  readings.push_back(*reading);
}

bool isUpper(char c) { return c >= 'A' && c <= 'Z'; }
bool isLower(char c) { return c >= 'a' && c <= 'z'; }
bool isDigit(char c) { return c >= '0' && c <= '9'; }

Words splitIntoWords(std::string_view name) {
  Words words;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    if (c == '_') continue;
    const char before = i > 0 ? name[i - 1] : '_';
    const char after = i + 1 < name.size() ? name[i + 1] : '_';
    // In "RGBImage", a word starts at the last of the capitals.
    const bool capitalStarts = isUpper(c) && (!isUpper(before) || isLower(after));
    if (before == '_' || capitalStarts || isDigit(c) != isDigit(before)) words.emplace_back();
    words.back() += lowered({&c, 1});
  }
  return words;
}

// Words that were run together: OpenCV's "srcptr", or "imagewidth".
Words splitLoneWord(std::string word) {
  constexpr std::string_view kPointer = "ptr";
  if (word.size() > kPointer.size() && word.ends_with(kPointer)) word.resize(word.size() - kPointer.size());
  for (const std::string_view side : {"width", "height"}) {
    if (!word.ends_with(side)) continue;
    const std::string owner = word.substr(0, word.size() - side.size());
    if (owner.size() > 1 && namesAnyPicture({owner})) return {owner, std::string(side)};
  }
  // "kernelsize", or "filterwidthx".
  for (const std::string_view measure : {"size", "width", "height", "radius"}) {
    const std::size_t at = word.find(measure);
    const std::string owner = word.substr(0, at);
    if (at == std::string::npos || !(listed(kTables, owner) || listed(kLikelyTables, owner))) continue;
    const std::string axis = word.substr(at + measure.size());
    if (axis.empty() || listed(" x y z ", axis)) return {owner, std::string(measure)};
  }
  return {word};
}

}  // namespace

Words wordsOf(const std::string& name) {
  const std::size_t dot = name.rfind('.');
  Words words = splitIntoWords(dot == std::string::npos ? name : name.substr(dot + 1));
  while (words.size() > 1 && listed(kLeadingAffixes, words.front())) words.erase(words.begin());
  while (words.size() > 1 && listed(kTrailingAffixes, words.back())) words.pop_back();
  return words.size() == 1 ? splitLoneWord(words[0]) : words;
}

bool suggestsInput(const Words& words) { return anyListed(kInputs, words); }
bool suggestsOutput(const Words& words) { return anyListed(kOutputs, words); }
bool suggestsColor(const Words& words) { return anyListed(kColors, words); }
bool suggestsSpan(const Words& words) { return anyListed(kSpans, words); }
bool suggestsHistogram(const Words& words) { return anyListed(kHistograms, words); }
bool suggestsBins(const Words& words) { return anyListed(" bins nbins buckets ", words); }
bool suggestsPadding(const Words& words) { return anyListed(" pad padding ", words); }

bool suggestsPosition(const Words& words) {
  return words.size() > 1 && listed(kPositions, words.back()) && !anyListed(" max last end ", words);
}

bool suggestsCountOfItems(const Words& words) {
  return listed(" n count batch batch_size batchsize n_samples num_samples ", joined(words, "_"));
}

bool suggestsResizing(const std::string& kernel) {
  const std::string name = joined(splitIntoWords(kernel), "");
  const auto isInIt = [&](const char* stem) { return name.find(stem) != std::string::npos; };
  return std::ranges::any_of(std::array{"resiz", "resampl", "upsampl", "downsampl", "upscal", "downscal", "interpol",
                                        "bilinear", "bicubic", "nearest"},
                             isInIt);
}

bool suggestsSize(const Words& words) {
  return std::ranges::any_of(std::array{kSizes, kCounts, kWidths, kHeights},
                             [&](List list) { return anyListed(list, words); });
}

bool suggestsStep(const Words& words) {
  const auto isStep = [](const std::string& word) { return listed(" stride strides ", word); };
  const auto isStepOrAxis = [&](const std::string& word) {
    return isStep(word) || listed(" x y z h w r c height width conv pool ", word);
  };
  return std::ranges::any_of(words, isStep) && std::ranges::all_of(words, isStepOrAxis);
}

bool suggestsTable(const Words& words, const Usage& usage) {
  const bool sameForAllItems = usage.read && !usage.indexedById;
  const bool namesTable = anyListed(kTables, words) || (sameForAllItems && anyListed(kLikelyTables, words));
  const bool namesPicture = suggestsInput(words) || suggestsOutput(words) || anyListed(" img image ", words);
  return namesTable && !namesPicture;
}

std::optional<int> planeNamed(const Words& words) {
  constexpr std::array<List, 3> kPlanes{" r red reds ", " g green greens ", " b blue blues "};
  for (int plane = 0; plane < std::ssize(kPlanes); ++plane) {
    if (anyListed(kPlanes.at(plane), words)) return plane;
  }
  return std::nullopt;
}

bool nameEndsOfASpan(const std::string& lower, const std::string& upper) {
  constexpr std::pair<std::string_view, std::string_view> kEnds[] = {
      {"min", "max"},   {"low", "high"}, {"lower", "upper"}, {"lo", "hi"},      {"start", "end"},
      {"begin", "end"}, {"from", "to"},  {"left", "right"},  {"top", "bottom"}, {"x0", "x1"},
      {"y0", "y1"},     {"x1", "x2"},    {"y1", "y2"},       {"start", "stop"}};
  return std::ranges::any_of(kEnds, [&](const auto& ends) {
    std::string name = lowered(lower);
    const std::size_t at = name.find(ends.first);
    const std::size_t end = at + ends.first.size();
    if (at == std::string::npos || (end < name.size() && isDigit(name[end]))) return false;
    return name.replace(at, ends.first.size(), ends.second) == lowered(upper);
  });
}

std::optional<TableMeasure> tableMeasureNamed(const Words& words) {
  TableMeasure measure;
  for (const std::string& word : words) {
    measure.vertical |= listed(kHeights, word) || word == "h";
    measure.radius |= listed(" radius rad half ", word);
    measure.centre |= listed(kCentres, word);
    const bool measures = suggestsSize({word}) || listed(kCentres, word) || listed(" radius rad half ksize w h ", word);
    if (!measures) measure.owner.push_back(word);
  }
  if (measure.owner.size() == words.size()) return std::nullopt;
  if (measure.owner.empty() || (measure.centre && measure.owner == Words{"k"})) {
    measure.general = measure.radius || measure.centre || words[0] == "ksize";
  } else {
    measure.general =
        anyListed(kTables, measure.owner) || anyListed(kLikelyTables, measure.owner) || measure.owner == Words{"pool"};
  }
  return measure;
}

std::vector<RoleGuess> rolesNamed(const Words& words) {
  if (const auto live = liveRoleNamed(words)) return {*live};
  // The telling word may be two ("size_x"), and may stand at either end ("src_width", "width_src").
  std::vector<RoleGuess> readings;
  for (auto length = std::min<std::ptrdiff_t>(2, std::ssize(words)); length > 0; --length) {
    const auto tail = words.end() - length;
    addReading(readings, Words(tail, words.end()), Words(words.begin(), tail));
    const auto rest = words.begin() + length;
    addReading(readings, Words(words.begin(), rest), Words(rest, words.end()));
  }
  return readings;
}

std::optional<ControlGuess> controlNamed(const Words& words, bool isInteger) {
  for (const NamedGuess& entry : kGuesses) {
    if (!anyListed(entry.words, words)) continue;
    ControlGuess guess = isInteger ? entry.integer : entry.real;
    guess.named = true;
    return guess;
  }
  return std::nullopt;
}

}  // namespace kiln::inference
