#include "core/tools/export/size_formulas.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/expression/formula.h"
#include "core/base/model/text.h"

namespace kiln::host {
namespace {

// One number in each sample.
using Series = std::vector<double>;

bool varies(const Series& series) { return std::ranges::count(series, series[0]) != std::ssize(series); }

bool gives(double result, double wanted, Rounding rounding) {
  constexpr double kFloatStep = 1.2e-7;
  if (rounding == Rounding::None) return std::abs(result - wanted) <= kFloatStep * std::abs(wanted);
  const double whole = std::floor(result + 1e-9);
  return (rounding == Rounding::ToSize ? std::max(whole, 1.0) : whole) == wanted;
}

// Multiples and fractions of `term`, whose value is `base`, that come near `wanted`.
std::vector<std::string> formsOf(const std::string& term, double base, double wanted, Rounding rounding) {
  constexpr double kWidestMargin = 256;
  std::vector<std::string> forms{term};
  for (const double factor : {std::round(wanted / base), std::floor(wanted / base), 1.0}) {
    const std::string multiple = factor == 1 ? term : fmt::format("{} * {}", factor, term);
    const double margin = wanted - factor * base;
    if (factor == 0 || std::abs(margin) > kWidestMargin) continue;
    forms.push_back(margin == 0 ? multiple
                                : fmt::format("{} {} {}", multiple, margin < 0 ? '-' : '+', std::abs(margin)));
  }
  for (const double divisor : {std::round(base / wanted), 2.0, 4.0}) {
    if (divisor < 2 || !std::isfinite(divisor)) continue;
    forms.push_back(fmt::format("{} / {}", term, divisor));
    forms.push_back(fmt::format("ceil({} / {})", term, divisor));
  }
  if (rounding == Rounding::None) forms.push_back(fmt::format("{:.7g} / ({})", wanted * base, term));
  return forms;
}

class Explainer {
public:
  Explainer(const Resized& resized, const std::vector<Unit>& units) : samples_(resized.samples), units_(units) {
    for (std::size_t i = 0; i < resized.names.size(); ++i) {
      const Series series = seriesOf([&](const Sample& sample) { return static_cast<double>(sample.freeSizes[i]); });
      add({nameOfFreeSize(series, resized.names[i]), formatNumber(series[0])}, series);
    }
    found_.freeSizes = resized.names.size();
  }

  SizeFormulas run() {
    for (std::size_t i = 0; i < figures().size(); ++i) {
      const bool follows = varies(seriesOfFigure(i));
      if (!explain(i) && follows && !figures()[i].isDefault) return {.unexplained = figures()[i].name};
    }
    return found_;
  }

private:
  const std::vector<Figure>& figures() const { return samples_[0].figures; }

  template <class Number>
  Series seriesOf(const Number& numberIn) const {
    Series series;
    std::ranges::transform(samples_, std::back_inserter(series), numberIn);
    return series;
  }

  Series seriesOfFigure(std::size_t index) const {
    return seriesOf([&](const Sample& sample) { return sample.figures[index].value; });
  }

  // The kernel's own name for it is the one that its author knows.
  std::string nameOfFreeSize(const Series& series, const std::string& otherwise) const {
    for (std::size_t i = 0; i < figures().size(); ++i) {
      const Figure& figure = figures()[i];
      const bool isWholeValue = figure.place.kind == Place::Kind::Value && figure.rounding == Rounding::Down;
      if (isWholeValue && seriesOfFigure(i) == series) return figure.name;
    }
    return otherwise;
  }

  std::size_t add(SizeFormula formula, const Series& series) {
    // The same formula often gives several numbers.
    for (std::size_t i = found_.freeSizes; i < found_.formulas.size(); ++i) {
      const SizeFormula& other = found_.formulas[i];
      const bool isSame =
          other.text == formula.text && other.sizes == formula.sizes && other.constants == formula.constants;
      if (isSame && other.rounding == formula.rounding && !formula.sizes.empty()) return i;
    }
    found_.formulas.push_back(std::move(formula));
    series_.push_back(series);
    return series_.size() - 1;
  }

  std::optional<std::size_t> known(const Series& series) const {
    const auto same = std::ranges::find(series_, series);
    return same != series_.end() && varies(series) ? std::optional<std::size_t>(same - series_.begin()) : std::nullopt;
  }

  bool holds(const SizeFormula& candidate, const Series& wanted) const {
    Formula formula(candidate.text);
    formula.assign(candidate.constants);
    for (std::size_t sample = 0; sample < wanted.size(); ++sample) {
      for (const auto& [name, earlier] : candidate.sizes) formula.assign({{name, series_[earlier][sample]}});
      if (!gives(formula.evaluate(), wanted[sample], candidate.rounding)) return false;
    }
    return true;
  }

