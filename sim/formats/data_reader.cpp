#include "sim/base/text.h"
#include "sim/formats/atom_columns.h"
#include "sim/formats/atom_styles.h"
#include "sim/formats/frame_reader.h"
#include "sim/formats/row_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace nanscope {

namespace {

std::vector<ColumnRole> roles_named(std::string_view names) {
    std::vector<ColumnRole> roles;
    std::ranges::transform(split(names, " "), std::back_inserter(roles), ColumnRole::named);
    return roles;
}

/// A label that a Type Labels section gives may stand for its type's number anywhere below it.
struct TypeNumbers {
    std::map<std::string, std::string, std::less<>> by_label;

    std::string of(std::string_view word) const {
        const auto found = by_label.find(word);
        return found == by_label.end() ? std::string(word) : found->second;
    }
};

constexpr std::string_view other_styles_advice = "Name its style with --atom-style, or its columns with --columns";

class DataReader {
public:
    DataReader(InputStream& stream, const ReadOptions& options, ParticleFile& file)
        : stream_(stream), options_(options), file_(file) {}

    void read() {
        const std::string title = lower_case(stream_.line());
        if (const std::size_t at = title.find("units = "); at != std::string::npos)
            file_.units = title.substr(at + 8, title.find_first_of(" ,", at + 8) - at - 8);
        advance();
        while (!words_.empty() && !is_heading())
            read_header_line();
        if (!counts_.contains("atoms"))
            throw stream_.error("this is no LAMMPS data file: below its first line, which is a title, none says how "
                                "many atoms there are");
        while (!words_.empty())
            read_section();
        if (std::ssize(file_.particles.positions) != counts_["atoms"])
            throw TruncatedFile("the file has no Atoms section; is it truncated?", stream_.where());
        if (std::ssize(file_.bonds) != counts_["bonds"])
            throw TruncatedFile("the file has no Bonds section; is it truncated?", stream_.where());
        finish();
    }

private:
    void split_line() {
        const std::size_t mark = stream_.line().find('#');
        // Old programs print NaN as 1.#QNAN.
        const bool is_comment = mark != std::string_view::npos && !stream_.line().substr(0, mark).ends_with("1.");
        split_words(stream_.line().substr(0, is_comment ? mark : std::string_view::npos), words_);
        comment_ = is_comment ? trimmed(stream_.line().substr(mark + 1)) : "";
        if (const Words label = words_.empty() ? split(comment_, " ") : Words();
            label.size() == 4 && label[0] == "type" && label[2] == "is")
            labels_[std::string(label[1])] = label[3];
    }

    /// To the next line with more than a comment; at the end there are no words. `rows` takes the plain rows on the
    /// way.
    void advance(RowReader* rows = nullptr) {
        for (words_.clear(); words_.empty() && stream_.next_line();)
            if (const auto rest = rows ? rows->scan() : std::nullopt; rest && (rest->empty() || rest->front() == '#'))
                rows->keep();
            else
                split_line();
    }

    bool is_heading() const {
        return std::isalpha(static_cast<unsigned char>(words_[0][0])) &&
               std::none_of(words_.begin() + 1, words_.end(),
                            [](std::string_view word) { return parse_printed_number(word).has_value(); });
    }

