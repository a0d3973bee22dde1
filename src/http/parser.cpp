#include "http/parser.h"

#include <utility>

namespace eddy::http {
namespace {

constexpr uint32_t kMaxExtensionSize = 16 * 1024;
// llhttp skips blank lines and spaces without a callback, so they get an allowance of their own.
constexpr uint64_t kMaxSkippedSize = 64 * 1024;
constexpr size_t kSpareCapacity = 32 * 1024;
constexpr int kSkipBody = 1;
constexpr int kSkipBodyAndUpgrade = 2;

static_assert(std::size(kKnownFields) <= 64, "Fields::present has a bit for each");

// A parser borrows this while it is inside a head, so an idle connection holds no buffer.
thread_local std::string spareText;

}  // namespace

#define EDDY_ON_POINT(method) [](llhttp_t* raw) { return static_cast<Parser*>(raw)->method(); }
#define EDDY_ON_TEXT(method) \
  [](llhttp_t* raw, const char* at, size_t size) { return static_cast<Parser*>(raw)->method({at, size}); }

constinit const llhttp_settings_t Parser::kSettings{
    .on_message_begin = EDDY_ON_POINT(onBegin),
    .on_url = EDDY_ON_TEXT(onTarget),
    .on_status = EDDY_ON_TEXT(onTarget),
    .on_header_field = EDDY_ON_TEXT(onName),
    .on_header_value = EDDY_ON_TEXT(onValue),
    .on_chunk_extension_name = EDDY_ON_TEXT(onExtension),
    .on_chunk_extension_value = EDDY_ON_TEXT(onExtension),
    .on_headers_complete = EDDY_ON_POINT(onHeadEnd),
    .on_body = EDDY_ON_TEXT(onBody),
    .on_message_complete = EDDY_ON_POINT(onComplete),
    .on_header_field_complete = EDDY_ON_POINT(onNameEnd),
    .on_chunk_header = EDDY_ON_POINT(onChunk),
};

Parser::Parser(Kind kind, Limits limits, Validation validation) : llhttp_t{}, limits_(limits) {
  llhttp_init(this, kind == Kind::kRequests ? HTTP_REQUEST : HTTP_RESPONSE, &kSettings);
  if (validation == Validation::kStrict) return;
  isRelaxed_ = validation == Validation::kRelaxed;
  if (isRelaxed_) return;
  for (const auto allow :
       {llhttp_set_lenient_headers, llhttp_set_lenient_chunked_length, llhttp_set_lenient_keep_alive,
        llhttp_set_lenient_transfer_encoding, llhttp_set_lenient_version, llhttp_set_lenient_data_after_close,
        llhttp_set_lenient_optional_lf_after_cr, llhttp_set_lenient_optional_crlf_after_chunk,
        llhttp_set_lenient_optional_cr_before_lf, llhttp_set_lenient_spaces_after_chunk_size}) {
    allow(this, 1);
  }
}

Parser::Event Parser::next(std::string_view& input) {
  Event event = takeEvent();
  while (event == Event::kNeedMore && (isPaused_ || !input.empty())) {
    execute(input);
    event = takeEvent();
  }
  if (event == Event::kNeedMore && stage_ == Stage::kBetween) returnText();
  return event;
}

Parser::Event Parser::finish() {
  if (error_.code) return Event::kError;
  if (stage_ == Stage::kBetween) return takeEvent();
  const int status = llhttp_finish(this);
  if (status != HPE_OK && status != HPE_PAUSED) fail(llhttp_errno_name(status), llhttp_get_error_reason(this));
  return takeEvent();
}

void Parser::execute(std::string_view& input) {
  // A body that ends with the input is complete only once llhttp has run again, even on nothing.
  if (input.empty()) input = "";
  if (isRelaxed_) [[unlikely]] {
    inputEnd_ = input.data() + input.size();
    if (isInName_ || isInValue_) relaxLine(std::to_address(input.begin()));
  }
  const int status = llhttp_execute(this, input.data(), input.size());
  isPaused_ = status == HPE_PAUSED && !hasComplete_;
  const size_t used = status == HPE_OK ? input.size() : llhttp_get_error_pos(this) - input.data();
  input.remove_prefix(used);
  if (status == HPE_PAUSED) {
    llhttp_resume(this);
    skippedSize_ = 0;
  } else if (status == HPE_PAUSED_UPGRADE) {
    llhttp_resume_after_upgrade(this);
  } else if (status != HPE_OK) {
    fail(llhttp_errno_name(status), llhttp_get_error_reason(this));
  } else {
    skippedSize_ += used;
    if (skippedSize_ > limits_.headSize * 2UL + kMaxSkippedSize) fail("HPE_HEADER_OVERFLOW", "Header overflow");
  }
}

// llhttp loops for ever at a NUL in a relaxed value. So a line that has one is read strictly, and fails.
void Parser::relaxLine(const char* from) {
  const std::string_view rest(from, inputEnd_);
  llhttp_set_lenient_header_value_relaxed(this, rest.substr(0, rest.find('\n')).contains('\0') ? 0 : 1);
}

// One run of llhttp ends at a piece of body or at the end of a message, so it leaves at most these.
Parser::Event Parser::takeEvent() {
  if (std::exchange(hasHead_, false)) {
    head_.target = std::string_view(text_).substr(0, targetSize_);
    head_.fields.block = std::string_view(text_).substr(targetSize_, headEnd_ - targetSize_);
    return Event::kHead;
  }
  if (std::exchange(hasBody_, false)) return Event::kBody;
  if (std::exchange(hasComplete_, false)) {
    trailers_ = {std::string_view(text_).substr(headEnd_), present_};
    return Event::kComplete;
  }
  return error_.code ? Event::kError : Event::kNeedMore;
}

int Parser::fail(const char* code, const char* reason) {
  if (!error_.code) error_ = {code, reason};
  return HPE_USER;
}

void Parser::borrowText() {
  if (spareText.capacity() > text_.capacity()) text_.swap(spareText);
  text_.clear();
}

void Parser::returnText() {
  if (text_.capacity() > spareText.capacity() && text_.capacity() <= kSpareCapacity) text_.swap(spareText);
  std::string().swap(text_);
}

int Parser::keep(std::string_view text) {
  if (keptSize_ + text.size() >= limits_.headSize) return fail("HPE_HEADER_OVERFLOW", "Header overflow");
  keptSize_ += text.size();
  text_ += text;
  return HPE_OK;
}

// A folded value arrives in parts, so a line ends only when something else begins.
void Parser::endLine() {
  if (!std::exchange(isInValue_, false)) return;
  while (text_.back() == ' ' || text_.back() == '\t') text_.pop_back();
  text_ += '\n';
}

int Parser::onBegin() {
  borrowText();
  stage_ = Stage::kHead;
  present_ = targetSize_ = keptSize_ = lineCount_ = extensionSize_ = 0;
  return HPE_OK;
}

int Parser::onTarget(std::string_view text) {
  targetSize_ += text.size();
  return keep(text);
}

int Parser::onName(std::string_view text) {
  if (isRelaxed_) relaxLine(std::to_address(text.begin()));
  if (!std::exchange(isInName_, true)) {
    if (++lineCount_ > limits_.fieldCount && limits_.fieldCount > 0) {
      return fail("HPE_HEADER_OVERFLOW", "Header overflow");
    }
    endLine();
    lineStart_ = text_.size();
    text_ += '\0';
  }
  return keep(text);
}

int Parser::onNameEnd() {
  if (!std::exchange(isInName_, false)) return HPE_OK;
  const uint8_t id = fieldId(std::string_view(text_).substr(lineStart_ + 1));
  text_[lineStart_] = static_cast<char>(id);
  present_ |= 1ULL << id;
  text_ += ':';
  isInValue_ = true;
  return HPE_OK;
}

int Parser::onValue(std::string_view text) { return isInValue_ ? keep(text) : HPE_OK; }

int Parser::onHeadEnd() {
  endLine();
  head_ = {.fields = {.present = std::exchange(present_, 0)},
           .status = static_cast<uint16_t>(llhttp_get_status_code(this)),
           .method = llhttp_get_method(this),
           .major = llhttp_get_http_major(this),
           .minor = llhttp_get_http_minor(this),
           .keepAlive = llhttp_should_keep_alive(this) != 0,
           .upgrade = llhttp_get_upgrade(this) != 0 || asked_ == Asked::kConnect};
  headEnd_ = text_.size();
  keptSize_ = lineCount_ = 0;
  stage_ = Stage::kBody;
  hasHead_ = true;
  if (asked_ == Asked::kConnect) return kSkipBodyAndUpgrade;
  return asked_ == Asked::kHead ? kSkipBody : HPE_OK;
}

int Parser::onChunk() {
  extensionSize_ = 0;
  return HPE_OK;
}

int Parser::onExtension(std::string_view text) {
  extensionSize_ += text.size();
  if (extensionSize_ <= kMaxExtensionSize) return HPE_OK;
  return fail("HPE_CHUNK_EXTENSIONS_OVERFLOW", "Chunk extensions overflow");
}

int Parser::onBody(std::string_view text) {
  if (text.empty()) return HPE_OK;
  body_ = text;
  hasBody_ = true;
  return HPE_PAUSED;
}

int Parser::onComplete() {
  endLine();
  // Only now does llhttp know that a response to HEAD does not run to the end of the connection.
  if (hasHead_) head_.keepAlive = llhttp_should_keep_alive(this) != 0;
  stage_ = Stage::kBetween;
  hasComplete_ = true;
  return HPE_PAUSED;
}

}  // namespace eddy::http
