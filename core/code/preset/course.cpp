#include "core/code/preset/course.h"

#include "core/base/files/files.h"
#include "core/base/model/error.h"
#include "core/base/model/limits.h"
#include "core/code/preset/node_reader.h"

namespace kiln {
namespace {

class CourseReader : toml_text::NodeReader {
public:
  explicit CourseReader(const std::string& path) : NodeReader(path), path_(path) {}

  Lesson lesson(const toml_text::Node& table) const {
    checkKeys(table, "a lesson", {"preset", "introduction", "exercises"});
    Lesson result;
    for (const toml_text::Node& node : table.items) {
      if (node.key == "preset") result.path = besideFile(path_, string(node));
      if (node.key == "introduction") result.introduction = string(node);
      if (node.key != "exercises") continue;
      for (const toml_text::Node& item : node.items) result.exercises.push_back(exercise(item));
    }
    expect(!result.exercises.empty(), table, "exercises", "at least one");
    return result;
  }

private:
  Exercise exercise(const toml_text::Node& table) const {
    checkKeys(table, "an exercise", {"task", "hint", "check", "size", "solution"});
    Exercise result;
    for (const toml_text::Node& node : table.items) {
      if (node.key == "task") result.task = string(node);
      if (node.key == "hint") result.hint = string(node);
      if (node.key == "size") {
        const auto side = [&](std::size_t i) { return whole(pair(node).at(i), node.key, 1, limits::kPictureSide); };
        result.size = Extent{side(0), side(1)};
      }
      for (const toml_text::Node& item : node.items) {
        if (node.key == "check") result.check[item.key] = string(item);
        if (node.key == "solution") result.solution.emplace_back(string(pair(item)[0]), string(pair(item)[1]));
      }
    }
    return result;
  }

  const std::vector<toml_text::Node>& pair(const toml_text::Node& node) const {
    expect(node.items.size() == 2, node, node.key, "a list of two");
    return node.items;
  }

  std::string path_;
};

}  // namespace

std::vector<Lesson> loadCourse(const std::string& path) {
  const toml_text::Node root = toml_text::parse(readFile(path), path);
  const toml_text::Node* listed = root.find("lessons");
  if (listed == nullptr || listed->items.empty()) throw Error(path + " has no lessons.");
  const CourseReader reader(path);
  std::vector<Lesson> lessons;
  lessons.reserve(listed->items.size());
  for (const toml_text::Node& table : listed->items) lessons.push_back(reader.lesson(table));
  return lessons;
}

std::string withSolution(std::string code, const Exercise& exercise) {
  for (const auto& [old, wanted] : exercise.solution) {
    const std::size_t place = code.find(old);
    if (place == std::string::npos) throw Error("The lesson has no '" + old + "' for its solution to replace.");
    code.replace(place, old.size(), wanted);
  }
  return code;
}

}  // namespace kiln