    void read_header_line() {
        std::string name;
        Numbers numbers;
        for (const std::string_view word : words_)
            if (const std::optional<double> number = parse_printed_number(word); number && name.empty())
                numbers.push_back(*number);
            else
                name += (name.empty() ? "" : " ") + lower_case(word);
        const auto cell = [&]() -> UnitCell& {
            file_.cell_origin = stream_.where();
            return file_.cell ? *file_.cell : file_.cell.emplace(UnitCell{.origin = Vec3(-0.5)});
        };
        if (const int axis = name[0] - 'x';
            numbers.size() == 2 && (name == "xlo xhi" || name == "ylo yhi" || name == "zlo zhi")) {
            cell().origin[axis] = numbers[0];
            cell().edges[axis][axis] = numbers[1] - numbers[0];
        } else if (numbers.size() == 3 && name == "xy xz yz") {
            cell().edges[1].x = numbers[0];
            cell().edges[2].x = numbers[1];
            cell().edges[2].y = numbers[2];
        } else if (numbers.size() == 3 &&
                   (name == "avec" || name == "bvec" || name == "cvec" || name == "abc origin")) {
            (name == "abc origin" ? cell().origin : cell().edges[name[0] - 'a']) =
                Vec3{numbers[0], numbers[1], numbers[2]};
        } else if (numbers.size() == 1 && !name.empty()) {
            counts_[name] = count_in(stream_, words_[0], "the number of " + in_quotes(name), most_particles);
        } else {
            stream_.refuse_line(
                fmt::format("{} is no header line of a LAMMPS data file", in_quotes(trimmed(stream_.line()))));
        }
        advance();
    }

    /// Up to the next heading. Returns how many there were.
    std::int64_t read_rows(std::size_t least_words, const std::function<void()>& read) {
        std::int64_t count = 0;
        for (; !words_.empty() && !is_heading(); advance(), ++count) {
            if (words_.size() < least_words)
                stream_.refuse_line(fmt::format("this row has {} where {} are expected",
                                                counted(std::ssize(words_), "column"), least_words));
            read();
        }
        return count;
    }

    void read_particles(std::vector<ColumnRole> roles, ParticleFile& file) {
        RowReader rows(stream_, std::move(roles), file, counts_["atoms"]);
        for (; !words_.empty() && !is_heading(); advance(&rows))
            rows.read(words_);
        rows.finish();
    }

    void check_count(const std::string& section, const std::string& counted_as, std::int64_t found) {
        if (const std::int64_t stated = counts_[counted_as]; found != stated)
            throw TruncatedFile(fmt::format("{}the header announces {} {}, but the {} section has {}",
                                            words_.empty() && found < stated ? "the file is truncated: " : "",
                                            with_commas(stated), counted_as, section, with_commas(found)),
                                stream_.where());
    }

    void read_section() {
        const std::string title = join(Texts(words_.begin(), words_.end()), " "), name = lower_case(title);
        const std::string comment = lower_case(comment_), hint = comment.substr(0, comment.find_first_of(" \t"));
        if (!sections_.insert(name).second)
            throw stream_.error(fmt::format("the section {} comes twice", in_quotes(title)));
        advance();
        if (name == "atoms")
            check_count(title, "atoms", read_atoms(comment));
        else if (name == "velocities")
            check_count(title, "atoms", read_velocities());
        else if (name == "bonds")
            check_count(title, "bonds", read_rows(4, [this] { read_bond(); }));
        else if (name == "angles")
            check_count(title, "angles", read_rows(5, [this] {
                            file_.angles.push_back({id_in(2), id_in(3), id_in(4)});
                        }));
        else if (name == "angle coeffs")
            read_coefficients(file_.angle_coefficients, hint, {}, 1);
        else if (name == "masses")
            read_rows(2, [this] { read_mass(); });
        else if (name == "atom type labels")
            read_rows(2, [this] { read_atom_label(); });
        else if (name == "bond type labels")
            read_bond_labels();
        else if (name == "pair coeffs" || name == "pairij coeffs")
            read_coefficients(file_.pair_coefficients, hint, atom_types_, name == "pairij coeffs" ? 2 : 1);
        else if (name == "bond coeffs")
            read_coefficients(file_.bond_coefficients, hint, bond_types_, 1);
        else
            file_.notes.push_back(fmt::format("{}: ignoring the section {}, with {}", stream_.name(), in_quotes(title),
                                              counted(read_rows(1, [] {}), "row")));
    }

    std::int64_t id_in(std::size_t word) const { return count_in(stream_, words_[word], "an id", largest_id); }

