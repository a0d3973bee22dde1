#include "loop/source_place.h"

namespace eddy {
namespace {

std::vector<std::string> describeTrace(Realm& realm, v8::Local<v8::StackTrace> trace) {
  std::vector<std::string> lines;
  const auto textOf = [&](v8::Local<v8::String> name) {
    std::string text;
    if (!name.IsEmpty()) appendUtf8(realm.isolate(), name, text);
    return text;
  };
  for (int i = 0; !trace.IsEmpty() && i < trace->GetFrameCount(); i++) {
    const v8::Local<v8::StackFrame> frame = trace->GetFrame(realm.isolate(), i);
    const std::string where = textOf(frame->GetScriptName()) + ":" + std::to_string(frame->GetLineNumber()) + ":" +
                              std::to_string(frame->GetColumn());
    const std::string name = textOf(frame->GetFunctionName());
    lines.push_back(name.empty() ? where : std::string(name).append(" (").append(where).append(")"));
  }
  return lines;
}

}  // namespace

SourcePlace placeOf(Realm& realm, v8::Local<v8::Message> message) {
  const v8::Local<v8::Context> context = realm.context();
  // V8 counts the first line's columns from the script's offset, which is not part of the text.
  const v8::ScriptOrigin origin = message->GetScriptOrigin();
  const int32_t line = message->GetLineNumber(context).FromMaybe(0);
  const int32_t start = message->GetStartColumn(context).FromMaybe(0);
  const int32_t offset = line == origin.LineOffset() + 1 && start >= origin.ColumnOffset() ? origin.ColumnOffset() : 0;
  return {.file = message->GetScriptResourceName(),
          .line = line,
          .startColumn = start - offset,
          .endColumn = message->GetEndColumn(context).FromMaybe(0) - offset,
          .text = message->GetSourceLine(context).FromMaybe(Value(v8::Undefined(realm.isolate()))),
          .trace = describeTrace(realm, message->GetStackTrace())};
}

}  // namespace eddy
