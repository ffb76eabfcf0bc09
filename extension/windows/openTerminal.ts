import { isDeepStrictEqual } from 'node:util';
import type { AgentId } from '../../shared/model';
import type { ScreenNotice, TerminalSignals } from '../agents';
import type { ProcessId } from '../system/processes';
import { DECLINED } from '../system/shells';
import type { Wait } from './promptWait';
import type { Tab } from './tabs';
import { isAtStartDialog, type Lack, type TerminalState } from './terminalState';

/** An agent that runs in a terminal while its session runs somewhere that cannot be traced to it. */
export interface Client {
  readonly agent: AgentId;
  readonly args: readonly string[];
  readonly cwd: string | undefined;
  /** Absent if it is known only from the typed command. */
  readonly process?: ProcessId;
  /** It runs its session itself, so that is no older than this. */
  readonly since?: number;
}

/** A saved terminal that this window has open, or has claimed and is about to open. */
export interface OpenTerminal extends TerminalState {
  readonly id: string;
  /** New each time the terminal is opened, so that late work on one run cannot touch the next. */
  readonly runId: number;
  readonly name: string;
  readonly tab?: Tab;
  readonly shell?: ProcessId;
  /** Its agent runs under this, and not under the shell. It may then have no tab. */
  readonly holder?: { readonly id: string; readonly process: ProcessId };
  /** The session that is starting or live here. No other terminal may launch it. */
  readonly sessionId?: string;
  readonly client?: Client;
  /** When its signals were last heard to turn to working. */
  readonly workingSince?: number;
  /** The earliest that this can really have happened, since output can arrive late. */
  readonly workingNotBefore?: number;
  /** The arguments that we gave its agent. */
  readonly typedArgs?: readonly string[];
  /** Its agent has failed before it had a session or asked anything, as over a flag. With its complaint. */
  readonly failedAtOnce?: { readonly said: string | undefined };
  /** The command that the shell is running, if it began in this window. */
  readonly command?: ShellCommand;
  /** That command's output is being read. */
  readonly readsTab?: boolean;
}

/** Its agent runs in a holder, and no tab shows it. */
export function isUnseen(terminal: OpenTerminal | undefined): boolean {
  return terminal?.holder !== undefined && terminal.tab === undefined;
}

/** The process that its agent runs under. */
export function rootOf({ holder, shell }: Pick<OpenTerminal, 'holder' | 'shell'>): ProcessId | undefined {
  return holder?.process ?? shell;
}

export type RunRef = Pick<OpenTerminal, 'id' | 'runId'>;

interface ShellCommand {
  readonly line: string | undefined;
  readonly since: number;
}

/** Where an agent's output is read. */
export type OutputSource = ShellCommand | 'holder';

/** All that can happen to an open terminal. */
export type TerminalEvent =
  // Our launch, in order
  | {
      readonly type: 'prepared';
      readonly sessionId?: string;
      readonly typedArgs: readonly string[];
      readonly lack?: Lack;
    }
  | { readonly type: 'tabOpened'; readonly tab: Tab }
  | { readonly type: 'shellStarted'; readonly shell: ProcessId; readonly getsAgent: boolean }
  | { readonly type: 'promptWait'; readonly wait: Wait | undefined }
  | { readonly type: 'promptReached'; readonly isBusy: boolean }
  | { readonly type: 'startCommandTyped' }
  // What the editor sees in it
  | {
      readonly type: 'commandStarted';
      readonly command: ShellCommand;
      readonly readsScreen: boolean;
      readonly inPlainTerminal: boolean;
    }
  | {
      readonly type: 'signalled';
      readonly command: OutputSource;
      readonly signals: TerminalSignals;
      readonly lastOutputAt: number;
    }
  | { readonly type: 'noticeShown'; readonly command: OutputSource; readonly notice: ScreenNotice }
  | { readonly type: 'untracedStarted' }
  | { readonly type: 'keyboardSet'; readonly flags: number }
  | { readonly type: 'commandEnded'; readonly code: number | undefined; readonly said?: string }
  // What its holder tells
  | { readonly type: 'holderFound'; readonly holder: NonNullable<OpenTerminal['holder']> }
  | { readonly type: 'holderEnded'; readonly code: number; readonly said?: string }
  | { readonly type: 'keepingJudged'; readonly isUnkept: boolean }
  // What the agents' files and processes show
  | { readonly type: 'sessionSeen'; readonly sessionId: string }
  | { readonly type: 'sessionGone' }
  | { readonly type: 'clientFound'; readonly client: Client | undefined }
  | { readonly type: 'clientIdentified'; readonly sessionId: string }
  | { readonly type: 'clientLeftSession' }
  | { readonly type: 'clientEnded' }
  // What the user changes
  | { readonly type: 'renamed'; readonly name: string }
  | { readonly type: 'becamePlain' };