    void read_atom_label() {
        const std::string number(words_[0]), label(words_[1]);
        labels_[number] = label;
        atom_types_.by_label[label] = number;
    }

    void read_bond_labels() {
        read_rows(2, [this] { bond_types_.by_label[std::string(words_[1])] = words_[0]; });
        file_.notes.push_back(fmt::format("{}: bond types keep their numbers, not their labels", stream_.name()));
    }

    void read_bond() {
        const std::optional<std::int64_t> type = parse_integer(bond_types_.of(words_[1]));
        if (!type)
            throw stream_.error(fmt::format("the bond type {} is neither a number nor among the Bond Type Labels above",
                                            in_quotes(words_[1])));
        file_.bonds.push_back({id_in(2), id_in(3), *type});
    }

    void read_mass() {
        const double mass = masses_[atom_types_.of(words_[0])] = number_in(stream_, words_[1]);
        if (mass < 0)
            throw stream_.error(fmt::format("the mass must not be negative, but is {}", mass));
        if (!comment_.empty() && comment_.find_first_of(" \t.") == std::string_view::npos)
            labels_.emplace(words_[0], comment_);
    }

    std::int64_t read_velocities() {
        // For an ellipsoid, say, the last three are its angular momentum.
        std::vector<ColumnRole> roles = roles_named(words_.size() == 7 && (has_spins_ || !sections_.contains("atoms"))
                                                        ? "id vx vy vz omegax omegay omegaz"
                                                        : "id vx vy vz");
        if (words_.size() > roles.size() && !is_heading())
            file_.notes.push_back(stream_.name() + ": ignoring the Velocities section's columns after vx, vy and vz");
        roles.resize(std::max(roles.size(), words_.size()), {ColumnRole::Field::Skipped});
        read_particles(std::move(roles), motions_);
        return std::ssize(motions_.particles.ids);
    }

    void read_coefficients(Coefficients& section, const std::string& style, const TypeNumbers& known,
                           std::ptrdiff_t types) {
        section.style = style;
        read_rows(static_cast<std::size_t>(types), [&] {
            Numbers numbers;
            std::transform(words_.begin() + types, words_.end(), std::back_inserter(numbers),
                           [](std::string_view word) { return parse_number(word).value_or(NAN); });
            Texts named;
            std::transform(words_.begin(), words_.begin() + types, std::back_inserter(named),
                           [&](std::string_view word) { return known.of(word); });
            section.rows.emplace_back(named, numbers);
        });
    }

    /// For a section whose width none of the common styles has.
    std::vector<ColumnRole> search_columns(const std::string& why) {
        const InputStream::Place first_row = stream_.line_place();
        AtomColumnSearch search(words_.size(), counts_["atom types"], file_.cell);
        read_rows(words_.size(), [&] { search.look_at(words_); });
        stream_.go_to(first_row);
        advance();
        const std::string fitting = search.styles().empty() ? "none of the others" : join(search.styles(), ", ");
        const std::optional<std::vector<ColumnRole>> roles = search.agreed_columns();
        if (!roles)
            stream_.refuse_line(
                fmt::format("the Atoms section names no style. It has no common one, as {}, and it fits "
                            "{}. {}",
                            why, fitting, other_styles_advice));
        const auto x = std::ranges::find(*roles, "x", &ColumnRole::name) - roles->begin();
        file_.notes.push_back(
            fmt::format("{}: the Atoms section names no style; its columns fit {}, so the positions are "
                        "taken from the columns {} to {}",
                        stream_.name(), fitting, x + 1, x + 3));
        return *roles;
    }

    std::vector<ColumnRole> guess_columns() {
        const std::size_t width = words_.size() - (words_.size() >= 8 ? 3 : 0);
        if (width < 5 || width > 7)
            return search_columns("it has " + counted(std::ssize(words_), "column"));
        if (!std::all_of(words_.begin() + static_cast<std::ptrdiff_t>(width), words_.end(),
                         [](std::string_view word) { return parse_integer(word).has_value(); }))
            return search_columns("its last three columns are not whole image flags");
        const std::string style = guess_common_style(width, stream_.line_place());
        return columns_of_style(style, words_.size()).value();
    }

