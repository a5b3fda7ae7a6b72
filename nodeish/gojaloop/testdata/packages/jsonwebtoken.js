'use strict';
const { generateKeyPairSync } = require('node:crypto');
const jwt = require('jsonwebtoken');

const claims = { sub: 'zoë', iat: 1e9 };
const token = jwt.sign(claims, 'secret', { expiresIn: '1h' });
console.log(token, jwt.verify(token, 'secret', { clockTimestamp: 1e9 }));
for (const secret of ['secret', 'wrong']) jwt.verify(token, secret, (error) => console.log(error.name, error.message));

const rsa = generateKeyPairSync('rsa', { modulusLength: 2048 });
const ec = generateKeyPairSync('ec', { namedCurve: 'P-256' });
for (const [algorithm, { privateKey, publicKey }] of Object.entries({ RS256: rsa, PS384: rsa, ES256: ec })) {
  const signed = jwt.sign(claims, privateKey.export({ type: 'pkcs8', format: 'pem' }), { algorithm });
  console.log(signed.length, jwt.verify(signed, publicKey.export({ type: 'spki', format: 'pem' }), { complete: true }).header);
}
