#pragma once

#include "engine/convert.h"

namespace eddy {

// The text that an error points at.
struct SourcePlace {
  Js<"unknown"> file;
  int32_t line;
  int32_t startColumn;
  int32_t endColumn;
  Js<"string | undefined"> text;
  std::vector<std::string> trace;  // The stack at the throw, under --trace-uncaught.
  EDDY_RECORD(file, line, startColumn, endColumn, text, trace)
};

SourcePlace placeOf(Realm& realm, v8::Local<v8::Message> message);

}  // namespace eddy
