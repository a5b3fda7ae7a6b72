// What process says of the runtime. It names no part of Node that is not here, such as V8 or OpenSSL, since packages test for those.
const { lack } = require('../errors/index.js');
const binding = require('./binding');

const [uv, go] = binding.versions();
const [, arch] = binding.identity();

module.exports = {
  versions: { node: '25.8.1', uv, go },
  release: { name: 'node' },
  config: Object.freeze({
    target_defaults: Object.freeze({ default_configuration: 'Release' }),
    variables: Object.freeze({ host_arch: arch, target_arch: arch, node_use_openssl: false, v8_enable_i18n_support: 1, v8_enable_inspector: 0 }),
  }),
  features: {
    inspector: false, debug: false, uv: true, ipv6: true, tls_alpn: true, tls_sni: true, tls_ocsp: false, tls: true,
    openssl_is_boringssl: false, cached_builtins: false, require_module: true, quic: false, typescript: 'transform',
  },
  report: lack({}, 'process.report', ['getReport', 'writeReport']),
  finalization: lack({}, 'process.finalization', ['register', 'registerBeforeExit', 'unregister']),
};
