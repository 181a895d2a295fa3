#include "app/window/widgets/plot.h"
#include "app/window/widgets/source_editor.h"
#include "tests/app/window/driver.h"
#include "tests/support/files.h"
#include "tests/support/pixels.h"
#include "tests/support/runs.h"
#include "tests/support/scratch.h"

#include <QAbstractItemModel>
#include <QAction>
#include <QDockWidget>
#include <QLabel>
#include <QPushButton>
#include <QSlider>
#include <QTableView>
#include <QTest>
#include <QTextBrowser>

using namespace nanscope;
using test::Driver;

class RewindTest : public QObject {
    Q_OBJECT

private slots:
    void a_fault_explains_itself_and_the_cause_can_be_visited() {
        Driver app("tests/cases/bond-angles/scene.toml");
        app.press_tool("play");
        QVERIFY(Driver::eventually([&] { return app.find<QPushButton>("cause").isVisible(); }));
        QVERIFY(app.find<QTextBrowser>("explanation").toPlainText().contains("acos"));
        QVERIFY(dynamic_cast<SourceEditor&>(*app.find<QDockWidget>("Kernel").findChild<QsciScintilla*>())
                    .note_under(5)
                    .contains("domain"));

        app.click("cause");
        QVERIFY(Driver::eventually([&] { return app.shown().sample.step == 57 && app.shown().inspection; }));
        QVERIFY(!app.shown().fault);
        QCOMPARE(app.shown().inspection->id, 2);
        const QAbstractItemModel& fields = *app.find<QTableView>("fields").model();
        QCOMPARE(fields.index(3, 2).data(), "3f666666");
        QCOMPARE(fields.index(fields.rowCount() - 1, 1).data(), "nan");
        app.press_tool("step back");
        QVERIFY(Driver::eventually([&] { return app.shown().sample.step == 56; }));
        app.click("to fault");
        QVERIFY(Driver::eventually([&] { return app.shown().fault && app.shown().sample.step == 80; }));
    }

    void a_run_without_a_fault_is_told_what_was_checked() {
        Driver app("tests/cases/bond-angles/fixed.toml");
        app.session.pause_at(30);
        app.press_tool("play");
        QVERIFY(Driver::eventually([&] { return app.shown().sample.step == 30; }));
        app.session.explain();
        const QTextBrowser& text = app.find<QTextBrowser>("explanation");
        QVERIFY(Driver::eventually([&] { return text.toPlainText().contains("no race in steps 0 to 30"); }));
        QVERIFY(text.toPlainText().contains("not checked"));
        QVERIFY(!text.toPlainText().contains("Nothing is wrong"));
    }

    void a_broken_law_is_listed_first_and_can_be_dismissed() {
        Driver app("tests/sim/diagnose/slips/scene.toml", {"kernel.args.slip=8"});
        app.session.pause_at(60);
        app.press_tool("play");
        QVERIFY(Driver::eventually([&] { return app.shown().sample.step == 60; }));
        app.session.explain();
        const QAbstractItemModel& laws = *app.find<QTableView>("laws").model();
        QVERIFY(Driver::eventually([&] { return laws.index(0, 0).data() == "broken"; }));
        QVERIFY(app.find<QLabel>("law detail").text().contains("explicit Euler"));
        app.find<QPushButton>("dismiss law").click();
        const QTextBrowser& text = app.find<QTextBrowser>("explanation");
        QVERIFY(Driver::eventually([&] { return text.toPlainText().contains("dismissed in watch.dismissed"); }));
        QVERIFY(!text.toPlainText().contains("explicit Euler"));
        QCOMPARE(app.shown().sample.step, 60);
    }