const NO_COMMAND = {
  atPrompt: true,
  command: undefined,
  readsTab: undefined,
  client: undefined,
  untraced: undefined,
  signals: undefined,
  signalledAt: undefined,
  screen: undefined,
  keyboardFlags: undefined,
  workingSince: undefined,
  workingNotBefore: undefined,
};

/** An agent that has run for longer may have done work, in a config folder that we do not know of. */
const AT_ONCE_MS = 30_000;
/** From here on a code is the shell's: no such program, or a signal. */
const FIRST_SHELL_CODE = 126;
/** What a shell reports of a job that Ctrl+Z has stopped, on macOS and on Linux. */
export const SUSPENDED_CODES = [146, 148];

/** A terminal's life. Returns the same object if the event changes nothing. */
export function nextTerminal(terminal: OpenTerminal, event: TerminalEvent, now: number): OpenTerminal {
  const change = changeFor(terminal, event, now);
  return change ? { ...terminal, ...change } : terminal;
}

function changeFor(
  terminal: OpenTerminal,
  event: TerminalEvent,
  since: number,
): Partial<OpenTerminal> | undefined {
  const { run, client, sessionId } = terminal;
  switch (event.type) {
    case 'prepared':
      return { sessionId: event.sessionId, typedArgs: event.typedArgs, lack: event.lack };
    case 'tabOpened':
      return { tab: event.tab };
    case 'shellStarted':
      return {
        shell: event.shell,
        ...(!event.getsAgent && { run: { phase: 'shell', since }, atPrompt: true }),
      };
    case 'promptWait':
      return { unstarted: event.wait };
    case 'promptReached':
      // An agent that the user has started meanwhile is followed like any other.
      if (run.phase !== 'opening') return undefined;
      return {
        run: event.isBusy
          ? { phase: 'exited', since, wasLive: false, inTheWay: true }
          : { phase: 'starting', since },
      };
    case 'startCommandTyped':
      return { atPrompt: false };

    case 'commandStarted': {
      // The user has put the shell to a use of their own.
      const isTakenOver = event.inPlainTerminal && event.command.line && terminal.unstarted === 'abandoned';
      return {
        atPrompt: false,
        command: event.command,
        keyboardFlags: undefined,
        ...(isTakenOver && { unstarted: undefined }),
        ...(event.readsScreen && { screen: {}, readsTab: true }),
      };
    }
    // Output can trail the end of its command.
    case 'signalled':
      return isCurrent(event.command, terminal) ? afterSignal(terminal, event, since) : undefined;
    case 'noticeShown':
      return isCurrent(event.command, terminal)
        ? { screen: { ...terminal.screen, [event.notice]: since } }
        : undefined;
    case 'untracedStarted':
      return { run: { phase: 'live', since }, sessionId: undefined, untraced: true };
    case 'keyboardSet':
      return terminal.command && { keyboardFlags: event.flags };
    case 'commandEnded':
      // A holder's client can end without its agent.
      if (terminal.holder && !SUSPENDED_CODES.includes(event.code ?? 0))
        return { atPrompt: true, command: undefined, readsTab: undefined };
      return afterCommand(terminal, event, since);

    case 'holderFound':
      return { holder: event.holder, screen: terminal.screen ?? {}, unkept: undefined };
    case 'holderEnded':
      // A shell that runs the client tells of its end too, and with all that it printed.
      return { ...(!terminal.command && afterCommand(terminal, event, since)), holder: undefined };
    case 'keepingJudged':
      return event.isUnkept === (terminal.unkept ?? false) ? undefined : { unkept: event.isUnkept };

    case 'sessionSeen':
      if (run.phase === 'live' && sessionId === event.sessionId) return undefined;
      return { run: { phase: 'live', since }, sessionId: event.sessionId, untraced: undefined };
    case 'sessionGone':
      if (run.phase !== 'live' || client?.process || terminal.untraced) return undefined;
      return { run: { phase: 'exited', since, wasLive: true }, sessionId: undefined, lack: undefined };
    case 'clientFound':
      if (isDeepStrictEqual(event.client, client)) return undefined;
      return { client: event.client, ...(event.client?.process && { run: { phase: 'live', since } }) };
    case 'clientIdentified':
      return client && sessionId !== event.sessionId ? { sessionId: event.sessionId } : undefined;
    case 'clientLeftSession':
      // Its arguments named the session that it has left.
      return client && { sessionId: undefined, client: { ...client, args: [] } };
    case 'clientEnded':
      return { client: undefined, sessionId: undefined };

    case 'renamed':
      return event.name === terminal.name ? undefined : { name: event.name };
    case 'becamePlain':
      return { run: { phase: 'shell', since } };
  }
}

