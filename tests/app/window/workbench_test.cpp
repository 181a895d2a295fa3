#include "app/window/panels/parameter_rows.h"
#include "app/window/panels/plots_panel.h"
#include "app/window/widgets/source_editor.h"
#include "tests/app/window/driver.h"
#include "tests/support/files.h"
#include "tests/support/kernel_run.h"

#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QContextMenuEvent>
#include <QDockWidget>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTableView>
#include <QTest>
#include <QTimer>
#include <QToolButton>

#include <set>

using namespace nanscope;
using test::Driver;

namespace {

/// Eight particles fall together, so that their density grows.
const std::string sph = R"(float weight(float squared) { return exp(-squared); }
kernel void sph(global float4* pos, global float* density, int n) {
    int i = get_global_id(0);
    float sum = 0;
    for (int j = 0; j < n; ++j)
        sum += weight(dot(pos[j].xyz - pos[i].xyz, pos[j].xyz - pos[i].xyz));
    density[i] = sum;
}
kernel void gather(global float4* pos) { pos[get_global_id(0)].xyz *= 0.99f; }
)";
const Texts sph_setup{"particles.0.count=8", "kernel.args.density=buffer", "view.pace=max"};

void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
    QTest::keyClick(QApplication::focusWidget(), key, modifiers);
    QCoreApplication::processEvents();
}

void bring_up(Driver& app, const QString& panel) {
    app.find<QDockWidget>(panel).show();
    app.find<QDockWidget>(panel).raise();
    QCoreApplication::processEvents();
}

void choose_from_menu_of(QPushButton& button, const QString& item) {
    QMenu* menu = button.menu();
    QTimer::singleShot(50, menu, [menu, item] {
        const QList<QAction*> actions = menu->actions();
        const auto action = std::ranges::find(actions, item, &QAction::text);
        action == actions.end() ? void(menu->close())
                                : QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*action).center());
    });
    QTest::mouseClick(&button, Qt::LeftButton);
    QCoreApplication::processEvents();
}

void choose_in(QComboBox& list, const QString& item) {
    for (int tries = list.count(); tries > 0 && list.currentText() != item; --tries)
        QTest::keyClick(&list, list.findText(item) > list.currentIndex() ? Qt::Key_Down : Qt::Key_Up);
    QCoreApplication::processEvents();
}

SourceEditor& editor_in(const Driver& app, const QString& panel) {
    return *static_cast<SourceEditor*>(app.find<QDockWidget>(panel).findChild<QsciScintilla*>());
}

const std::vector<Plot*>& plots_of(const Driver& app) {
    return app.window.findChild<PlotsPanel*>()->plots();
}

void settle(const Driver& app) {
    QVERIFY(Driver::eventually([&] { return !app.session.is_busy(); }));
    QTest::qWait(50);
}

void play_until(Driver& app, std::int64_t step) {
    app.session.pause_at(step);
    app.press_tool("play");
    QVERIFY(Driver::eventually([&] { return app.shown().sample.step == step && !app.shown().playing; }));
}

} // namespace

