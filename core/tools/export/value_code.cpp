// Numbers, vectors and structs that are passed to a kernel.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/expression/expression.h"
#include "core/base/model/text.h"
#include "core/tools/export/draft.h"
#include "core/tools/export/formula_code.h"

namespace kiln::host {
namespace {

class ValueWriter {
public:
  ValueWriter(Draft& draft, Names& scope, const std::string& name, const ValueArgument& value, Place place)
      : draft_(draft),
        scope_(scope),
        name_(name),
        value_(value),
        place_(std::move(place)),
        language_(draft.settings.language) {}

  ValueCode write(const Element& element) {
    const std::string text = element.isStruct() ? structValue(element) : plainValue(element);
    return {text, usesMoment_};
  }

private:
  std::string plainValue(const Element& element) {
    const int lanes = static_cast<int>(element.size / sizeOf(element.scalar));
    return draft_.part(lanes == 1 ? "scalar_value" : "vector_value",
                       {{"name", name_},
                        {"type", typeOf(element.scalar, language_)},
                        {"lanes", std::to_string(element.lanes)},
                        {"values", numbers({"", element.scalar, lanes})}});
  }

  std::string structValue(const Element& element) {
    Names memberNames;
    Lines members;
    Lines fields;
    std::size_t end = 0;
    bool packed = false;
    const auto padTo = [&](std::size_t offset) {
      if (offset <= end) return;
      members +=
          draft_.part("padding", {{"member", memberNames.take("padding")}, {"size", std::to_string(offset - end)}});
    };
    for (const Field& field : element.fields) {
      if (field.offset < end || field.lanes == 0) continue;
      padTo(field.offset);
      const Blanks blanks{{"name", name_},
                          {"member", memberNames.take(field.name)},
                          {"type", typeOf(field.scalar, language_)},
                          {"lanes", std::to_string(field.lanes)},
                          {"values", numbers(field)}};
      members += draft_.part(field.lanes == 1 ? "member" : "array_member", blanks);
      fields += draft_.part(field.lanes == 1 ? "field_value" : "array_field_value", blanks);
      end = field.offset + field.lanes * sizeOf(field.scalar);
      packed |= field.offset % sizeOf(field.scalar) != 0 || element.size % sizeOf(field.scalar) != 0;
    }
    padTo(element.size);

    auto known = std::ranges::find_if(draft_.structs, [&](const auto& entry) { return entry.first == element; });
    if (known == draft_.structs.end()) {
      known = draft_.structs.insert(known, {element, global(name_ + "_struct")});
      const std::string type = draft_.part(
          "struct", {{"name", known->second}, {"members", members.text}, {"size", std::to_string(element.size)}});
      draft_.types += draft_.part(packed ? "packed_struct" : "plain_struct", {{"struct", type}});
    }
    return draft_.part("struct_value", {{"name", name_}, {"type", known->second}, {"fields", fields.text}});
  }

  std::string global(const std::string& wanted) { return draft_.names.take(scope_.take(wanted)); }

  std::string numbers(const Field& field) {
    draft_.usesHalf |= field.scalar == Scalar::Half;
    std::vector<std::string> texts;
    for (int lane = 0; lane < field.lanes; ++lane) {
      const std::size_t offset = field.offset + lane * sizeOf(field.scalar);
      const auto live = std::ranges::find(value_.live, offset, &LiveValue::offset);
      texts.push_back(live == value_.live.end() ? steady(offset, field.scalar) : computed(*live));
    }
    return joined(texts, ", ");
  }

  std::string steady(std::size_t offset, Scalar scalar) {
    const auto size = draft_.sizeCodes.find({Place::Kind::Value, place_.owner, place_.index, offset});
    if (size == draft_.sizeCodes.end()) return literalOf(value_.bytes.data() + offset, scalar, language_);
    if (isFloat(scalar)) return convertedCode(draft_, size->second, true, scalar);
    return language_ == HostLanguage::Python ? size->second : "(" + typeOf(scalar, language_) + ")" + size->second;
  }

  std::string computed(LiveValue live) {
    const NameCodes sizes =
        takeSizesFrom(live.constants, draft_, {Place::Kind::LiveConstant, place_.owner, place_.index, live.offset});
    // There is no window, so the pointer rests at the top left, as it does on the command line.
    for (const std::string_view name : kLiveNames) {
      if (name.starts_with("pointer.")) live.constants.emplace(name, 0);
    }
    const expression::Tree tree = expression::parse(live.expression, live.constants);
    if (tree.back().operation == expression::Operation::Number) return constant(tree.back().number, live.scalar);
    const auto uses = [&](expression::Operation operation) {
      return std::ranges::count(tree, operation, &expression::Term::operation) > 0;
    };
    usesMoment_ |= std::ranges::any_of(tree, [&](const expression::Term& term) {
      return term.operation == expression::Operation::Name && !sizes.contains(term.name);
    });
    const std::string randomCall = uses(expression::Operation::Random) ? newGenerator() : "";
    const bool loneName = tree.back().operation == expression::Operation::Name;
    return convertedCode(draft_, formulaCode(tree, language_, randomCall, sizes), loneName, live.scalar);
  }

  std::string constant(double number, Scalar scalar) const {
    std::array<std::byte, sizeof(double)> bytes{};
    // The nudge keeps 0.1 * 30 from becoming 2.
    writeScalar(bytes.data(), scalar, isFloat(scalar) ? number : std::floor(number + 1e-9));
    return literalOf(bytes.data(), scalar, language_);
  }

  // Declares the state of a sequence of random numbers, and gives the call that draws the next.
  std::string newGenerator() {
    const Blanks state{{"name", global(name_ + "_random")}, {"seed", "1"}};
    draft_.members += draft_.part("declare_random", state);
    draft_.setUp += draft_.part("start_random", state);
    return draft_.part("random_call", state);
  }

  Draft& draft_;
  Names& scope_;
  const std::string& name_;
  const ValueArgument& value_;
  Place place_;
  HostLanguage language_;
  bool usesMoment_ = false;
};

}  // namespace

ValueCode valueCode(Draft& draft, Names& scope, const std::string& name, const Element& element,
                    const ValueArgument& value, const Place& place) {
  return ValueWriter(draft, scope, name, value, place).write(element);
}

std::string convertedCode(Draft& draft, std::string code, bool isLoneName, Scalar scalar) {
  const HostLanguage language = draft.settings.language;
  draft.usesFormulas |= !isLoneName || !isFloat(scalar);
  if (!isFloat(scalar))
    code = fmt::format("to_{}({}, {})", isUnsigned(scalar) ? "unsigned" : "signed", code, 8 * sizeOf(scalar));
  if (language == HostLanguage::Python) return code;
  if (scalar == Scalar::Half) return "cl_half_from_double(" + code + ", CL_HALF_RTE)";
  const bool needsBrackets = isFloat(scalar) && !isLoneName;
  return "(" + typeOf(scalar, language) + ")" + (needsBrackets ? "(" + code + ")" : code);
}

}  // namespace kiln::host