  std::optional<std::size_t> explain(std::size_t index) {
    const Figure& figure = figures()[index];
    if (found_.formulaAt.contains(figure.place)) return found_.formulaAt.at(figure.place);
    if (!begun_.insert(index).second) return std::nullopt;
    const Series series = seriesOfFigure(index);
    std::optional<std::size_t> formula;
    for (const std::string& text : figure.said) {
      if (!formula) formula = asSaid(figure, text, series);
    }
    if (!formula) formula = known(series);
    if (!formula && varies(series)) formula = byForm(figure, series);
    if (formula) found_.formulaAt[figure.place] = *formula;
    return formula;
  }

  // For a name in an expression.
  std::optional<std::size_t> explain(const Series& series, const std::string& name) {
    for (std::size_t i = 0; i < figures().size() && !known(series); ++i) {
      if (seriesOfFigure(i) == series) explain(i);
    }
    return known(series) ? known(series) : byForm({.rounding = Rounding::None, .name = name}, series);
  }

  // Tries it as it is, and then rounded up to whole work-groups, which it then stays.
  bool holdsFor(const Figure& figure, SizeFormula& formula, const Series& series) const {
    if (holds(formula, series)) return true;
    const bool isWhole = formula.text.find('/') == std::string::npos;
    formula.text = fmt::format("ceil({0}({1}) / {2}) * {2}", isWhole ? "" : "floor", formula.text, figure.multipleOf);
    return figure.multipleOf > 1 && holds(formula, series);
  }

  std::optional<std::size_t> asSaid(const Figure& figure, const std::string& text, const Series& series) {
    // A colour is no expression.
    if (parseNumber(text) || text.starts_with('#')) return std::nullopt;
    SizeFormula formula{figure.name, text, figure.rounding};
    Formula parsed(text);
    for (const auto& [variable, unused] : parsed.variables()) {
      const Series values = seriesOf([&, &name = variable](const Sample& sample) {
        return valueOfName(name, figure.pass, sample.binding, units_).value_or(NAN);
      });
      if (std::isnan(values[0])) return std::nullopt;
      if (!varies(values)) {
        formula.constants[variable] = values[0];
        continue;
      }
      const std::optional<std::size_t> earlier = explain(values, variable);
      if (!earlier) return std::nullopt;
      formula.sizes[variable] = *earlier;
    }
    if (formula.sizes.empty() || !holdsFor(figure, formula, series)) return std::nullopt;
    const auto lone = formula.sizes.find(std::string(trimmed(formula.text)));
    return lone != formula.sizes.end() && series_[lone->second] == series ? lone->second : add(formula, series);
  }

  // Products of up to three of the sizes so far, the simplest first.
  std::vector<std::vector<std::size_t>> products() const {
    constexpr std::size_t kMostFactors = 12;
    const std::size_t sizes = std::min(series_.size(), kMostFactors);
    std::vector<std::vector<std::size_t>> all(1);
    for (std::size_t shorter = 0; shorter < all.size() && all[shorter].size() < 3; ++shorter) {
      for (std::size_t next = all[shorter].empty() ? 0 : all[shorter].back(); next < sizes; ++next) {
        std::vector<std::size_t> longer = all[shorter];
        longer.push_back(next);
        all.push_back(longer);
      }
    }
    all.erase(all.begin());
    return all;
  }

  std::optional<std::size_t> byForm(const Figure& figure, const Series& series) {
    for (const std::vector<std::size_t>& factors : products()) {
      SizeFormula formula{figure.name, "", figure.rounding};
      std::vector<std::string> names;
      double base = 1;
      for (const std::size_t factor : factors) {
        formula.sizes[names.emplace_back(fmt::format("size{}", factor))] = factor;
        base *= series_[factor][0];
      }
      if (base == 0) continue;
      std::vector<std::string> forms = formsOf(joined(names, " * "), base, series[0], figure.rounding);
      if (names.size() == 2) forms.insert(forms.end(), {names[0] + " / " + names[1], names[1] + " / " + names[0]});
      for (const std::string& form : forms) {
        formula.text = form;
        if (holdsFor(figure, formula, series)) return add(formula, series);
      }
    }
    return std::nullopt;
  }

  const std::vector<Sample>& samples_;
  const std::vector<Unit>& units_;
  SizeFormulas found_;
  std::vector<Series> series_;  // of the formulas
  std::set<std::size_t> begun_;
};

}  // namespace

SizeFormulas formulasFor(const Resized& resized, const std::vector<Unit>& units) {
  return resized.names.empty() ? SizeFormulas() : Explainer(resized, units).run();
}

}  // namespace kiln::host
