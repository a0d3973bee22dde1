// The names in a certificate, as text. What a name holds can never pass for a separator.
#pragma once

#include <openssl/x509v3.h>

#include <string>
#include <tuple>
#include <vector>

namespace eddy::crypto {

// "DNS:example.com". A value with anything but plain characters is a JSON string.
std::string describeName(const GENERAL_NAME* name);
// One attribute on each line.
std::string describeName(const X509_NAME* name);

// The dotted form, or else OpenSSL's long name where it has one.
std::string describeObject(const ASN1_OBJECT* object, bool dotted);

// For each attribute: the index of its group, its OID, its short name and its value.
using Attribute = std::tuple<int32_t, std::string, std::string, std::string>;
std::vector<Attribute> attributesOf(const X509_NAME* name);

}  // namespace eddy::crypto
