// Makes the certificates of the tests, with as much of X.509 as they need.
'use strict';
const crypto = require('node:crypto');

const hex = (digits) => Buffer.from(digits, 'hex');

function der(tag, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const size = body.length < 128 ? [body.length] : body.length < 256 ? [0x81, body.length] : [0x82, body.length >> 8, body.length & 255];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}

const sequence = (...parts) => der(0x30, ...parts);
const oid = (digits) => der(6, hex(digits));
const nameOf = (common) => sequence(der(0x31, sequence(oid('550403'), der(12, common))));
const inDays = (days) => der(0x17, new Date(Date.now() + days * 864e5).toISOString().replace(/^..|[-T:]|\.\d+/g, ''));
const extension = (id, value) => sequence(oid(id), der(4, value));
const ecdsaWithSHA256 = sequence(oid('2a8648ce3d040302'));
let serial = 0;

// Returns { key, cert }, which serves as options and as an issuer. Without an issuer it signs itself.
function issue(name, { issuer, isCA = false, names = [], addresses = [], days = [-1, 1], clientOnly = false, permitted } = {}) {
  const { publicKey, privateKey } = crypto.generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const extensions = [extension('551d13', isCA ? sequence(hex('0101ff')) : sequence())];
  const alternatives = [...names.map((each) => der(0x82, each)), ...addresses.map((each) => der(0x87, each.split('.').map(Number)))];
  if (alternatives.length > 0) extensions.push(extension('551d11', sequence(...alternatives)));
  if (clientOnly) extensions.push(extension('551d25', sequence(oid('2b06010505070302'))));
  if (permitted) extensions.push(extension('551d1e', sequence(der(0xa0, sequence(der(0x82, permitted))))));
  const body = sequence(
    der(0xa0, der(2, [2])), der(2, [++serial]), ecdsaWithSHA256, nameOf(issuer?.name ?? name), sequence(...days.map(inDays)),
    nameOf(name), publicKey.export({ type: 'spki', format: 'der' }), der(0xa3, sequence(...extensions)));
  const raw = sequence(body, ecdsaWithSHA256, der(3, [0], crypto.sign('sha256', body, issuer?.key ?? privateKey)));
  const cert = `-----BEGIN CERTIFICATE-----\n${raw.toString('base64').replace(/.{1,64}/g, '$&\n')}-----END CERTIFICATE-----\n`;
  return { name, raw, cert, key: privateKey.export({ type: 'pkcs8', format: 'pem' }) };
}

const root = issue('root', { isCA: true });
const local = { names: ['localhost'], addresses: ['127.0.0.1'] };

module.exports = { issue, root, local, ca: root.cert, identity: issue('server', { issuer: root, ...local }) };
