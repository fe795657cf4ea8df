#include "input/support.hpp"
#include "io/run/parse.hpp"
#include "io/run/run.hpp"
#include "io/run/sweep.hpp"

namespace voltgrid::test {
namespace {

using namespace io;

Document lens(const std::string& more = "") {
  return Document::parse(R"({"geometry": {"file": "lens.png"},
    "electrodes": [{"name": "anode", "blob": 1, "voltage": 100}, {"name": "grid 1.5", "blob": 2, "charge": 0},
                   {"name": "=sum", "blob": 3, "voltage": 0}])" +
                             more + "}",
                         "lens.json");
}

Run with(const std::vector<std::string>& assignments) {
  Document document = lens();
  for (const std::string& assignment : assignments) document.set(assignment);
  return validate(document);
}

Run with_voltages(const std::vector<std::string>& voltages) {
  return validate(Document::for_picture("drawings/lens.png", voltages));
}

}  // namespace

TEST_CASE("A byte-order mark, CRLF and comments change nothing") {
  const Document saved = Document::parse(
      "\xef\xbb\xbf// A lens\r\n{\"a\": /* 1,5 */ \"x//y\", // \"b\": 1\r\n\"b\": 2}\r\n", "a");
  CHECK(json_text(saved.json()) == R"({"a":"x//y","b":2})");
  CHECK(saved.place("b") == "a, line 3: b");
}

TEST_CASE("A syntax error gives its line and the cure") {
  const std::vector<std::pair<std::string, std::string>> slips{
      {R"("a": 1, "a": 2})", "duplicate of the one on line 2; remove one"},
      {R"("a": 1,5})", "decimal point"},
      {R"("a": -1,5e-3, "b": 1})", "decimal point"},
      {R"("a": [0,05, 1]})", "decimal point"},
      {R"("sweep": {"a": [0,5, 1, 1,5]}})", "decimal points"},
      {R"("a": 1,})", "remove the comma"},
      {R"("a": [1, ]})", "remove the comma"},
      {R"("a": 1 "b": 2})", "missing comma"},
      {R"("a": .5})", "-0.5"},
      {R"("a": 5mm})", "without a unit"},
      {R"("a": True})", "lower case"},
      {R"(a: 1})", "double quotes"},
      {R"('a': 1})", "plain double quotes"},
      {R"(“a”: 1})", "plain double quotes"},
      {R"("a": "C:\data"})", "for a backslash"},
      {"\"a\": \"\xb5m\"}", "save the file as UTF-8"},
      {"\"a\": \"b,\n\"c\": 1}", "close the text"},
      {"# note\n}", "begin a comment with //"},
      {R"("a": 1e999})", "smaller number"},
      {R"("a": {})", "close every"},
      {R"("a": )" + std::string(100000, '['), "at most 64 deep"}};
  for (const auto& slip : slips) {
    INFO(slip.first.substr(0, 40));
    CHECK_THAT(refusal([&] { return Document::parse("{\n" + slip.first, "a.json"); }),
               ContainsSubstring("a.json, line 2: ") && ContainsSubstring(slip.second));
  }
  CHECK_THAT(refusal([] { return Document::parse(std::string("\xff\xfe{\0}\0", 6), "a"); }),
             ContainsSubstring("UTF-16"));
  CHECK_THAT(refusal([] { return Document::parse("", "a"); }), ContainsSubstring("geometry"));
  CHECK_THAT(refusal([] { return Document::parse("[]", "a"); }), ContainsSubstring("one object"));
  CHECK_THAT(refusal([] { return Document::parse(std::string(max_run_file_bytes + 1, ' '), "a"); }),
             ContainsSubstring("16 MiB"));
  CHECK_THAT(refusal([] { return Document::read("no such file.json"); }), ContainsSubstring("No such file"));
}

TEST_CASE("Any key can be set with --set") {
  const Run run =
      with({"solver.tolerance=1e-6", "solver.method=sor", "electrodes.anode.voltage=+5",
            "electrodes.grid 1.5.charge=.5", "electrodes.=sum.voltage=3", "electrodes[2].name=a=b",
            R"(dielectrics.0={"blob": 4, "permittivity": 2})", "output.picture=false"});
  CHECK(run.solver.tolerance == 1e-6);
  CHECK(run.solver.method == Method::Sor);
  CHECK(run.electrodes[0].voltage == 5);
  CHECK(run.electrodes[1].charge == 0.5);
  CHECK(run.electrodes[2].voltage == 3);
  CHECK(run.electrodes[2].name == "a=b");
  CHECK(run.dielectrics.at(0).permittivity == 2);
  CHECK_FALSE(run.output.picture);
  CHECK(with({"electrodes.1.charge=null", "electrodes.1.voltage=7"}).electrodes[1].voltage == 7);
  CHECK(with({"electrodes.anode=null"}).electrodes.size() == 2);
}

TEST_CASE("Setting one side leaves the others") {
  const Run run = with({"boundary=insulating", "boundary.y_max.voltage=5"});
  CHECK(run.sides[0].kind == Side::Kind::Insulating);
  CHECK(run.sides[3].kind == Side::Kind::Fixed);
  CHECK(run.sides[3].voltage == 5);
  CHECK(with({"boundary.x=open"}).sides[2].kind == Side::Kind::Fixed);
  CHECK(with({"boundary.voltage=2", "boundary.x=open"}).sides[2].voltage == 2);
}

TEST_CASE("A bad --set is named in its refusal") {
  const std::vector<std::pair<std::string, std::string>> slips{
      {"solver.tolerence=1e-6", R"(did you mean "tolerance")"},
      {"solver.tolerence=null", R"(did you mean "tolerance")"},
      {"solvr.tolerance=1e-6", R"(did you mean "solver")"},
      {"tolerance=1e-6", "belongs at solver.tolerance"},
      {"electrodes.anod.voltage=1", R"(did you mean "anode")"},
      {"electrodes.7.voltage=1", "3 entries count from 0"},
      {"electrodes.anode.voltage=1,5", "decimal point"},
      {"electrodes.anode.charge=1", "keep only one"},
      {"geometry.file[0]=1", "not a list"},
      {"geometry.cell_size=[1,", "syntax error"},
      {"solver", "write the key, ="},
      {"=1", "write a key"}};
  for (const auto& slip : slips)
    CHECK_THAT(refusal([&] { return with({slip.first}); }),
               ContainsSubstring("--set " + slip.first) && ContainsSubstring(slip.second));
}

TEST_CASE("A copy of a document is independent") {
  const Document original = lens();
  Document copy = original;
  copy.set("electrodes.0.voltage=1");
  CHECK(validate(original).electrodes[0].voltage == 100);
}

TEST_CASE("A picture and its voltages make a run") {
  const Run run = with_voltages({"1=100", "2, 3=-5e1", "rest=0"});
  CHECK(run.geometry.file == "drawings/lens.png");
  CHECK(run.output.file == "lens.h5");
  CHECK(run.inputs == std::vector<std::filesystem::path>{"drawings/lens.png"});
  CHECK(std::get<Selector::Blobs>(run.electrodes[1].selector.what).numbers ==
        std::vector<std::int64_t>{2, 3});
  CHECK(run.electrodes[1].voltage == -50);
  CHECK(run.electrodes[1].name == "blobs 2 and 3");
  CHECK(std::holds_alternative<Selector::RestOfBlobs>(run.electrodes[2].selector.what));
  CHECK(with_voltages({"#ff0000=1"}).geometry.reading == Reading::Colors);

  CHECK(with_voltages({}).electrodes.at(0).voltage == 1);
  CHECK_THAT(with_voltages({}).notes.at(0), ContainsSubstring("every blob is at 1 V"));
  CHECK(validate(Document::for_picture("volume.h5", {})).output.file == "volume.result.h5");

  for (const std::string argument :
       {"100", "1=1,5", "1=5V", "1=nan", "1=", "=1", "0=1", "-1=1", "1,=1", "all=1"})
    CHECK_THAT(refusal([&] { return with_voltages({argument}); }),
               ContainsSubstring("--voltage " + argument));
}

TEST_CASE("A sweep gives every combination, the last key fastest") {
  const Sweep sweep(
      lens(R"(, "sweep": {"electrodes.anode.voltage": [0,50,100], "solver.method": ["cg", "sor"]})"));
  REQUIRE(sweep.size() == 6);
  CHECK(sweep.keys() == std::vector<std::string>{"electrodes.anode.voltage", "solver.method"});
  CHECK_FALSE(sweep.only_electrodes());
  CHECK(json_text(sweep.value(4, 0)) == "100");
  for (const int point : {0, 1, 2, 3, 4, 5}) {
    const Run run = validate(sweep.document(point));
    CHECK(run.electrodes[0].voltage == 25 * (point - point % 2));
    CHECK(run.solver.method == (point % 2 == 0 ? Method::Cg : Method::Sor));
    CHECK_FALSE(run.has_sweep);
  }
  CHECK(Sweep(lens(R"(, "sweep": {"electrodes[1].charge": [1], "electrodes.anode.voltage": [0, 1]})"))
            .only_electrodes() == std::vector<std::size_t>{0, 1});
}

TEST_CASE("A sweep's bad key is refused at once, and a bad value only at its point") {
  const auto sweep = [](const std::string& keys) { return Sweep(lens(",\n\"sweep\": {" + keys + "}")); };
  const std::vector<std::pair<std::string, std::string>> slips{
      {"", "needs keys"},
      {R"("solver.methd": ["cg"])", R"(did you mean "method")"},
      {R"("electrodes.anode.volts": [1])", R"(did you mean "voltage")"},
      {R"("solver.method": "cg")", "must be a list"},
      {R"("execution.threads": [1, 2])", "--set"},
      {R"("electrodes.0.voltage": [1], "electrodes.anode.voltage": [1])", "would overwrite"}};
  for (const auto& slip : slips)
    CHECK_THAT(refusal([&] { return sweep(slip.first); }),
               ContainsSubstring("line 4") && ContainsSubstring(slip.second));

  const Sweep tolerances = sweep(R"("solver.tolerance": [-1, 1e-4])");
  CHECK_THAT(refusal([&] { return validate(tolerances.document(0)); }), ContainsSubstring("positive"));
  CHECK(validate(tolerances.document(1)).solver.tolerance == 1e-4);
}

}  // namespace voltgrid::test
