// The gate's rules, for the permission model to set and the gate's own parts to read.
#pragma once

#include <functional>

#include "io/owned_fd.h"
#include "io/rules.h"

namespace eddy::gate {

// Once, before any other thread starts.
void enforce(Rules rules);
void readRules(const std::function<void(const Rules&)>& read);
// Rights only shrink: nothing may be added.
void shrinkRules(const std::function<void(Rules&)>& shrink);

struct RightNames {
  const char* permission;  // "FileSystemRead"
  const char* flag;        // "--allow-fs-read"
  const char* scope;       // "fs.read"
};
const RightNames& namesOf(Right right);

// The error of a refusal, which names the flag that would grant it.
Failure deny(Right right, std::string_view resource);
// It is told of each refusal, on the thread that met it.
void observeDenials(void (*observer)(Right right, std::string_view resource));

// "dir", "dir/*" or "dir/prefix*", as a flag gives it, from the working folder.
PathGrant resolveGrant(std::string_view pattern);
// The form in which Rules::sockets holds a socket's name.
std::string resolveSocket(std::string_view path);

// With O_PATH. It fails if any part of the path is a link.
OwnedFd openWithoutLinks(const std::string& realPath);

}  // namespace eddy::gate