    /// The one that all rows could be in, judged by which columns hold whole numbers and types. `width` is without the
    /// image flags.
    std::string guess_common_style(std::size_t width, const InputStream::Place& first_row) {
        if (width == 5 && words_.size() > width)
            file_.notes.push_back(stream_.name() +
                                  ": the Atoms section names no style; its columns fit atomic, with image flags");
        if (width == 5)
            return "atomic";
        const std::string plain = width == 6 ? "charge" : "sphere", molecular = width == 6 ? "bond" : "full";
        const auto is_type = [&](std::string_view word) {
            const std::optional<std::int64_t> number = parse_integer(word);
            return number ? *number >= 1 && (*number <= counts_["atom types"] || counts_["atom types"] == 0)
                          : !parse_printed_number(word);
        };
        bool may_be_plain =
                 counts_["bonds"] + counts_["bond types"] + counts_["angles"] == 0 && (width == 6 || masses_.empty()),
             may_be_molecular = true;
        read_rows(width, [&] {
            may_be_plain &= is_type(words_[1]) &&
                            (width == 6 || (number_in(stream_, words_[3]) > 0 && !words_[2].starts_with('-')));
            may_be_molecular &= parse_integer(words_[1]).has_value() && is_type(words_[2]);
        });
        stream_.go_to(first_row);
        advance();
        if (may_be_plain == may_be_molecular)
            throw stream_.error(fmt::format("the Atoms section names no style, and its columns fit {0} {1} {2} {3}: "
                                            "settle it with --atom-style {1} or --atom-style {3}",
                                            may_be_plain ? "both" : "neither", plain, may_be_plain ? "and" : "nor",
                                            molecular));
        file_.notes.push_back(fmt::format("{}: the Atoms section names no style; its columns fit {}", stream_.name(),
                                          may_be_plain ? plain : molecular));
        return may_be_plain ? plain : molecular;
    }

    /// The file knows its style best, but only the user can say what a hybrid is made of. A comment that does not start
    /// with a style is a remark.
    std::vector<ColumnRole> choose_columns(const std::string& comment) {
        if (!options_.columns.empty()) {
            if (options_.columns.size() != words_.size())
                stream_.refuse_line(columns_complaint(options_.columns, words_.size()));
            return roles_of_given_columns(options_.columns, stream_.name());
        }
        const std::string& given = options_.atom_style;
        const auto own = columns_of_style(comment, words_.size()), asked = columns_of_style(given, words_.size());
        if (!given.empty() && !asked)
            throw InputError(unknown_atom_style(given), {stream_.name()});
        if (own && !(comment.starts_with("hybrid") && given.starts_with("hybrid")))
            return *own;
        return asked ? *asked : guess_columns();
    }

    std::int64_t read_atoms(const std::string& comment) {
        if (words_.empty() || is_heading())
            return 0;
        std::vector<ColumnRole> roles = choose_columns(comment);
        const Location first_row = stream_.where();
        const auto has = [&](ColumnRole::Field field) {
            return std::ranges::count(roles, field, &ColumnRole::field) > 0;
        };
        if (!has(ColumnRole::Field::Id))
            throw stream_.error("the columns of an Atoms section start with id");
        is_sphere_ = has(ColumnRole::Field::Diameter) && has(ColumnRole::Field::Mass) && options_.columns.empty();
        has_spins_ = has(ColumnRole::Field::Diameter);
        read_particles(std::move(roles), file_);
        // They are the coordinates, if the file is of a wider style.
        for (const char* flag : {"ix", "iy", "iz"})
            if (const ExtraColumn* column = file_.extra(flag); column && !column->is_whole())
                throw InputError(
                    fmt::format("the Atoms section is of another style than it seems, as its last three columns are "
                                "not whole image flags. {}",
                                other_styles_advice),
                    first_row);
        return std::ssize(file_.particles.ids);
    }

