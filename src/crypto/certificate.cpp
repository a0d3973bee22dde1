// X.509 certificates, the files that hold them, and signed public keys (SPKAC).
#include "crypto/certificate.h"

#include <openssl/pem.h>
#include <openssl/pkcs12.h>

#include <ctime>

#include "crypto/names.h"

namespace eddy::crypto {
namespace {

using Texts = std::vector<std::string>;
using Spkac = Owned<NETSCAPE_SPKI, NETSCAPE_SPKI_free>;

Output bytesOf(const ASN1_STRING* string) {
  return Output(Bytes(ASN1_STRING_get0_data(string), ASN1_STRING_length(string)));
}

class Certificate final : public NativeObject {
 public:
  EDDY_CLASS(Certificate, NativeObject);

  Certificate(Realm& realm, Cert certificate) : NativeObject(realm), certificate_(std::move(certificate)) {}

  X509* get() const { return certificate_.get(); }

  Twin share() override {
    return [certificate = certificate_](Realm& realm) { return toJs(realm, certificate); };
  }

  Output der() const { return toDer(i2d_X509, get()); }
  std::string pem() const { return toPem(get()); }
  int32_t version() const { return static_cast<int32_t>(X509_get_version(get())) + 1; }

  std::string nameText(bool ofIssuer) const { return describeName(name(ofIssuer)); }
  std::vector<Attribute> nameAttributes(bool ofIssuer) const { return attributesOf(name(ofIssuer)); }
  Output nameDer(bool ofIssuer) const { return toDer(i2d_X509_NAME, name(ofIssuer)); }

  std::optional<Texts> alternativeNames() const {
    return listExtension<GENERAL_NAMES, GENERAL_NAMES_free, GENERAL_NAME>(
        NID_subject_alt_name, [](const GENERAL_NAME* each) { return describeName(each); });
  }

  std::optional<Texts> accessDescriptions() const {
    return listExtension<AUTHORITY_INFO_ACCESS, AUTHORITY_INFO_ACCESS_free, ACCESS_DESCRIPTION>(
        NID_info_access, [](const ACCESS_DESCRIPTION* each) {
          return describeObject(each->method, false) + " - " + describeName(each->location);
        });
  }

  std::optional<Texts> extendedUsages() const {
    return listExtension<EXTENDED_KEY_USAGE, EXTENDED_KEY_USAGE_free, ASN1_OBJECT>(
        NID_ext_key_usage, [](const ASN1_OBJECT* each) { return describeObject(each, true); });
  }

  // The OID of each, whether it is critical, and its value.
  std::vector<std::tuple<std::string, bool, Output>> extensions() const {
    std::vector<std::tuple<std::string, bool, Output>> list;
    for (int i = 0; i < X509_get_ext_count(get()); i++) {
      X509_EXTENSION* each = X509_get_ext(get(), i);
      list.emplace_back(describeObject(X509_EXTENSION_get_object(each), true), X509_EXTENSION_get_critical(each) == 1,
                        bytesOf(X509_EXTENSION_get_data(each)));
    }
    return list;
  }

  // As text, and in seconds since 1970.
  std::tuple<std::string, double> validity(bool end) const {
    const ErrorSweeper sweeper;
    const ASN1_TIME* time = end ? X509_get0_notAfter(get()) : X509_get0_notBefore(get());
    const Bio text = memoryWriter();
    std::tm parts{};
    ASN1_TIME_print(text.get(), time);
    return {std::string(contentsOf(text)), ASN1_TIME_to_tm(time, &parts) ? static_cast<double>(timegm(&parts)) : NAN};
  }

  std::string serialNumber() const {
    const BigNumber number(ASN1_INTEGER_to_BN(X509_get0_serialNumber(get()), nullptr));
    char* digits = number ? BN_bn2hex(number.get()) : nullptr;
    std::string text = digits ? digits : "";
    OPENSSL_free(digits);
    return text;
  }

  // The algorithm's OID, name and parameters, and the value.
  std::tuple<std::string, std::string, Output, Output> signature() const {
    const ASN1_BIT_STRING* value = nullptr;
    const X509_ALGOR* algorithm = nullptr;
    X509_get0_signature(&value, &algorithm, get());
    return {describeObject(algorithm->algorithm, true), describeObject(algorithm->algorithm, false),
            algorithm->parameter ? toDer(i2d_ASN1_TYPE, algorithm->parameter) : Octets(), bytesOf(value)};
  }

