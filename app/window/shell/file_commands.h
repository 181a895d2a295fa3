#pragma once

#include "app/window/shell/window_parts.h"

#include <string>

class QMenu;

namespace nanscope {

class ChangeHistory;
class EditorPanel;
class SceneDraft;

/// Opens and saves, keeps the recent files, and sees that no work is lost.
class FileCommands : public QObject {
public:
    FileCommands(WindowParts parts, ChangeHistory& changes, EditorPanel& editor, SceneDraft& draft);

    /// False if the user stays with the scene that is open.
    bool start_new_scene();
    void open(const QString& input);
    /// Several are the files of a series.
    void open_all(const QStringList& inputs);
    /// With the columns of the file that is open, which is one of it.
    void open_series(const std::string& pattern);
    /// Opens the particle file again with the columns that the user names.
    void choose_columns();
    void choose_scene();
    void choose_file();
    void choose_folder();
    void choose_program();
    void fill_with_recent(QMenu& menu);
    /// Call this when a file has been opened or saved.
    static void remember(const std::string& path);

    /// The kernel, where that is being edited; else the scene.
    void save();
    bool save_scene_as();
    void save_run(bool as_reproducer);
    /// True if nothing is unsaved, or the user saves it or agrees to lose it.
    bool may_leave_scene();

private:
    /// How the file that is open is read.
    Texts reading_assignments() const;
    void write_scene(const std::string& path);

    WindowParts parts_;
    ChangeHistory& changes_;
    EditorPanel& editor_;
    SceneDraft& draft_;
};

} // namespace nanscope