    void place_velocities() {
        Particles &all = file_.particles, &moving = motions_.particles;
        if (moving.ids.empty() || moving.ids == all.ids) {
            all.velocities = std::move(moving.velocities);
            all.spins = std::move(moving.spins);
            return;
        }
        moving.positions.resize(moving.ids.size());
        moving.sort_by_id();
        for (const std::int64_t id : all.ids) {
            const std::optional<std::size_t> row = index_of_id(moving.ids, id);
            if (!row)
                throw InputError(fmt::format("the Velocities section lacks atom {}", id), {stream_.name()});
            all.velocities.push_back(moving.velocities[*row]);
            if (!moving.spins.empty())
                all.spins.push_back(moving.spins[*row]);
        }
    }

    void number_species() {
        if (atom_types_.by_label.empty())
            return;
        Particles& all = file_.particles;
        std::vector<std::uint32_t> places;
        for (const std::string& name : std::exchange(all.species_names, {}))
            places.push_back(all.species_index(atom_types_.of(name)));
        for (std::uint32_t& species : all.species)
            species = places[species];
    }

    /// Names replace the types' numbers only where each type has one of its own.
    void name_species() {
        Texts& names = file_.particles.species_names;
        std::set<std::string> distinct;
        for (const auto& [type, label] : labels_)
            distinct.insert(label);
        if (distinct.size() != labels_.size() ||
            !std::ranges::all_of(names, [&](const std::string& type) { return labels_.contains(type); }))
            return;
        const auto rename = [&](std::string& type) { type = labels_.contains(type) ? labels_[type] : type; };
        std::ranges::for_each(names, rename);
        for (auto& row : file_.pair_coefficients.rows)
            std::ranges::for_each(row.first, rename);
        file_.sort_species();
    }

    void finish() {
        Particles& all = file_.particles;
        place_velocities();
        number_species();
        const bool has_own_masses = !all.masses.empty();
        if (all.species.empty() && !masses_.empty() && all.size() > 0)
            file_.notes.push_back(stream_.name() +
                                  ": ignoring the Masses section, as no column is known to be the type");
        Numbers by_species;
        for (const std::string& type : all.species_names) {
            if (!has_own_masses && !masses_.empty() && !masses_.contains(type))
                throw InputError(fmt::format("the Masses section lacks the type {}", in_quotes(type)),
                                 {stream_.name()});
            by_species.push_back(masses_.contains(type) ? masses_[type] : 0);
        }
        for (std::size_t i = 0; i < all.size(); ++i)
            if (is_sphere_)
                all.masses[i] *= sphere_volume(all.radii[i]);
            else if (!has_own_masses && !masses_.empty() && !all.species.empty())
                all.masses.push_back(by_species[all.species[i]]);
        name_species();
    }

    InputStream& stream_;
    const ReadOptions& options_;
    ParticleFile& file_;
    Words words_;
    std::string_view comment_;
    std::map<std::string, std::int64_t> counts_;
    std::set<std::string> sections_;
    std::map<std::string, double> masses_;
    std::map<std::string, std::string> labels_;
    TypeNumbers atom_types_, bond_types_;
    ParticleFile motions_;   ///< the Velocities section, in its own order
    bool is_sphere_ = false; ///< the column of masses holds densities
    bool has_spins_ = false;
};

FrameParser data_parser(const ReadOptions& options) {
    return [options](InputStream& stream, ParticleFile* file) {
        if (stream.place().offset > 0 || !stream.next_line())
            return false;
        ParticleFile unwanted;
        DataReader(stream, options, file ? *file : unwanted).read();
        return true;
    };
}

} // namespace

std::unique_ptr<FrameReader> open_data_reader(InputStream stream, const ReadOptions& options) {
    return open_text_reader(std::move(stream), options, data_parser(options));
}

} // namespace nanscope