  // What the signature covers: the first element of the certificate, as it was received.
  Output signedPart() const {
    const Octets whole = der();
    const uint8_t* cursor = whole.data();
    long size = static_cast<long>(whole.size());
    int tag = 0;
    int kind = 0;
    if (ASN1_get_object(&cursor, &size, &tag, &kind, size) != V_ASN1_CONSTRUCTED) return {};
    const uint8_t* start = cursor;
    if (ASN1_get_object(&cursor, &size, &tag, &kind, size) != V_ASN1_CONSTRUCTED) return {};
    return Output(Bytes(start, cursor + size));
  }

  Result<Pkey> publicKey() const {
    if (Pkey key{X509_get_pubkey(get())}) return key;
    return opensslError();
  }

  bool isAuthority() const { return passes(X509_check_ca(get())); }
  bool wasIssuedBy(Certificate& issuer) const { return passes(X509_check_issued(issuer.get(), get()) == X509_V_OK); }
  bool wasSignedBy(const Pkey& key) const { return passes(X509_verify(get(), key.get())); }
  bool matchesKey(const Pkey& key) const { return passes(X509_check_private_key(get(), key.get())); }

  // The name in the certificate that matches.
  std::optional<std::string> matchHost(std::string_view host, uint32_t flags) const {
    char* matched = nullptr;
    if (!passes(X509_check_host(get(), host.data(), host.size(), flags, &matched))) return std::nullopt;
    std::string text = matched ? matched : std::string(host);
    OPENSSL_free(matched);
    return text;
  }

  bool matchesEmail(std::string_view email, uint32_t flags) const {
    return passes(X509_check_email(get(), email.data(), email.size(), flags));
  }

  Result<bool> matchesAddress(const std::string& address, uint32_t flags) const {
    const int status = X509_check_ip_asc(get(), address.c_str(), flags);
    if (status == -2) return cryptoTypeError("ERR_INVALID_ARG_VALUE", "Invalid IP");
    return passes(status);
  }

 private:
  static bool passes(int status) {
    ERR_clear_error();
    return status == 1;
  }

  const X509_NAME* name(bool ofIssuer) const {
    return (ofIssuer ? X509_get_issuer_name : X509_get_subject_name)(get());
  }

  template <class List, auto Free, class Item>
  std::optional<Texts> listExtension(int nid, auto describe) const {
    const ErrorSweeper sweeper;
    const Owned<List, Free> list(static_cast<List*>(X509_get_ext_d2i(get(), nid, nullptr, nullptr)));
    if (!list) return std::nullopt;
    const auto* items = reinterpret_cast<const OPENSSL_STACK*>(list.get());
    Texts texts;
    for (int i = 0; i < OPENSSL_sk_num(items); i++) {
      texts.push_back(describe(static_cast<const Item*>(OPENSSL_sk_value(items, i))));
    }
    return texts;
  }

