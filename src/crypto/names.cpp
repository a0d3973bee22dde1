#include "crypto/names.h"

#include "crypto/openssl.h"

namespace eddy::crypto {
namespace {

std::string_view textOf(const ASN1_STRING* string) {
  return asText({ASN1_STRING_get0_data(string), static_cast<size_t>(ASN1_STRING_length(string))});
}

std::string hexOf(unsigned value, const char* format) {
  std::array<char, 16> digits;
  std::snprintf(digits.data(), digits.size(), format, value);
  return digits.data();
}

std::string quoteIfNeeded(std::string_view prefix, std::string_view value, bool isUtf8) {
  const auto needsCode = [&](uint8_t byte) {
    return byte < ' ' || byte == ',' || byte == 0x7f || (byte > 0x7f && !isUtf8);
  };
  const auto isUnsafe = [&](uint8_t byte) { return needsCode(byte) || byte == '"' || byte == '\\' || byte == '\''; };
  if (std::ranges::none_of(value, isUnsafe)) return std::string(prefix).append(value);
  std::string quoted = std::string("\"").append(prefix);
  for (const char letter : value) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += needsCode(letter) ? hexOf(static_cast<uint8_t>(letter), "\\u%04x") : std::string(1, letter);
  }
  return quoted + '"';
}

std::string describeAddress(Bytes address) {
  std::string text;
  if (address.size() == 4) {
    for (const uint8_t part : address) text.append(std::to_string(part)).append(".");
  } else if (address.size() == 16) {
    for (size_t i = 0; i < address.size(); i += 2) text += hexOf(address[i] << 8 | address[i + 1], "%X:");
  } else {
    return "<invalid length=" + std::to_string(address.size()) + ">";
  }
  text.pop_back();
  return text;
}

std::string describeOther(const OTHERNAME* other) {
  constexpr std::tuple<int, const char*, int> kKinds[] = {
      {NID_id_on_SmtpUTF8Mailbox, "SmtpUTF8Mailbox:", V_ASN1_UTF8STRING},
      {NID_XmppAddr, "XmppAddr:", V_ASN1_UTF8STRING},
      {NID_SRVName, "SRVName:", V_ASN1_IA5STRING},
      {NID_ms_upn, "UPN:", V_ASN1_UTF8STRING},
      {NID_NAIRealm, "NAIRealm:", V_ASN1_UTF8STRING}};
  for (const auto& [nid, prefix, type] : kKinds) {
    if (OBJ_obj2nid(other->type_id) != nid || other->value->type != type) continue;
    return quoteIfNeeded(prefix, textOf(other->value->value.asn1_string), type == V_ASN1_UTF8STRING);
  }
  return "<unsupported>";
}

std::string printName(const X509_NAME* name, unsigned long flags) {
  const Bio out = memoryWriter();
  X509_NAME_print_ex(out.get(), name, 0, flags);
  return std::string(contentsOf(out));
}

}  // namespace

std::string describeName(const GENERAL_NAME* name) {
  constexpr unsigned long kOneLine = XN_FLAG_RFC2253 & ~ASN1_STRFLGS_ESC_MSB & ~ASN1_STRFLGS_ESC_CTRL;
  switch (name->type) {
    case GEN_DNS:
      return "DNS:" + quoteIfNeeded("", textOf(name->d.dNSName), false);
    case GEN_EMAIL:
      return "email:" + quoteIfNeeded("", textOf(name->d.rfc822Name), false);
    case GEN_URI:
      return "URI:" + quoteIfNeeded("", textOf(name->d.uniformResourceIdentifier), false);
    case GEN_DIRNAME:
      return "DirName:" + quoteIfNeeded("", printName(name->d.directoryName, kOneLine), true);
    case GEN_IPADD:
      return "IP Address:" + describeAddress(asBytes(textOf(name->d.iPAddress)));
    case GEN_RID:
      return "Registered ID:" + describeObject(name->d.registeredID, true);
    case GEN_OTHERNAME:
      return "othername:" + describeOther(name->d.otherName);
    case GEN_X400:
      return "X400Name:<unsupported>";
    default:
      return "EdiPartyName:<unsupported>";
  }
}

std::string describeName(const X509_NAME* name) {
  return printName(name, ASN1_STRFLGS_ESC_2253 | ASN1_STRFLGS_ESC_CTRL | ASN1_STRFLGS_UTF8_CONVERT |
                             XN_FLAG_SEP_MULTILINE | XN_FLAG_FN_SN);
}

std::string describeObject(const ASN1_OBJECT* object, bool dotted) {
  std::string text(std::max(OBJ_obj2txt(nullptr, 0, object, dotted), 0), '\0');
  OBJ_obj2txt(text.data(), static_cast<int>(text.size()) + 1, object, dotted);
  return text;
}

std::vector<Attribute> attributesOf(const X509_NAME* name) {
  std::vector<Attribute> attributes;
  for (int i = 0; i < X509_NAME_entry_count(name); i++) {
    const X509_NAME_ENTRY* entry = X509_NAME_get_entry(name, i);
    const ASN1_OBJECT* kind = X509_NAME_ENTRY_get_object(entry);
    uint8_t* value = nullptr;
    const int size = ASN1_STRING_to_UTF8(&value, X509_NAME_ENTRY_get_data(entry));
    if (size < 0) continue;
    const std::string oid = describeObject(kind, true);
    const int nid = OBJ_obj2nid(kind);
    attributes.emplace_back(X509_NAME_ENTRY_set(entry), oid, nid == NID_undef ? oid : OBJ_nid2sn(nid),
                            asText({value, static_cast<size_t>(size)}));
    OPENSSL_free(value);
  }
  ERR_clear_error();
  return attributes;
}

}  // namespace eddy::crypto
