// The part of ada's C API that Eddy calls. The engine library exports it, but ships no header.
#pragma once

#include <cstddef>
#include <cstdint>

extern "C" {

struct AdaUrl;

struct AdaString {
  const char* data;
  size_t length;
};

// Offsets into the href. One that is missing is 0xffffffff.
struct AdaComponents {
  uint32_t protocolEnd, usernameEnd, hostStart, hostEnd, port, pathnameStart, searchStart, hashStart;
};

AdaUrl* ada_parse(const char* input, size_t length);
AdaUrl* ada_parse_with_base(const char* input, size_t length, const char* base, size_t baseLength);
bool ada_can_parse(const char* input, size_t length);
bool ada_can_parse_with_base(const char* input, size_t length, const char* base, size_t baseLength);
bool ada_is_valid(AdaUrl* url);
void ada_free(AdaUrl* url);

const AdaComponents* ada_get_components(AdaUrl* url);
AdaString ada_get_href(AdaUrl* url);

bool ada_set_protocol(AdaUrl* url, const char* input, size_t length);
bool ada_set_username(AdaUrl* url, const char* input, size_t length);
bool ada_set_password(AdaUrl* url, const char* input, size_t length);
bool ada_set_host(AdaUrl* url, const char* input, size_t length);
bool ada_set_hostname(AdaUrl* url, const char* input, size_t length);
bool ada_set_port(AdaUrl* url, const char* input, size_t length);
bool ada_set_pathname(AdaUrl* url, const char* input, size_t length);
void ada_set_search(AdaUrl* url, const char* input, size_t length);
void ada_set_hash(AdaUrl* url, const char* input, size_t length);

// The caller frees what these two return.
AdaString ada_idna_to_ascii(const char* input, size_t length);
AdaString ada_idna_to_unicode(const char* input, size_t length);
void ada_free_owned_string(AdaString owned);
}
