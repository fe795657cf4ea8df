#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <set>

#include "io/result/csv.hpp"
#include "io/result/pending_files.hpp"
#include "io/result/result_reader.hpp"
#include "output/made_up.hpp"

using namespace voltgrid;
using Catch::Matchers::ContainsSubstring;
namespace fs = std::filesystem;

namespace {

struct Folder {
  Folder() {
    std::string pattern = fs::temp_directory_path() / "voltgrid-XXXXXX";
    path = mkdtemp(pattern.data());
  }
  ~Folder() { fs::remove_all(path); }

  [[nodiscard]] std::set<std::string> names() const {
    std::set<std::string> found;
    for (const auto& entry : fs::directory_iterator(path)) found.insert(entry.path().filename());
    return found;
  }

  fs::path path;
};

std::string text_of(const fs::path& path) {
  std::string text;
  std::getline(std::ifstream(path), text);
  return text;
}

template <class T>
std::vector<T> whole(const Domain& domain, const io::LayerReader<T>& read, int components = 1) {
  std::vector<T> values(domain.cell_count() * components);
  read(io::all_layers(domain), values);
  return values;
}

void write(const fs::path& path, const io::Fields& fields) {
  io::Summary summary;
  summary.domain = fields.domain;
  summary.electrodes = {"foil"};
  summary.convergence.residual_history = {1, 1e-9};
  summary.convergence.history_iterations = {0, 5};
  io::Output output;
  output.unit_potentials = true;
  io::ResultWriter writer(path, summary, {"1.2.3", "{}", {"mm", 1e-3}, ""}, output);
  writer.write_fields(fields);
  writer.write_unit_potential(0, fields.potential);
  writer.finish(summary);
}

}  // namespace

TEST_CASE("a result of several slabs reads back as it was written") {
  const Domain domain = GENERATE(Domain{2, {901, 703, 1}, {1, 2, 1}, {-3, 4, 0}}, Domain{2, {1, 1, 1}},
                                 Domain{3, {101, 83, 71}, {1, 2, 3}, {4, 5, 6}});
  const Folder folder;
  const io::Fields fields = test::ramp(domain);
  write(folder.path / "a.h5", fields);

  const io::StoredResult stored = io::read_result(folder.path / "a.h5");
  CHECK(stored.fields.domain.cells == domain.cells);
  CHECK(stored.fields.domain.cell_size == domain.cell_size);
  CHECK(stored.fields.domain.origin == domain.origin);
  CHECK(stored.electrodes == std::vector<std::string>{"foil"});
  CHECK(stored.provenance.length_unit.metres == 1e-3);
  const int d = domain.dimensions;
  CHECK((whole(domain, stored.fields.potential) == whole(domain, fields.potential)));
  CHECK((whole(domain, stored.unit_potentials.at(0)) == whole(domain, fields.potential)));
  CHECK((whole(domain, stored.fields.field, d) == whole(domain, fields.field, d)));
  CHECK((whole(domain, stored.fields.regions) == whole(domain, fields.regions)));
}

TEST_CASE("a value that is not finite is never written") {
  const double bad = GENERATE(NAN, INFINITY);
  const Folder folder;
  io::Fields fields = test::ramp({2, {40, 30, 1}});
  fields.field = test::reader_of<double>(
      fields.domain, 2, [=](test::Cell at, int) { return at == test::Cell{39, 29, 0} ? bad : 0; });
  CHECK_THROWS_WITH(write(folder.path / "a.h5", fields), ContainsSubstring("/electric_field"));
}

TEST_CASE("an earlier file changes only on commit") {
  const Folder folder;
  const fs::path path = folder.path / "a.csv";
  std::ofstream(path) << "old";
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  const bool commit = GENERATE(false, true);
  {
    io::PendingFiles files;
    files.add(path).write("new");
    CHECK(text_of(path) == "old");
    if (commit) files.commit();
  }
  CHECK(text_of(path) == (commit ? "new" : "old"));
  CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(folder.names() == std::set<std::string>{"a.csv"});
}

TEST_CASE("two writers of one name do not mix, and a killed one's leftovers go") {
  const Folder folder;
  const fs::path path = folder.path / "a.csv";
  std::ofstream(folder.path / ".a.csv.partial0") << "left by a kill";
  io::PendingFiles first, second;
  const io::PendingFile& slow = first.add(path);
  second.add(path).write("second");
  slow.write("first");
  second.commit();
  CHECK(text_of(path) == "second");
  first.commit();
  CHECK(text_of(path) == "first");
  CHECK(folder.names() == std::set<std::string>{"a.csv"});
}

TEST_CASE("an output goes through a link, but never onto an input") {
  const Folder folder;
  const fs::path real = folder.path / "real", link = folder.path / "link";
  std::ofstream(real) << "old";
  fs::create_symlink(real, link);
  CHECK_THROWS_AS(io::PendingFiles({real}).add(link), InputError);

  io::PendingFiles files;
  const io::PendingFile& file = files.add(link);
  CHECK_THROWS_WITH(files.add(real), ContainsSubstring("two outputs"));
  CHECK_THROWS_WITH(file.require_space(std::uintmax_t{1} << 62), ContainsSubstring("not enough disk space"));
  file.write("new");
  files.commit();
  CHECK(fs::is_symlink(link));
  CHECK(text_of(real) == "new");
}

TEST_CASE("text in a CSV stays text and numbers keep their digits") {
  io::Csv csv;
  csv.text("plain").text("a,\"b\"").text("=1+1").text(" -x").text("@a\nb").text("a=b").blank();
  csv.number(-0.1).number(1.0 / 3).end_row();
  CHECK(csv.str() == "plain,\"a,\"\"b\"\"\",'=1+1,' -x,\"'@a\nb\",a=b,,-0.1,0.3333333333333333\n");
}
