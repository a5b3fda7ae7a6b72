// The page speaks the terminals' protocol, with one WebSocket message for each line.

const ASKS_NAME = '* what is your name?';
const REFUSES_NAME = '* pick another name';

const MOST_LINES = 1000;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 5000;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

const status = element('status', HTMLParagraphElement);
const log = element('log', HTMLDivElement);
const form = element('form', HTMLFormElement);
const label = element('label', HTMLLabelElement);
const input = element('line', HTMLInputElement);
const button = element('send', HTMLButtonElement);

/** @typedef {'lost' | 'naming' | 'joining' | 'joined'} State */

/** @type {State} */
let state = 'lost';
/** The name last asked for, which is asked for again on a new connection. */
let name = '';
let retryMs = FIRST_RETRY_MS;
let socket = connect();

/** @returns {WebSocket} */
function connect() {
  const url = new URL('room', location.href);
  url.protocol = url.protocol.replace('http', 'ws');
  const opened = new WebSocket(url);
  opened.addEventListener('message', (event) => hear(String(event.data)));
  opened.addEventListener('close', retry);
  return opened;
}

function retry() {
  if (state === 'joined') show('* the connection was lost; what is said until you rejoin will not appear');
  enter('lost', 'Lost the server. Reconnecting…');
  // Chance spreads out the pages that one restart has cut off.
  setTimeout(() => { socket = connect(); }, retryMs * (0.5 + Math.random() / 2));
  retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
}

/**
 * Until a visitor has joined, the server sends only its two prompts.
 * @param {string} line
 */
function hear(line) {
  retryMs = FIRST_RETRY_MS;
  if (line === ASKS_NAME && name) {
    join();
  } else if (line === ASKS_NAME) {
    enter('naming', 'Connected. Pick a name to join.');
  } else if (line === REFUSES_NAME) {
    name = '';
    enter('naming', 'That name is not free. Pick another.');
  } else {
    if (state !== 'joined') enter('joined', `Connected as ${name}`);
    show(line);
  }
}

function join() {
  socket.send(name);
  enter('joining', 'Joining…');
}

/**
 * What has been typed stays in the field while it cannot be sent.
 * @param {State} next
 * @param {string} description
 */
function enter(next, description) {
  state = next;
  status.textContent = description;
  status.classList.toggle('lost', state === 'lost');
  label.textContent = name ? 'Message' : 'Your name';
  button.textContent = name ? 'Send' : 'Join';
  button.disabled = state === 'lost' || state === 'joining';
}

/**
 * Adds a line as text, never as markup, and follows it unless the reader has scrolled up.
 * @param {string} line
 */
function show(line) {
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 8;
  const paragraph = document.createElement('p');
  paragraph.textContent = line;
  paragraph.classList.toggle('notice', line.startsWith('*'));
  log.append(paragraph);
  if (log.childElementCount > MOST_LINES) log.firstElementChild?.remove();
  if (atEnd) log.scrollTop = log.scrollHeight;
}

form.addEventListener('submit', (event) => {
  event.preventDefault();
  const line = input.value.trim();
  if (!line || socket.readyState !== WebSocket.OPEN) return;
  input.value = '';
  if (state === 'naming') {
    name = line;
    join();
  } else {
    socket.send(line);
  }
});