  Cert certificate_;
};

// From PEM or DER.
Result<Cert> readCertificate(Bytes bytes) {
  const ErrorSweeper sweeper;
  if (Cert found{PEM_read_bio_X509_AUX(readerOf(bytes).get(), nullptr, supplyPassphrase, nullptr)}) return found;
  if (Cert found{d2i_X509_bio(readerOf(bytes).get(), nullptr)}) return found;
  return opensslError();
}

struct SignedKey {
  Pkey key;
  Output challenge;
  bool isAuthentic;
  EDDY_RECORD(key, challenge, isAuthentic)
};

std::optional<SignedKey> readSpkac(Bytes base64) {
  const ErrorSweeper sweeper;
  if (base64.empty() || base64.size() > INT_MAX) return std::nullopt;
  const std::string text(asText(base64));
  const Spkac spkac(NETSCAPE_SPKI_b64_decode(text.c_str(), static_cast<int>(text.size())));
  const Pkey key(spkac ? NETSCAPE_SPKI_get_pubkey(spkac.get()) : nullptr);
  if (!key) return std::nullopt;
  return SignedKey{key, bytesOf(spkac->spkac->challenge), NETSCAPE_SPKI_verify(spkac.get(), key.get()) == 1};
}

constexpr bind::Member kCertificate[] = {
    bind::method<&Certificate::der>("der()"),
    bind::method<&Certificate::pem>("pem()"),
    bind::method<&Certificate::version>("version()"),
    bind::method<&Certificate::nameText>("nameText(ofIssuer)"),
    bind::method<&Certificate::nameAttributes>("nameAttributes(ofIssuer)"),
    bind::method<&Certificate::nameDer>("nameDer(ofIssuer)"),
    bind::method<&Certificate::alternativeNames>("alternativeNames()"),
    bind::method<&Certificate::accessDescriptions>("accessDescriptions()"),
    bind::method<&Certificate::extendedUsages>("extendedUsages()"),
    bind::method<&Certificate::extensions>("extensions()"),
    bind::method<&Certificate::validity>("validity(end)"),
    bind::method<&Certificate::serialNumber>("serialNumber()"),
    bind::method<&Certificate::signature>("signature()"),
    bind::method<&Certificate::signedPart>("signedPart()"),
    bind::method<&Certificate::publicKey>("publicKey()"),
    bind::method<&Certificate::isAuthority>("isAuthority()"),
    bind::method<&Certificate::wasIssuedBy>("wasIssuedBy(issuer)"),
    bind::method<&Certificate::wasSignedBy>("wasSignedBy(key)"),
    bind::method<&Certificate::matchesKey>("matchesKey(key)"),
    bind::method<&Certificate::matchHost>("matchHost(host, flags)"),
    bind::method<&Certificate::matchesEmail>("matchesEmail(email, flags)"),
    bind::method<&Certificate::matchesAddress>("matchesAddress(address, flags)"),
};

}  // namespace

Result<void> readEachCertificate(const Bio& pem, std::vector<Cert>& out) {
  while (Cert next{PEM_read_bio_X509_AUX(pem.get(), nullptr, supplyPassphrase, nullptr)})
    out.push_back(std::move(next));
  const unsigned long last = ERR_peek_last_error();
  if (ERR_GET_REASON(last) != PEM_R_NO_START_LINE) return opensslError(ERR_GET_LIB(last), ERR_GET_REASON(last));
  ERR_clear_error();
  return {};
}

Result<std::vector<Cert>> readCertificates(Bytes pem) {
  std::vector<Cert> certificates;
  EDDY_TRY(readEachCertificate(readerOf(pem), certificates));
  if (certificates.empty()) return opensslError(ERR_LIB_PEM, PEM_R_NO_START_LINE);
  return certificates;
}

std::string toPem(X509* certificate) {
  const Bio out = memoryWriter();
  PEM_write_bio_X509(out.get(), certificate);
  return std::string(contentsOf(out));
}

Result<Identity> readPkcs12(Bytes der, const std::optional<Octets>& passphrase) {
  const Owned<PKCS12, PKCS12_free> file(d2i_PKCS12_bio(readerOf(der).get(), nullptr));
  EVP_PKEY* key = nullptr;
  X509* certificate = nullptr;
  STACK_OF(X509)* others = nullptr;
  if (!file || PKCS12_parse(file.get(), passphrase ? passphrase->text() : nullptr, &key, &certificate, &others) != 1) {
    return opensslError();
  }
  Identity identity;
  if (key) identity.key.emplace(key);
  if (certificate) identity.certificate.emplace(certificate);
  for (int i = 0; i < sk_X509_num(others); i++) identity.others.emplace_back(sk_X509_value(others, i));
  sk_X509_free(others);
  ERR_clear_error();
  return identity;
}

EDDY_MODULE(crypto_certificate, kStartsOpenSsl, bind::type<Certificate>(kCertificate),
            bind::function<&readCertificate>("readCertificate(bytes)"),
            bind::function<&readPkcs12>("readPkcs12(der, passphrase)"), bind::function<&readSpkac>("readSpkac(base64)"),
            bind::constant<X509_CHECK_FLAG_ALWAYS_CHECK_SUBJECT>("kAlwaysCheckSubject"),
            bind::constant<X509_CHECK_FLAG_NEVER_CHECK_SUBJECT>("kNeverCheckSubject"),
            bind::constant<X509_CHECK_FLAG_NO_WILDCARDS>("kNoWildcards"),
            bind::constant<X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS>("kNoPartialWildcards"),
            bind::constant<X509_CHECK_FLAG_MULTI_LABEL_WILDCARDS>("kMultiLabelWildcards"),
            bind::constant<X509_CHECK_FLAG_SINGLE_LABEL_SUBDOMAINS>("kSingleLabelSubdomains"));

}  // namespace eddy::crypto

namespace eddy {

bool Convert<crypto::Cert>::from(Realm& realm, Value value, crypto::Cert& out) {
  crypto::Certificate* certificate = nullptr;
  if (fromJs(realm, value, certificate)) out = crypto::Cert::share(certificate->get());
  return certificate != nullptr;
}

Value Convert<crypto::Cert>::to(Realm& realm, crypto::Cert certificate) {
  return toJs(realm, std::make_unique<crypto::Certificate>(realm, std::move(certificate)));
}

}  // namespace eddy