class WorkbenchTest : public QObject {
    Q_OBJECT

private slots:
    void a_kernel_is_coloured_by_its_density_and_stopped_where_that_passes_a_value() {
        const test::KernelRun kernel(sph);
        Driver app(kernel.path, sph_setup);
        bring_up(app, "View");
        app.type("view.color_by", "densty");
        QVERIFY(app.find<QLabel>("view.color_by error").text().contains("density"));
        auto& entry = app.find<QLineEdit>("view.color_by entry");
        entry.clear();
        QTest::keyClicks(&entry, "dens");
        QVERIFY(QApplication::activePopupWidget());
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Down);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Return);
        QVERIFY(Driver::eventually([&] { return app.window.viewport().picture().view.coloring.title == "Density"; }));

        app.type("watch.stop_when", "density > 4");
        app.press_tool("play");
        QVERIFY(Driver::eventually([&] { return app.shown().fault.has_value(); }));
        QVERIFY(app.banner("fault").text().contains("density > 4") && app.shown().sample.step > 10);
        const std::int64_t stop = app.shown().sample.step;
        app.click("Continue");
        QVERIFY(Driver::eventually([&] { return app.shown().sample.step > stop && !app.shown().fault; }));
    }

    void a_dump_is_coloured_by_a_column() {
        const test::Scratch scratch;
        Driver app(
            scratch.write("a.dump", test::dump_frame(0, {"1 1 1 1 1 -30", "2 1 5 5 5 -20"}, "id type x y z c_pe")));
        app.type("view.color_by", "c_pe");
        const auto& coloring = app.window.viewport().picture().view.coloring;
        QVERIFY(Driver::eventually([&] { return coloring.title == "c_pe"; }));
        app.session.set({"plots.pe", std::string("sum(c_pe)")});
        QVERIFY(Driver::eventually([&] {
            return app.session.history().points("sum(c_pe)") == std::vector<PlotPoint>{{0, -50}};
        }));
        QVERIFY(coloring.lowest <= -29 && coloring.lowest > -40 && coloring.highest >= -21 && coloring.highest < -10);
    }

    void a_particles_values_are_read_in_a_healthy_step() {
        const test::KernelRun kernel(sph);
        Driver app(kernel.path, sph_setup);
        play_until(app, 5);
        press(Qt::Key_D, Qt::ControlModifier);
        app.type("traced", "3");
        const SourceEditor& editor = editor_in(app, "Kernel");
        QVERIFY(Driver::eventually([&] { return editor.note_under(1).simplified().contains("(1 of 8)"); }));
        auto& table = app.find<QTableView>("visits");
        while (table.currentIndex().siblingAtColumn(0).data().toString().trimmed() != "weight:1")
            QTest::keyClick(&table, Qt::Key_Down);
        for (int round = 1; round < 4; ++round)
            app.click("Round ▸");
        // In its fourth round the particle meets itself.
        QVERIFY2(editor.note_under(1).simplified().contains("→ 1 (4 of 8)"), qPrintable(editor.note_under(1)));
        app.click("Out");
        QCOMPARE(table.currentIndex().siblingAtColumn(0).data().toString().trimmed(), "sph:6");
        app.press_tool("single step");
        QVERIFY(Driver::eventually([&] { return app.find<QLabel>("trace summary").text().contains("3 in step 6"); }));
    }

    void printf_goes_to_a_panel_once() {
        const test::KernelRun kernel(
            R"(kernel void k(global float4* pos) { if (get_global_id(0) == 1) printf("<b>hello\n"); })");
        Driver app(kernel.path, {"particles.0.count=8", "view.pace=max"});
        play_until(app, 6);
        app.type("timeline", "2");
        QVERIFY(Driver::eventually([&] { return app.shown().sample.step == 2; }));
        play_until(app, 8);
        QVERIFY(app.find<QPlainTextEdit>("printout").isVisible());
        QCOMPARE(app.find<QPlainTextEdit>("printout").toPlainText().count("<b>hello"), 8);
    }

    void a_scene_with_kernels_opens_on_their_text() {
        const Driver app("boids", {"particles.0.count=40"});
        settle(app);
        QVERIFY(!editor_in(app, "Kernel").visibleRegion().isEmpty());
    }

    void text_is_found_and_replaced_in_the_editor() {
        const test::KernelRun kernel(sph);
        Driver app(kernel.path, sph_setup);
        settle(app);
        SourceEditor& editor = editor_in(app, "Kernel");
        bring_up(app, "Kernel");
        editor.setFocus();
        press(Qt::Key_F, Qt::ControlModifier);
        QTest::keyClicks(QApplication::focusWidget(), "sum");
        press(Qt::Key_Return);
        QCOMPARE(editor.selectedText(), "sum");
        QVERIFY(!editor.has_edits());
        QTest::keyClicks(editor.findChild<QLineEdit*>("replace entry"), "summed");
        QTest::mouseClick(editor.findChild<QToolButton*>("Replace all"), Qt::LeftButton);
        QCOMPARE(editor.text(), QString::fromStdString(sph).replace("sum", "summed"));
        press(Qt::Key_Escape);
        QVERIFY(editor.hasFocus());
    }

    void two_galaxies_are_built_from_nothing() {
        Driver app("gas");
        press(Qt::Key_N, Qt::ControlModifier);
        QVERIFY(Driver::eventually([&] { return app.shown().run->scene.name == "untitled"; }));
        settle(app);
        const auto set = [&](const QString& key, const QString& text) {
            app.type("scene " + key, text);
            QCoreApplication::processEvents();
        };
        choose_in(app.find<QComboBox>("scene part"), "Box");
        set("box.boundary", "open");
        choose_from_menu_of(app.find<QPushButton>("add part"), "Self-gravity");
        set("self_gravity.softening", "0.2");
        choose_in(app.find<QComboBox>("scene part"), "Particles, group 0");
        set("particles.0.count", "200");
        set("particles.0.total_mass", "1");
        choose_in(app.find<QComboBox>("scene particles.0.layout entry"), "disc");
        set("particles.0.centre", "-4, 0, 0");
        set("particles.0.velocity", "2, 0, 0");
        choose_from_menu_of(app.find<QPushButton>("add part"), "A copy of this group");
        set("particles.1.centre", "4, 1, 0");
        set("particles.1.velocity", "-2, 0, 0");
        settle(app);
        QVERIFY2(!app.find<QLabel>("scene complaint").isVisible(),
                 qPrintable(app.find<QLabel>("scene complaint").text()));
        QCOMPARE(app.shown().run->count, 400U);
        QCOMPARE(app.shown().run->scene.vector("particles.1.velocity").x, -2);
        QVERIFY(editor_in(app, "Scene text").text().contains("[self_gravity]"));
        QVERIFY(Driver::eventually([&] { return app.shown().sample.time > 2; }));
        const std::vector<PlotPoint> potential = app.session.history().points(&Sample::potential_energy);
        QVERIFY(!app.shown().fault);
        QVERIFY(std::ranges::min(potential, {}, &PlotPoint::value).value < potential.front().value - 0.1);

        app.click("remove part");
        QVERIFY(Driver::eventually([&] { return app.shown().run->count == 200; }));
        app.find<QAction>("undo").trigger();
        QVERIFY(Driver::eventually([&] { return app.shown().run->count == 400; }));
    }

    void the_scenes_text_keeps_its_comments_and_follows_sliders_and_the_disk() {
        const test::Scratch scratch;
        const std::string path = scratch.write("s.toml", "dt = 0.01  # mine\n[[particles]]\ncount = 5\n");
        Driver app(path);
        press(Qt::Key_B, Qt::ControlModifier);
        SourceEditor& editor = editor_in(app, "Scene text");
        app.type("dt", "0.02");
        QVERIFY(Driver::eventually([&] { return editor.text().startsWith("dt = 0.02  # mine"); }));

        QTest::keyClick(&editor, Qt::Key_End, Qt::ControlModifier);
        QTest::keyClicks(&editor, "radios = 0.25");
        QVERIFY(Driver::eventually([&] { return app.find<QLabel>("scene status").text().contains("radius"); }));
        QTest::keyClick(&editor, Qt::Key_Home, Qt::ShiftModifier);
        QTest::keyClicks(&editor, "radius = 0.25");
        QCoreApplication::processEvents();
        app.click("apply scene");
        QVERIFY(Driver::eventually([&] { return app.shown().run->scene.number("particles.0.radius") == 0.25; }));
        test::choose_next_file(scratch.path("copy.toml"));
        app.find<QAction>("save scene").trigger();
        QVERIFY(scratch.read("copy.toml").starts_with("dt = 0.02  # mine\n"));

        scratch.write("copy.toml", "[[particles]]\ncount = 7\n");
        QVERIFY(Driver::eventually([&] { return app.shown().run->count == 7; }));
        settle(app);
        scratch.write("copy.toml", "[[particles]]\ncount = 9\n");
        QVERIFY(Driver::eventually([&] { return app.shown().run->count == 9; }));
        for (const double dt : {0.01, 0.03}) {
            scratch.write(
                "copy.toml",
                fmt::format("dt = {}\nramp.r = {{key = 'dt', to = 0.02, duration = 9}}\n[[particles]]\ncount = 9\n",
                            dt));
            QVERIFY(Driver::eventually([&] {
                return app.shown().run->scene.has_table("ramp.r") && app.shown().run->scene.number("dt") == dt;
            }));
            QVERIFY(app.shown().run->scene.flag("ramp.r.on"));
            settle(app);
        }
        QTest::keyClicks(&editor, " # kept");
        QCoreApplication::processEvents();
        app.find<QAction>("undo").trigger();
        app.find<QAction>("redo").trigger();
        QVERIFY(editor.text().contains("# kept"));
    }

    void a_long_axis_title_stays_within_its_plot() {
        for (const char* title : {"Mean-square displacement of the particles", "c_kinetic_energy_of_each_molecule"}) {
            Plot plot;
            plot.resize(300, 130);
            plot.show();
            plot.show_chart({.title = title, .series = {{.points = {{0, 1}, {9, 2}}}}, .span = {0, 9}});
            QCoreApplication::processEvents();
            const QImage face = plot.childAt(plot.rect().center())->grab().toImage();
            for (int x = 0; x < face.width(); ++x)
                QCOMPARE(face.pixel(x, 0), face.pixel(face.width() - 1, 0));
        }
    }

    void plots_are_added_removed_and_pinned() {
        Driver app("gas", {"particles.0.count=100", "view.pace=max"});
        test::on_next_dialog([](QDialog& dialog) {
            QTest::keyClicks(dialog.findChild<QLineEdit*>("plotted entry"), "2 + 3");
            QTest::keyClick(dialog.findChild<QLineEdit*>("plotted entry"), Qt::Key_Return);
        });
        choose_from_menu_of(app.find<QPushButton>("add plot"), "Your own…");
        QVERIFY(Driver::eventually([&] { return plots_of(app).size() == 4; }));
        QTest::mouseClick(&app.find<QToolButton>("remove plot energy"), Qt::LeftButton);
        QVERIFY(Driver::eventually([&] { return plots_of(app).size() == 3; }));
        play_until(app, 40);
        QCOMPARE(plots_of(app)[2]->chart().series.at(0).points.back(), QPointF(40, 5));

        // In an active window, Space would start the run.
        auto& pin = app.find<QCheckBox>("pin");
        QTest::mouseClick(&pin, Qt::LeftButton, {}, {8, pin.height() / 2});
        app.press_tool("reset");
        QVERIFY(Driver::eventually([&] { return app.shown().sample.step == 0; }));
        QCOMPARE(plots_of(app)[2]->chart().series.at(1).points.back(), QPointF(40, 5));
        choose_in(app.find<QComboBox>("view.plot_axis"), "By time");
        QVERIFY(Driver::eventually([&] { return plots_of(app)[0]->chart().quantity == "time"; }));

        bool has_menu = false;
        QTimer::singleShot(100, this, [&] {
            has_menu = QApplication::activePopupWidget() && QApplication::activePopupWidget()->close();
        });
        QWidget* face = plots_of(app)[0]->childAt(plots_of(app)[0]->rect().center());
        QContextMenuEvent right_click(QContextMenuEvent::Mouse, face->rect().center(),
                                      face->mapToGlobal(face->rect().center()));
        QApplication::sendEvent(face, &right_click);
        QTest::qWait(200);
        QVERIFY(has_menu);
    }

    void a_melting_crystal_is_recorded_beside_its_temperature_and_its_g_of_r() {
        const test::Scratch scratch;
        Driver app("crystal", {"particles.0.count=200", "view.pace=max"});
        app.type("langevin.temperature", "2");
        choose_from_menu_of(app.find<QPushButton>("add plot"), "Temperature");
        QVERIFY(Driver::eventually([&] { return plots_of(app).size() == 4; }));
        play_until(app, 200);
        test::on_next_dialog([&](QDialog& dialog) {
            QTest::keyClick(dialog.findChild<QCheckBox*>("record.plots"), Qt::Key_Space);
            QTest::keyClicks(dialog.findChild<QLineEdit*>("view.label entry"), "Melting");
            dialog.findChild<QDoubleSpinBox*>("every")->setValue(200);
            test::choose_next_file(scratch.path("m.png"));
            QTest::mouseClick(dialog.findChild<QPushButton*>("Record…"), Qt::LeftButton);
        });
        app.press_tool("record");
        QVERIFY(Driver::eventually([&] { return app.banner("notice").text().contains("Recorded 2 frames"); }));
        const QImage frame(QString::fromStdString(scratch.path("m-0001.png")));
        for (const int row : {0, 1}) {
            const QImage plot =
                frame.copy(frame.width() * 3 / 4, row * frame.height() / 2, frame.width() / 4, frame.height() / 2);
            std::set<int> columns_with_a_curve;
            for (int y = 0; y < plot.height(); ++y)
                for (int x = 0; x < plot.width(); ++x)
                    if (plot.pixelColor(x, y).hsvSaturation() > 90 && plot.pixelColor(x, y).value() > 150)
                        columns_with_a_curve.insert(x);
            QVERIFY(std::ssize(columns_with_a_curve) > plot.width() / 2);
        }
    }

    void a_presentation_has_only_the_chosen_sliders_and_ends_as_it_began() {
        Driver app("liquid", {"particles.0.count=100", "view.sliders=[\"lennard_jones.epsilon\"]"});
        QVERIFY(app.banner("hint").isVisible());
        press(Qt::Key_F5);
        auto& side = app.find<QDockWidget>("Presentation");
        QVERIFY(Driver::eventually([&] { return side.findChildren<QSlider*>().size() == 1; }));
        QVERIFY(app.find<QDockWidget>("Parameters").isHidden());
        QTest::keyClick(side.findChild<QSlider*>(), Qt::Key_End);
        QVERIFY(Driver::eventually([&] { return app.shown().run->scene.number("lennard_jones.epsilon") > 1; }));
        QTest::keyClick(&app.window, Qt::Key_F5);
        QVERIFY(Driver::eventually([&] { return !app.find<QDockWidget>("Parameters").isHidden(); }));
    }

    void a_fault_keeps_the_window_small_offers_its_remedy_and_leaves_with_its_scene() {
        Driver app("overlap");
        app.window.resize(900, 500);
        app.press_tool("play");
        QVERIFY(Driver::eventually([&] { return app.find<QPushButton>("banner remedy").isVisible(); }));
        QCOMPARE(app.window.size(), QSize(900, 500));
        app.session.open("gas");
        QVERIFY(Driver::eventually([&] { return app.find<QDockWidget>("Explain").isHidden(); }));
    }

    void space_plays_after_a_jump_in_the_timeline() {
        Driver app("gas", {"particles.0.count=10", "view.pace=max"});
        play_until(app, 20);
        app.find<QLineEdit>("timeline entry").setFocus();
        app.type("timeline", "5");
        QVERIFY(Driver::eventually([&] { return app.shown().sample.step == 5; }));
        press(Qt::Key_Space);
        QVERIFY(Driver::eventually([&] { return app.shown().sample.step > 20; }));
    }

    void a_formula_is_edited_as_the_run_goes_on() {
        Driver app("typed-force", {"particles.0.count=300"});
        play_until(app, 5);
        app.type("formula.pair", "push * x");
        QVERIFY(app.find<QLabel>("formula.pair error").text().contains("'x'"));
        app.type("formula.pair", "push * (7 - r)");
        app.type("formula.constants.push", "2");
        QVERIFY(Driver::eventually([&] { return plots_of(app).back()->chart().series.at(1).points.back().y() == 2; }));
        QCOMPARE(app.shown().sample.step, 5);
    }

    void an_obstacle_is_dragged() {
        Driver app("particles = [{positions = [[4, 4, 4]]}]\nobstacle = [{radius = 2}]");
        app.press_tool("drag");
        Viewport& view = app.window.viewport();
        const QPoint middle = view.rect().center();
        QTest::mousePress(&view, Qt::LeftButton, {}, middle);
        QTest::mouseMove(&view, middle + QPoint(60, 0));
        QTest::mouseRelease(&view, Qt::LeftButton, {}, middle + QPoint(60, 0));
        QVERIFY(Driver::eventually([&] { return app.shown().run->scene.vector("obstacle.0.centre").x > 0.5; }));
    }

    void no_two_controls_share_a_name() {
        Driver app("brownian", {"langevin.temperature=1"});
        std::set<std::string> names;
        for (const ParameterRow& row : physics_rows(*app.shown().run))
            QVERIFY2(names.insert(row.parameter.label).second, row.parameter.label.c_str());
    }
};

const test::Suite<WorkbenchTest> workbench_suite;

#include "workbench_test.moc"
