// The child's side of fork. This file loads only in a process that was given a channel.
const process = require('../process/index.js');
const binding = require('./binding');
const { attach } = require('./channel.js');

function connect() {
  const { env } = process;
  const { NODE_CHANNEL_FD: fd = '', NODE_CHANNEL_SERIALIZATION_MODE: mode } = env;
  // This process's own children must not take the channel for theirs.
  delete env.NODE_CHANNEL_FD;
  delete env.NODE_CHANNEL_SERIALIZATION_MODE;
  const channel = /^\d{1,9}$/.test(fd) ? binding.openParentChannel(Number(fd)) : null;
  if (channel === null) return;
  /** @type {import('./types').Peer} */
  const peer = process;
  attach(peer, channel, mode, () => {});
  // The channel keeps the process alive only while something listens to it.
  binding.refChannel(channel, false);
  /** @param {unknown} name */
  const counts = (name) => name === 'message' || name === 'disconnect';
  peer.on('newListener', (name) => { if (counts(name)) peer.channel?.refCounted(); });
  peer.on('removeListener', (name) => { if (counts(name)) peer.channel?.unrefCounted(); });
  if (env.NODE_UNIQUE_ID !== undefined) require('../cluster/member.js').start();
}

module.exports = { connect };
