// The flags of Node that nothing in Eddy declares. One that an area declares is never looked up here.
#pragma once

#include <array>
#include <string_view>

namespace eddy {

// These ask for what Eddy always does, or turn off what it does not have.
inline constexpr auto kHarmlessFlags = std::to_array<std::string_view>({
    "--async-context-frame",
    "--debug-arraybuffer-allocations",
    "--experimental-abortcontroller",
    "--experimental-fetch",
    "--experimental-global-customevent",
    "--experimental-global-navigator",
    "--experimental-global-webcrypto",
    "--experimental-json-modules",
    "--experimental-modules",
    "--experimental-repl-await",
    "--experimental-report",
    "--experimental-top-level-await",
    "--experimental-wasm-modules",
    "--experimental-websocket",
    "--experimental-worker",
    "--expose-internals",  // There are none to expose, so `require` finds none.
    "--force-async-hooks-checks",
    "--napi-modules",
    "--no-force-async-hooks-checks",
    "--no-node-snapshot",
    "--node-snapshot",
    "--worker-snapshot",
});

// Each is refused by name, and its "--no-" form is accepted. A star stands for any ending.
inline constexpr auto kLackingFlags = std::to_array<std::string_view>({
    "--allow-*",
    "--bench*",
    "--build-s*",
    "--completion-bash",
    "--config-file",
    "--cpu-prof*",
    "--diagnostic-dir",
    "--disable-sigusr1",
    "--disable-wasm-trap-handler",
    "--enable-fips*",
    "--experimental-*",
    "--force-context-aware",
    "--force-fips",
    "--force-node-api-*",
    "--frozen-intrinsics",
    "--heap-prof",
    "--heap-prof-*",
    "--heapsnapshot-*",
    "--icu-data-dir",
    "--inspect*",
    "--localstorage-file",
    "--no-async-context-frame",
    "--no-experimental-global-navigator",
    "--no-experimental-repl-await",
    "--no-worker-snapshot",
    "--node-memory-debug",
    "--openssl-*",
    "--permission*",
    "--process-timeout",
    "--prof-process",
    "--report-*",
    "--secure-heap*",
    "--snapshot-blob",
    "--test*",
    "--tls-*",
    "--trace-env*",
    "--trace-event*",
    "--trace-promises",
    "--trace-sigint",
    "--trace-sync-io",
    "--trace-tls",
    "--track-heap-objects",
    "--use-bundled-ca",
    "--use-largepages",
    "--use-openssl-ca",
    "--use-system-ca",
    "--v8-pool-size",
    "--vfs-load",
    "--webstorage",
    "--zero-fill-buffers",
});

// The flags of V8 that NODE_OPTIONS may hold.
inline constexpr auto kEnvironmentEngineFlags = std::to_array<std::string_view>({
    "--abort-on-uncaught-exception",
    "--disallow-code-generation-from-strings",
    "--expose-gc",
    "--interpreted-frames-native-stack",
    "--jitless",
    "--max-heap-size",
    "--max-old-space-size",
    "--max-semi-space-size",
    "--perf-basic-prof",
    "--perf-basic-prof-only-functions",
    "--perf-prof",
    "--perf-prof-unwinding-info",
    "--stack-trace-limit",
});

}  // namespace eddy
