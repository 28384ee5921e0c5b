// Someone at the panels that measure and judge.
#pragma once

#include <QApplication>
#include <QDropEvent>
#include <QHeaderView>
#include <QLabel>
#include <QMimeData>
#include <QTest>
#include <QTreeWidget>

#include "tests/gui/window_test.h"

namespace kiln::gui {

class Measuring : public Window {
protected:
  // Columns of a table of results.
  static constexpr int kMedian = 2;
  static constexpr int kOutput = 9;

  void launchSmall(const std::string& code) {
    write("k.cl", code);
    launchOn("kiln = 1\nsource = 'k.cl'\nsize = [4, 2]\n", "p.kiln");
  }

  std::string waitForStatus(const QString& verb, const QString& part) {
    const auto& status = find<QLabel>(verb + " status");
    waitUntil("'" + part + "' in the status", [&] { return status.text().contains(part); });
    return status.text().toStdString();
  }

  std::vector<std::string> cells(const QString& name, int column) {
    const auto& table = find<QTreeWidget>(name);
    std::vector<std::string> texts(table.topLevelItemCount());
    for (int i = 0; i < table.topLevelItemCount(); ++i) texts[i] = table.topLevelItem(i)->text(column).toStdString();
    return texts;
  }

  void waitForMark(const QString& word) {
    waitUntil("the mark '" + word + "'",
              [&] { return sees("Test mark") && find<QToolButton>("Test mark").text() == word; });
  }

  static void drop(QWidget& target, const std::string& file) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(QString::fromStdString(file))});
    QDragEnterEvent enter({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&target, &enter);
    QDropEvent release({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&target, &release);
  }

  void clickHeading(const QString& name, int column) {
    QHeaderView& header = *find<QTreeWidget>(name).header();
    QTest::mouseClick(header.viewport(), Qt::LeftButton, {},
                      {header.sectionViewportPosition(column) + header.sectionSize(column) / 2, 5});
  }
};

}  // namespace kiln::gui
