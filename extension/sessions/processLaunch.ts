import type { StartedWith } from '../../shared/model';
import type { Invocation, LiveSession, TerminalAgent } from '../agents';
import { fingerprintOf } from '../system/fingerprint';
import type { Processes } from '../system/processes';
import { commandsIn } from '../terminals/startCommands/commands';
import { argumentsOf } from './clients';
import { rejoinCutArguments } from './cutArguments';

export type SavedEnvironment = Pick<StartedWith, 'variables' | 'keys' | 'sawEnvironment'>;

export function environmentOf({ variables, keys, sawEnvironment }: SavedEnvironment = {}): SavedEnvironment {
  return { variables, keys, sawEnvironment };
}

/** What the system shows of how a running agent was started. */
export interface ProcessLaunch {
  readonly invocation: Invocation;
  readonly startedWith: StartedWith;
}

/** A URL may carry a key in a login, a query, or a long part of its path that is no word. */
const URL_WITH_KEY = /^\w+:\/\/[^/]*@|\?|[^/]\/(?=[^/]*\d)[^/]{20}/;

/** The process that talks to the model for this session, where that is known. */
export function pidOf({ owner, daemonPid }: LiveSession): number | undefined {
  return 'pid' in owner ? owner.pid : daemonPid;
}

/** Only a terminal's own process has flags that another terminal can take. */
export async function launchOfSession(
  agent: TerminalAgent,
  session: LiveSession,
  processes: Processes,
): Promise<ProcessLaunch> {
  const { owner, homeFolder, loadedAt: at, args } = session;
  const launch = await readProcessLaunch(agent, pidOf(session), { at, homeFolder, args }, processes);
  if (owner.kind === 'interactive') return launch;
  return { invocation: agent.parseArguments([]), startedWith: { at, ...environmentOf(launch.startedWith) } };
}

export async function readProcessLaunch(
  agent: TerminalAgent,
  pid: number | undefined,
  { at, homeFolder, args: told }: { readonly at: number } & Pick<LiveSession, 'homeFolder' | 'args'>,
  processes: Processes,
): Promise<ProcessLaunch> {
  if (pid === undefined) return { invocation: agent.parseArguments([]), startedWith: { at } };
  const [words = [], environment] = await Promise.all([
    told ?? argumentsOf(pid, processes),
    processes.environment(pid),
  ]);
  // The process may have moved on since, as into its worktree.
  const folder = environment?.PWD;
  const { args, lostFlags } =
    processes.cutsArguments && !told
      ? await rejoinCutArguments(words, agent, folder)
      : { args: words, lostFlags: [] };
  // A flag that no restore repeats, such as a name, is no loss.
  const lost = lostFlags.filter((name) => agent.parseArguments([`${name}=x`]).flags.length > 0);
  // A process that is ending shows an empty one.
  const isSeen = environment !== undefined && Object.keys(environment).length > 0;
  const invocation = agent.parseArguments(args);
  return {
    invocation,
    startedWith: {
      at,
      ...(invocation.fullAccess && { aliasMayGiveFullAccess: true }),
      ...(folder !== undefined && { folder }),
      ...(lost.length > 0 && { lostFlags: lost }),
      ...(isSeen && { ...(await sortVariables(agent, environment, homeFolder, args)), sawEnvironment: true }),
    },
  };
}

/** Where the system hides a process's environment, this much shows in the line that started it. */
export async function environmentTypedIn(
  line: string,
  agent: TerminalAgent,
  homeFolder: string,
  args: readonly string[],
): Promise<SavedEnvironment> {
  const assignments = commandsIn(line).flatMap((command) => command.assignments);
  const typed = Object.fromEntries(assignments.map(({ name, value }) => [name, value.text]));
  const unknown = assignments.filter(({ value }) => value.dynamic || value.tilde).map(({ name }) => name);
  const { variables = {}, keys = {} } = await sortVariables(agent, typed, homeFolder, args);
  const expanded = unknown.filter(
    (name) => name !== agent.homeVariable && (name in variables || name in keys),
  );
  return {
    variables: Object.fromEntries(Object.entries(variables).filter(([name]) => !unknown.includes(name))),
    keys: { ...keys, ...Object.fromEntries(expanded.map((name) => [name, ''])) },
  };
}

async function sortVariables(
  agent: TerminalAgent,
  environment: Readonly<Record<string, string>>,
  homeFolder: string,
  args: readonly string[],
): Promise<SavedEnvironment> {
  const set = Object.entries(environment).filter(([, value]) => value !== '');
  const { plain, keys } = await agent.variables.among(Object.fromEntries(set), { homeFolder, args });
  const isKey = ([name, value]: [string, string]): boolean =>
    keys.includes(name) || (plain.includes(name) && name.endsWith('_URL') && URL_WITH_KEY.test(value));
  return {
    variables: Object.fromEntries(set.filter((each) => plain.includes(each[0]) && !isKey(each))),
    keys: Object.fromEntries(set.filter(isKey).map(([name, value]) => [name, fingerprintOf(name, value)])),
  };
}
