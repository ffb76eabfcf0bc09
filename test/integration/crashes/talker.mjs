// A stand-in for Claude that takes its messages as our hook does, and answers each at once.
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';
import { setInterval } from 'node:timers';

const args = process.argv.slice(2);
if (args.includes('list') || args.includes('--version')) process.exit();
const { HOME: home } = process.env;
const [cwd, startedAt] = [process.cwd(), Date.now()];
const sessionId = args[args.findIndex((arg) => arg === '--resume' || arg === '--session-id') + 1];
const inbox = args.map((arg) => join(arg.replace('--plugin-dir=', ''), 'inbox')).find(existsSync);
const project = join(home, '.claude', 'projects', cwd.replace(/\W/g, '-'));
const sessions = join(home, '.claude', 'sessions');
for (const folder of [project, sessions]) mkdirSync(folder, { recursive: true });

function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
for (const name of readdirSync(sessions)) {
  const other = JSON.parse(readFileSync(join(sessions, name), 'utf8'));
  if (other.sessionId === sessionId && isRunning(other.pid))
    appendFileSync(join(home, 'twice'), `${sessionId}\n`);
}

function say(text) {
  const known = { sessionId, cwd, timestamp: new Date().toISOString() };
  const records = [
    { ...known, type: 'user', message: { role: 'user', content: text } },
    {
      ...known,
      type: 'assistant',
      message: { role: 'assistant', content: [{ type: 'text', text: 'Done.' }] },
    },
  ];
  appendFileSync(
    join(project, `${sessionId}.jsonl`),
    records.map((each) => `${JSON.stringify(each)}\n`).join(''),
  );
}

if (args.includes('--')) say(args.at(-1));
const record = { pid: process.pid, sessionId, cwd, startedAt, statusUpdatedAt: startedAt, status: 'idle' };
writeFileSync(join(home, `record.${process.pid}`), JSON.stringify(record));
renameSync(join(home, `record.${process.pid}`), join(sessions, `${process.pid}.json`));
setInterval(() => {
  const name = readdirSync(inbox).find((each) => each.endsWith('.txt'));
  try {
    if (name === undefined) return;
    renameSync(join(inbox, name), join(inbox, 'taken'));
  } catch {
    return; // It was withdrawn.
  }
  say(readFileSync(join(inbox, 'taken'), 'utf8'));
}, 50);
