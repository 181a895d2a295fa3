#include "app/window/shell/file_commands.h"

#include "app/session/bare_particles.h"
#include "app/session/save_scene.h"
#include "app/window/building/scene_draft.h"
#include "app/window/building/scene_parts.h"
#include "app/window/panels/editor_panel.h"
#include "app/window/shell/change_history.h"
#include "app/window/shell/columns_dialog.h"
#include "app/window/shell/gallery.h"
#include "app/window/shell/preferences.h"
#include "app/window/shell/program_commands.h"
#include "app/window/viewport/viewport.h"
#include "app/window/widgets/widgets.h"
#include "sim/base/files.h"
#include "sim/base/text.h"
#include "sim/formats/file_series.h"
#include "sim/formats/particle_format.h"
#include "sim/io/group_source.h"
#include "sim/io/input.h"
#include "sim/io/scene_file.h"

#include <QFileDialog>
#include <QFileInfo>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>

#include <filesystem>
#include <string>

namespace nanscope {

FileCommands::FileCommands(WindowParts parts, ChangeHistory& changes, EditorPanel& editor, SceneDraft& draft)
    : QObject(&parts.window), parts_(std::move(parts)), changes_(changes), editor_(editor), draft_(draft) {}

bool FileCommands::start_new_scene() {
    if (!may_leave_scene())
        return false;
    parts_.session.attach(new_scene());
    return true;
}

void FileCommands::open(const QString& input) {
    if (!input.isEmpty())
        open_all({input});
}

void FileCommands::open_all(const QStringList& inputs) {
    if (inputs.isEmpty() || !may_leave_scene())
        return;
    Texts paths;
    for (const QString& input : inputs)
        paths.push_back(input.toStdString());
    const std::optional<std::string> columns = ask_for_unknown_columns(&parts_.window, paths[0]);
    if (!columns)
        return;
    const Texts assignments = columns->empty() ? Texts() : Texts{*columns};
    if (paths.size() == 1)
        parts_.session.open(paths[0], assignments);
    else
        parts_.attempt([&] { parts_.session.attach(read_inputs(paths, assignments)); });
}

Texts FileCommands::reading_assignments() const {
    const Scene& scene = parts_.shown.run->scene;
    Texts assignments;
    for (const std::string& key :
         {keys::group::columns.of(0).name, keys::group::atom_style.of(0).name, std::string(keys::follow)})
        if (scene.has(key))
            assignments.push_back(key + '=' + toml_text(scene.find(key).value()));
    return assignments;
}

void FileCommands::open_series(const std::string& pattern) {
    if (may_leave_scene())
        parts_.session.open(pattern, reading_assignments());
}

void FileCommands::choose_columns() {
    // The run may be another by the time that the dialog ends.
    const std::shared_ptr<const RunInfo> run = parts_.shown.run;
    const std::string input = particle_input(*run), key = keys::group::columns.of(0);
    std::optional<ColumnPreview> preview = input.empty() ? std::nullopt : preview_of_input(input);
    if (!preview)
        return parts_.say(tr("Only a table or a NumPy array has columns to name"));
    const std::string before = run->scene.has(key) ? run->scene.text(key) : "";
    if (const auto given = split(before, ","); !preview->rows.empty() && given.size() == preview->rows[0].size())
        preview->names.assign(given.begin(), given.end());
    Texts assignments = reading_assignments();
    const std::optional<std::string> columns = ask_for_columns(&parts_.window, input, *preview);
    if (!columns || !may_leave_scene())
        return;
    assignments.push_back(key + '=' + *columns);
    parts_.attempt([&] { parts_.session.attach(read_inputs(group_files(run->scene, 0), assignments)); });
}

void FileCommands::choose_scene() {
    open(choose_from_gallery(&parts_.window, qt(parts_.shown.run->scene.name)));
}

void FileCommands::choose_file() {
    open_all(QFileDialog::getOpenFileNames(
        &parts_.window, tr("Open"), {},
        tr("Scenes, kernels, runs, particles and figures (*.toml *.cl *.cu *.cuh *.nsrun *.png %1);;All files (*)")
            .arg(qt(join(particle_file_patterns(), " ")))));
}

void FileCommands::choose_folder() {
    open(QFileDialog::getExistingDirectory(&parts_.window, tr("Open a folder of frames")));
}

void FileCommands::choose_program() {
    const Texts command = ask_for_program(&parts_.window);
    if (command.empty() || !may_leave_scene())
        return;
    Opening opening = open_program(command);
    prepare_for_window(opening);
    parts_.session.attach(opening);
}

void FileCommands::remember(const std::string& path) {
    const QFileInfo file(qt(path));
    if (!file.isFile() && !is_series(path))
        return;
    QStringList recent = preferences().value("files/recent").toStringList();
    recent.removeAll(file.absoluteFilePath());
    recent.prepend(file.absoluteFilePath());
    preferences().setValue("files/recent", recent.mid(0, 10));
}

void FileCommands::fill_with_recent(QMenu& menu) {
    menu.clear();
    for (const QString& path : preferences().value("files/recent").toStringList())
        menu.addAction(QString(path).replace('&', "&&"), this, [this, path] { open(path); });
    if (menu.isEmpty())
        menu.addAction(tr("None yet"))->setEnabled(false);
}

void FileCommands::save() {
    const std::string path = draft_.path();
    if (editor_.is_in_use())
        editor_.save();
    else if (path.empty() || draft_.is_behind_disk())
        save_scene_as();
    else if (parts_.attempt([&] { write_scene(path); }))
        parts_.say(tr("Saved %1").arg(qt(path)));
}

bool FileCommands::save_scene_as() {
    const std::string name = draft_.path().empty() ? parts_.shown.run->scene.name : draft_.path();
    return parts_.save_as(tr("Save the scene"), qt(std::filesystem::path(name).replace_extension(".toml").string()),
                          tr("Scenes (*.toml)"), [this](const std::string& path) { write_scene(path); });
}

/// What the run has refused is the user's work too, and so is a text that cannot be read yet.
void FileCommands::write_scene(const std::string& path) {
    RunInfo run = *parts_.shown.run;
    if (const Scene* ahead = draft_.scene(); ahead && draft_.is_ahead_of_run()) {
        run.scene = *ahead;
        run.scene.built_in = parts_.shown.run->scene.built_in;
        run.kernel = ahead->has_table("kernel") ? run.kernel : std::nullopt;
    }
    if (draft_.scene() || run.program)
        save_scene(run, parts_.viewport.camera_settings(), path, draft_.text());
    else
        write_file(path, draft_.text());
    draft_.note_saved(path);
    changes_.setClean();
    remember(path);
}

void FileCommands::save_run(bool as_reproducer) {
    const std::string path =
        ask_where_to_save(&parts_.window, as_reproducer ? tr("Save a reproducer") : tr("Save the run"),
                          parts_.file_name(as_reproducer ? "-reproducer.nsrun" : ".nsrun"), tr("Saved runs (*.nsrun)"));
    if (path.empty())
        return;
    for (const Setting& setting : parts_.viewport.camera_settings())
        parts_.session.set(setting);
    as_reproducer ? parts_.session.save_reproducer(path) : parts_.session.save_run(path);
}

bool FileCommands::may_leave_scene() {
    if (!editor_.may_discard())
        return false;
    if (parts_.shown.run->program)
        return may_leave_program(&parts_.window, *parts_.shown.run);
    if (changes_.isClean() && !draft_.has_unsaved_typing())
        return true;
    QMessageBox box(QMessageBox::Warning, "Nanscope", tr("The scene has changes that are not saved."),
                    QMessageBox::Cancel, &parts_.window);
    QPushButton* save = box.addButton(tr("Save the scene…"), QMessageBox::AcceptRole);
    const QPushButton* discard = box.addButton(tr("Discard them"), QMessageBox::DestructiveRole);
    box.setDefaultButton(save);
    box.exec();
    return box.clickedButton() == discard || (box.clickedButton() == save && save_scene_as());
}

} // namespace nanscope