function isCurrent(source: OutputSource, { command, holder }: OpenTerminal): boolean {
  return source === 'holder' ? holder !== undefined : source === command;
}

function afterCommand(
  terminal: OpenTerminal,
  { code, said }: { readonly code: number | undefined; readonly said?: string },
  since: number,
): Partial<OpenTerminal> {
  if (!endsAgent(terminal)) return NO_COMMAND;
  return {
    ...NO_COMMAND,
    run: { phase: 'exited', since, wasLive: terminal.run.phase !== 'starting', code: code ?? 0 },
    sessionId: undefined,
    lack: undefined,
    ...(failsAtOnce(terminal, code, since) && { failedAtOnce: { said } }),
  };
}

/** Whether the end of the shell's command is the end of an agent. */
export function endsAgent({ run, command }: OpenTerminal): boolean {
  // Enter at an empty prompt, just before our line, runs nothing.
  if (run.phase === 'starting') return command?.line !== '';
  // The agent's files can report its end before the shell does, but not its exit code.
  return run.phase === 'live' || (run.phase === 'exited' && run.code === undefined && run.wasLive);
}

/** To say no at its trust dialog ends it with an error too. */
function failsAtOnce(terminal: OpenTerminal, code: number | undefined, now: number): boolean {
  const { phase, since } = terminal.run;
  if (!code || code === DECLINED || code >= FIRST_SHELL_CODE) return false;
  return phase === 'starting' && now - since < AT_ONCE_MS && !isAtStartDialog(terminal);
}

/** VS Code holds output back until it pauses, so this was written at any time since the output before it. */
function afterSignal(
  { signals: before }: OpenTerminal,
  { signals, lastOutputAt }: Extract<TerminalEvent, { type: 'signalled' }>,
  now: number,
): Partial<OpenTerminal> {
  const [was, is] = [before?.activity?.state, signals.activity?.state];
  // Going back to work after a dialog is no new turn.
  const isNewTurn = is === 'working' && was !== 'working' && was !== 'waiting';
  return {
    signals,
    signalledAt: now,
    ...(isNewTurn && { workingSince: now, workingNotBefore: lastOutputAt }),
  };
}
