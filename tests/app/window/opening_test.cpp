#include "tests/app/window/driver.h"
#include "tests/support/scratch.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QPushButton>
#include <QTest>

using namespace nanscope;
using test::Driver;

class OpeningTest : public QObject {
    Q_OBJECT

private slots:
    void one_file_offers_its_series_and_other_columns() {
        const test::Scratch scratch;
        const std::string first = scratch.write("out_9.txt", "1 2 3\n4 5 6\n");
        scratch.write("out_10.txt", "1 2 3\n4 5 nan\n");
        Driver app(first);
        QVERIFY(app.banner("file_offer").isVisible());
        QVERIFY(app.banner("file_offer").text().contains("one of 2 files"));
        QVERIFY(app.banner("file_offer").text().contains("guessed to be x, y, z"));

        bool was_open_to_twins = true;
        test::on_next_dialog([&](QDialog& dialog) {
            QPushButton* open = dialog.findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Open);
            dialog.findChild<QComboBox*>("column 3")->setCurrentText("x");
            was_open_to_twins = open->isEnabled();
            dialog.findChild<QComboBox*>("column 3")->setCurrentText("heat");
            open->click();
        });
        app.click("Name the columns…");
        QVERIFY(!was_open_to_twins);
        QVERIFY(Driver::eventually([&] { return app.shown().run->setup->columns.size() == 1; }));
        QCOMPARE(app.shown().run->setup->particles.positions.at(1), Vec3(4, 5, 0));

        app.click("Open the series");
        QVERIFY(Driver::eventually([&] { return app.shown().fault.has_value(); }));
        QCOMPARE(app.shown().sample.step, 1);
        QCOMPARE(app.shown().run->setup->columns.at(0).name, "heat");
        QVERIFY(!app.banner("file_offer").isVisible());
    }
};

const test::Suite<OpeningTest> opening_suite;

#include "opening_test.moc"
