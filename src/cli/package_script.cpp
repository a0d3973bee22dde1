#include "cli/package_script.h"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "io/gate.h"
#include "modules/code_pack.h"
#include "modules/file_tree.h"
#include "modules/manifest.h"
#include "modules/paths.h"

namespace eddy {
namespace {

using namespace modules;

std::string variable(const char* name, const std::string& otherwise = "") {
  const char* value = std::getenv(name);
  return value && *value ? value : otherwise;
}

bool isPrivateFolder(const std::string& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & 0022) == 0;
}

// A folder in which `node` and `eddy` are this program. It must outlive the script, and so is kept.
Result<std::string> folderOfLinks() {
  std::error_code error;
  const std::string self = std::filesystem::read_symlink("/proc/self/exe", error);
  const std::string cache = variable("XDG_CACHE_HOME", variable("HOME", "~") + "/.cache") + "/eddy";
  const std::string temporary = variable("TMPDIR", "/tmp") + "/eddy-" + std::to_string(geteuid());
  for (const std::string& parent : {cache, temporary}) {
    if (!parent.starts_with('/') || parent.contains(':')) continue;
    std::string folder = parent + "/bin-" + std::to_string(hashOf(self));
    if (makePrivateFolder(parent) < 0 || !isPrivateFolder(parent) || makePrivateFolder(folder) < 0) continue;
    const auto link = [&](const char* name) {
      return symlink(self.c_str(), (folder + name).c_str()) == 0 || errno == EEXIST;
    };
    if (link("/node") && link("/eddy")) return folder;
  }
  return failure("", "Can't make the \"node\" command: neither " + cache + " nor " + temporary + " is writable");
}

std::string shellWord(std::string_view text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

Result<std::string> findCommand(const Manifest& manifest, const std::string& name) {
  if (manifest.scripts.kind != Target::Kind::kObject) {
    return failure("", "Can't find \"scripts\" field in " + manifest.path);
  }
  std::string others;
  for (const Target& script : manifest.scripts.children) {
    const bool isText = script.kind == Target::Kind::kString;
    if (script.key == name && isText) return script.text;
    if (script.key == name)
      return failure("", "Script \"" + name + "\" is unexpectedly not a string for " + manifest.path);
    if (isText) others += "\n  " + script.key + ": " + script.text;
  }
  return failure("", "Missing script: \"" + name + "\" for " + manifest.path + "\n\nAvailable scripts are:" + others);
}

Result<void> run(const std::string& name, std::span<const std::string> arguments) {
  std::error_code error;
  const std::string start = std::filesystem::current_path(error);
  FileTree files;
  std::string path;
  std::string programs;
  for (std::string folder = start; !folder.empty(); folder = folder == "/" ? "" : std::string(folderOf(folder))) {
    if (const std::string bin = childOf(folder, "node_modules/.bin"); files.isFolder(bin)) programs += ":" + bin;
    const std::string candidate = childOf(folder, "package.json");
    if (path.empty() && files.look(candidate).kind == FileTree::Kind::kFile) path = candidate;
  }
  if (path.empty()) return failure("", "Can't find package.json for directory " + start);
  const Result<std::string> json = readWholeFile(path);
  EDDY_TRY(json);
  const std::optional<Manifest> manifest = parseManifest(path, *json);
  if (!manifest) return failure("", "Can't parse " + path);
  Result<std::string> command = findCommand(*manifest, name);
  EDDY_TRY(command);
  for (const std::string& argument : arguments) *command += " " + shellWord(argument);

  const Result<std::string> links = folderOfLinks();
  EDDY_TRY(links);
  setenv("PATH", (*links + programs + ":" + variable("PATH", "/usr/bin:/bin")).c_str(), 1);
  setenv("NODE_RUN_SCRIPT_NAME", name.c_str(), 1);
  setenv("NODE_RUN_PACKAGE_JSON_PATH", path.c_str(), 1);
  if (chdir(manifest->folder.c_str()) != 0) return fileError(-errno, "chdir", manifest->folder.c_str());
  EDDY_TRY(gate::admit(gate::Right::kSpawn, "/bin/sh"));
  execl("/bin/sh", "sh", "-c", command->c_str(), nullptr);
  return fileError(-errno, "exec", "/bin/sh");
}

}  // namespace

Error runPackageScript(const std::string& name, std::span<const std::string> arguments) {
  return run(name, arguments).error();
}

}  // namespace eddy
