import type { Processes } from '../../system/processes';
import type { Owner } from '../agent';
import { splitArguments, words } from '../arguments';
import { EXTRAS_NAME } from '../extras';
import { parseArguments } from './arguments';
import { grammar } from './grammar';
import { EXTENSIONS, FEATURES } from './variables';

/** A process that has a session open. */
export interface Holder {
  readonly pid: number;
  readonly owner: Owner;
  /** The session that its command line names. */
  readonly resumes?: string;
  /** It was started with our plugin, and with the feature that loads it. */
  readonly awaitsPlugin?: boolean;
}

const SERVES = words('--acp --headless --server --stdio');
const PROGRAM = /^(?!-)(.*[\\/])?copilot(\.exe|[\\/][^\\/]+\.js)?$/i;
/** On Linux it has the name of its first thread. */
const PROCESS_NAME = /(^|[\\/])(copilot(\.exe)?|MainThread)$/i;

/** Editors and other programs run sessions too, with Copilot's library or as its server. */
export async function holderOf(pid: number, processes: Processes): Promise<Holder> {
  const commandLine = await processes.commandLine(pid);
  if (!commandLine?.length) return { pid, owner: { kind: 'unknown' } };
  const args = commandLine.slice(commandLine.findIndex((word) => PROGRAM.test(word)) + 1);
  const names = splitArguments(args, grammar).flags.map(({ name }) => name);
  if (args.length === commandLine.length || names.some((name) => SERVES.includes(name)))
    return { pid, owner: { kind: 'headless', role: 'app', pid } };
  if (names.includes('--prompt')) return { pid, owner: { kind: 'headless', role: 'script', pid } };

  const { start } = parseArguments(args);
  const isOurs = args.some((word) => EXTRAS_NAME.test(word));
  const environment = isOurs ? await processes.environment(pid) : undefined;
  return {
    pid,
    owner: { kind: 'interactive', pid },
    resumes: 'id' in start ? start.id : undefined,
    awaitsPlugin: isOurs && (!environment || (environment[FEATURES] ?? '').includes(EXTENSIONS)),
  };
}

/** The terminals that were started on a session's id, and that no plugin will report. */
export async function findResumers(processes: Processes): Promise<Holder[]> {
  const named = (await processes.all()).filter(({ name }) => PROCESS_NAME.test(name));
  const holders = await Promise.all(named.map(({ pid }) => holderOf(pid, processes)));
  const resumers = holders.filter(({ resumes, awaitsPlugin }) => resumes !== undefined && !awaitsPlugin);
  // From Node 24 on, the launcher has the same name.
  const isLauncher = ({ pid }: Holder): boolean =>
    named.some((child) => child.parentPid === pid && resumers.some((each) => each.pid === child.pid));
  return resumers.filter((holder) => !isLauncher(holder));
}
