// What packages read to learn which runtime this is, and how it was built.
import { versions as versionRows } from 'native:versions';

const versions: Record<string, string> = Object.fromEntries(versionRows);
const version = `v${versions.node}`;
const downloads = `https://nodejs.org/download/release/${version}/node-${version}`;

export const build = {
  version,
  versions: Object.freeze(versions),
  arch: 'x64',
  platform: 'linux',
  release: { name: 'node', sourceUrl: `${downloads}.tar.gz`, headersUrl: `${downloads}-headers.tar.gz` },
  features: {
    inspector: true,
    debug: false,
    uv: true,
    ipv6: true,
    tls_alpn: true,
    tls_sni: true,
    tls_ocsp: true,
    tls: true,
    openssl_is_boringssl: false,
    cached_builtins: true,
    require_module: true,
    quic: false,
    typescript: 'strip',
  },
  config: Object.freeze({
    target_defaults: Object.freeze({ default_configuration: 'Release' }),
    variables: Object.freeze({
      asan: 0,
      host_arch: 'x64',
      target_arch: 'x64',
      icu_small: false,
      napi_build_version: versions.napi,
      node_module_version: Number(versions.modules),
      node_shared: false,
      node_shared_openssl: true,
      node_use_amaro: true,
      node_use_openssl: true,
      v8_enable_i18n_support: 1,
      v8_enable_inspector: 1,
    }),
  }),
};
