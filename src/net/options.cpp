#include "engine/options.h"

using Kind = eddy::OptionSpec::Kind;

EDDY_OPTIONS(
    {"--drain", Kind::kOptionalValue, "on SIGTERM, finish open requests for up to SECONDS (25), then exit", "SECONDS"},
    {"--dns-result-order", Kind::kValue, "order of dns.lookup's results: verbatim, ipv4first or ipv6first", "ORDER"},
    {"--enable-network-family-autoselection"},
    {"--no-network-family-autoselection", Kind::kSwitch, "connect only to the first address of a name"},
    {"--network-family-autoselection-attempt-timeout", Kind::kValue, "how long to try each address of a name", "MS"});
