// dist/holder/launcher.cjs <data folder> <terminal id> <client's pid> <program> <argument>…
// It starts a holder with its own folder and variables, and exits, so that the holder is below no editor.
// It prints the holder's id, or its record for an unseen start. If it fails it prints why, and no agent has run.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseEnvironment } from '../../system/processes/linux/formats';
import { AS_NODE } from '../../system/runtime';
import { TERMINAL_VARIABLE } from '../port';
import {
  isShellName,
  type Launch,
  programIn,
  type Report,
  SAVED_NODE_OPTIONS,
  SMALL_HEAP,
  UNSEEN,
} from '../programs';
import { IN_OWN_SCOPE, isUnderUserManager } from './scope';

const START_MS = 15_000;

function launchOf([dataFolder = '', terminalId = '', client, executable = '', ...args]: string[]): Launch {
  const clientPid = client === UNSEEN ? undefined : Number(client);
  const env = {
    ...(clientPid === undefined ? {} : droppedBy(clientPid)),
    ...process.env,
    NODE_OPTIONS: process.env[SAVED_NODE_OPTIONS],
    [SAVED_NODE_OPTIONS]: undefined,
    [TERMINAL_VARIABLE]: undefined,
    ELECTRON_RUN_AS_NODE: undefined,
  };
  return { dataFolder, terminalId, clientPid, executable, args, cwd: process.cwd(), env };
}

/** The variables that a shim was given and has not passed on. dash drops those with odd names. */
function droppedBy(shimPid: number): Record<string, string> {
  const given = Object.entries(parseEnvironment(readProc(`${shimPid}/environ`)) ?? {});
  return Object.fromEntries(given.filter(([name]) => !isShellName(name)));
}

function startHolder(launch: Launch, prefix: readonly string[]): Promise<Report> {
  const id = Buffer.from(crypto.getRandomValues(new Uint8Array(4))).toString('hex');
  const holder = programIn(dirname(__dirname), 'holder');
  const [program, ...args] = [...prefix, process.execPath, ...SMALL_HEAP, holder, id];
  // What the runtime and systemd-run need. The agent's keys stay out of the holder's environment.
  const { PATH, HOME, LD_LIBRARY_PATH, XDG_RUNTIME_DIR, DBUS_SESSION_BUS_ADDRESS } = process.env;
  const env = { ...AS_NODE, PATH, HOME, LD_LIBRARY_PATH, XDG_RUNTIME_DIR, DBUS_SESSION_BUS_ADDRESS };
  const child = spawn(program, args, { cwd: '/', env, detached: true, stdio: ['pipe', 'pipe', 'ignore'] });
  return new Promise((resolve) => {
    let printed = '';
    const timer = setTimeout(() => child.kill('SIGKILL'), START_MS);
    child.on('error', ({ message }) => resolve({ failure: message }));
    child.on('close', (code, signal) => {
      clearTimeout(timer);
      resolve({ failure: `Its holder ended with ${signal ?? `code ${String(code)}`}.` });
    });
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      printed += text;
      if (printed.endsWith('\n')) resolve(JSON.parse(printed) as Report);
    });
    child.stdin.on('error', () => undefined).end(JSON.stringify(launch));
  });
}

/** Empty off Linux. */
function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

async function main(): Promise<string> {
  const launch = launchOf(process.argv.slice(2));
  let report = isUnderUserManager(readProc('self/cgroup'))
    ? await startHolder(launch, IN_OWN_SCOPE)
    : undefined;
  if (!report || 'failure' in report) report = await startHolder(launch, []);
  if ('failure' in report) throw new Error(report.failure);
  return launch.clientPid === undefined ? JSON.stringify(report.record) : report.record.id;
}

function finish(line: string, code: number): void {
  process.stdout.write(`${line.replaceAll('\n', ' ')}\n`, () => process.exit(code));
}

main().then(
  (line) => finish(line, 0),
  (error: unknown) => finish((error as Error).message, 1),
);