    void the_remedy_takes_the_run_past_its_fault() {
        const test::Scratch scratch;
        Driver app("melt", {"particles.0.count=500"});
        app.press_tool("play");
        QVERIFY(Driver::eventually([&] { return app.shown().sample.step > 60; }));
        app.type("dt", "0.08");
        QVERIFY(Driver::eventually([&] { return app.find<QPushButton>("remedy").isVisible(); }));
        const std::int64_t failed_at = app.shown().sample.step;
        test::choose_next_file(scratch.path("failing.toml"));
        app.find<QAction>("save scene").trigger();
        app.click("remedy");
        QVERIFY(Driver::eventually([&] { return app.shown().sample.step > failed_at + 50; }));
        QVERIFY(!app.shown().fault_step);
        test::answer_next_question("Cancel");
        QVERIFY(!app.window.close());
    }

    void scrubbing_moves_the_sliders_and_a_saved_run_resumes() {
        const test::Scratch scratch;
        Driver app("gas", {"particles.0.count=200"});
        app.session.pause_at(20);
        app.press_tool("play");
        QVERIFY(Driver::eventually([&] { return app.shown().sample.step == 20; }));
        app.type("dt", "0.02");
        app.press_tool("single step");
        QVERIFY(Driver::eventually([&] { return app.find<QSlider>("timeline").maximum() == 21; }));
        test::choose_next_file(scratch.path("r.nsrun"));
        app.find<QAction>("save run").trigger();
        app.find<QSlider>("timeline").setValue(5);
        QVERIFY(Driver::eventually(
            [&] { return app.shown().sample.step == 5 && app.shown().run->scene.number("dt") == 0.01; }));
        app.session.open(scratch.path("r.nsrun"));
        QVERIFY(Driver::eventually(
            [&] { return app.shown().sample.step == 21 && app.shown().run->scene.number("dt") == 0.02; }));
    }

    void a_trajectory_is_read_to_its_bad_frame_and_scrubbed() {
        const test::Scratch scratch;
        const Texts two{"1 1 2 5 5 1 0 0", "2 1 5 5 5 0 0 0"}, three{two[0], two[1], "3 1 8 5 5 0 0 0"};
        Driver app(scratch.write("a.dump",
                                 test::dump_frame(0, two) + test::dump_frame(50, three) + test::dump_frame(100, two)));
        app.press_tool("play");
        QVERIFY(Driver::eventually(
            [&] { return app.banner("fault").text().contains("frame 2 (step 100)\n1 particle has been lost"); }));
        QVERIFY(test::count_pixels(test::on_screen(app.window.viewport()), test::is_offender_red) > 30);
        const Chart speeds = app.find<Plot>("plot max_speed").chart();
        QCOMPARE(speeds.quantity, "frame");
        QVERIFY(charts_csv({speeds}).starts_with("step,max_speed"));
        app.type("timeline", "0");
        QVERIFY(Driver::eventually([&] { return app.shown().run->count == 2 && !app.shown().fault; }));
        app.click("to fault");
        QVERIFY(Driver::eventually([&] { return app.shown().fault && app.shown().fault->offenders.at(0).id == 3; }));
    }

    void a_click_inspects_a_particle_and_its_neighbours() {
        Driver app("[[particles]]\npositions = [[1.5, 0, 0], [0, 0, 0]]\n[lennard_jones]");
        QTest::mouseClick(&app.window.viewport(), Qt::LeftButton);
        QVERIFY(Driver::eventually([&] { return app.shown().inspection != nullptr; }));
        QCOMPARE(app.shown().inspection->id, 1);
        QVERIFY(std::abs(app.shown().inspection->neighbours.at(0).force.value().x - 1.158) < 0.001);
    }

    void a_comparison_colours_the_particles() {
        Driver app("melt", {"particles.0.count=256"});
        app.click("compare");
        QVERIFY(Driver::eventually([&] { return app.find<QLabel>("verdict").text().contains("rounding"); }));
        QVERIFY(app.window.viewport().picture().view.coloring.logarithmic);
        QVERIFY(test::count_pixels(test::on_screen(app.window.viewport()), test::is_map_colored) > 1000);
    }
};

const test::Suite<RewindTest> rewind_suite;

#include "rewind_test.moc"
