#include "loop/origins.h"

#include "loop/loop.h"

namespace eddy {
namespace {

using NoteHandle = bind::Callback<"noteHandle(handle)", void(v8::Local<v8::Object>)>;
using NoteJob = bind::Callback<"noteJob(kind)", void(std::string_view)>;

void noteOrigins(Loop& loop) { loop.notesOrigins = true; }

}  // namespace

void noteHandle(Realm& realm, v8::Local<v8::Object> wrapper) { NoteHandle::callHook(realm, wrapper); }
void noteJob(Realm& realm, std::string_view kind) { NoteJob::callHook(realm, kind); }

EDDY_MODULE(origins, bind::function<&noteOrigins>("noteOrigins()"), NoteHandle::hook(), NoteJob::hook());

}  // namespace eddy
