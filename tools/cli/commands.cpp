#include "commands.hpp"

#include <array>

namespace onepath::cli {
namespace {

constexpr std::array<Command, 17> commands{{
    {"run", "PIPELINE.json [INPUT...] [-o OUT]", "Run a pipeline, one job for each input file",
     "  onepath run examples/features.json tile.laz -o out/\n"
     "  onepath run examples/features.json tiles/ -o out/ --profile --report report.json\n"
     "  onepath run examples/features.json tile.laz -o normals.laz --backend cpu\n",
     run},
    {"apply", "OP[:key=value,...]... INPUT... [-o OUT]", "Run operators without a pipeline file",
     "  onepath apply points.features:k=30 tiles/ -o out/\n"
     "  onepath apply 'points.features:features=[planarity]' points.render:color=planarity "
     "tile.laz\n",
     apply},
    {"plan", "PIPELINE.json [INPUT...]", "Show each job's path, its reason, memory and transfers",
     "  onepath plan examples/features.json tile.laz\n", plan},
    {"validate", "PIPELINE.json", "Check a pipeline without running it",
     "  onepath validate examples/features.json\n", validate},
    {"import-pdal", "PDAL.json [-o FILE]", "Convert a PDAL pipeline, and say what is missing",
     "  onepath import-pdal pdal.json -o pipeline.json\n"
     "  onepath import-pdal pdal.json --set filters.reprojection.out_srs=EPSG:2154 --partial\n",
     import_pdal},
    {"report", "REPORT.json... [--merge FILE] [--html FILE]",
     "Print a run's profile, compare runs, merge shards, or make a page",
     "  onepath report report.json --html report.html\n"
     "  onepath report before.json after.json\n"
     "  onepath report shard-*.json --merge all.json\n",
     report},
    {"dashboard", "", "Show running batches and past runs in a browser",
     "  export ONEPATH_HISTORY=~/onepath-runs\n"
     "  onepath run examples/features.json tiles/ -o out/ &\n"
     "  onepath dashboard\n",
     show_dashboard},
    {"ops", "[NAME]", "List the operators, or show one with its parameters",
     "  onepath ops\n  onepath ops points.features\n", ops},
    {"schema", "pipeline|report|history", "Print the JSON Schema of one of onepath's formats",
     "  onepath schema pipeline --plugin-dir my-plugins > pipeline.schema.json\n", schema},
    {"devices", "", "Show the CPU and the GPUs, and why a backend cannot be used",
     "  onepath devices --json\n", devices},
    {"info", "FILE", "Show what a file holds, from its header",
     "  onepath info tile.laz\n  onepath info scan.csv --as points\n", info},
    {"sample", "points|image OUT [--size N]", "Write a synthetic input",
     "  onepath sample points tile.laz --size 5000000\n  onepath sample image photo.jpg --size "
     "4000\n",
     sample},
    {"plugins", "", "List the libraries that loaded, from where, and why others did not",
     "  onepath plugins --plugin-dir build\n", plugins},
    {"new-plugin", "NAME [-o DIR]", "Start a plugin's project, with one operator and a test",
     "  onepath new-plugin forest\n", new_plugin},
    {"check-plugin", "DIR [FILE...]", "Check plugins' ABI, declarations, determinism and parity",
     "  onepath check-plugin forest/build\n  onepath check-plugin readers/build scan.pcd\n",
     check_plugin},
    {"manual", "command|operators", "Print the man page, or the operators' reference in Markdown",
     "  onepath manual command | man -l -\n  onepath manual operators --plugin-dir build\n",
     manual},
    {"complete", "LINE", "List what could end a command line, for shell completion",
     "  onepath complete 'onepath apply points.fea'\n", complete},
}};

}  // namespace

std::span<const Command> all_commands() { return commands; }

std::vector<Option> options_of(const Command& command) {
  Arguments listing(command);
  command.body(listing);
  return listing.options();
}

}  // namespace onepath::cli
