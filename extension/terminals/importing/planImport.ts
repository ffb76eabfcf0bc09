import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import {
  AgentId,
  CommandLine,
  FORMAT_VERSION,
  Id,
  MAX_NAME_LENGTH,
  MAX_TERMINALS,
  Name,
  type SavedTerminal,
  StoredSessionId,
  TerminalLocation,
  type Workspace,
} from '../../../shared/model';
import {
  findTerminalAgent,
  type Invocation,
  labelOfAgent,
  terminalAgentOf,
  terminalAgents,
} from '../../agents';
import { Timestamp } from '../../agents/timestamp';
import { parseJson, parseValue } from '../../system/json';
import { allTerminals, sameName, unusedName } from '../../workspaces/lookup';
import { harmlessShapeOf } from '../startCommands/harmless';
import { agentCommandIn } from '../startCommands/rules';

/** As AI Workspace Session Manager writes them in version 2 of its format. */
const ForeignWorkspace = z.object({
  id: Id,
  name: Name,
  lastActiveAt: z.union([z.number(), Timestamp]).optional().catch(undefined),
  terminalLocation: z.unknown().optional(),
  terminals: z.array(z.unknown()),
});
type ForeignWorkspace = z.infer<typeof ForeignWorkspace>;

const ForeignTerminal = z.object({
  id: Id,
  name: Name,
  cwd: z.string().min(1),
  kind: z.enum(['claude', 'plain']),
  startCommand: z.string().nullish(),
  claudeSessionId: z.string().nullish(),
  agentId: z
    .string()
    .transform((id) => findTerminalAgent(id)?.id)
    .optional()
    .catch(undefined),
  agentSessionId: z.string().nullish(),
});
type ForeignTerminal = z.infer<typeof ForeignTerminal>;

const ForeignFile = z.union([
  z.object({ workspaces: z.array(z.unknown()) }).transform(({ workspaces }) => workspaces),
  z.looseObject({ terminals: z.array(z.unknown()) }).transform((workspace) => [workspace]),
]);

const Labelled = z.object({ name: Name });

type Note = (sentence: string) => void;

/** A start command that could hold a secret. It is saved only if the user agrees. */
export interface WithheldCommand {
  readonly terminalId: string;
  readonly command: string;
}

/** The workspaces to add, and a sentence for each thing that was left out or changed. */
export function planImport(
  text: string,
  existing: readonly Workspace[],
  now: number,
): { workspaces: Workspace[]; notes: string[]; withheld: WithheldCommand[] } {
  const withheld: WithheldCommand[] = [];
  const workspaces: Workspace[] = [];
  const notes: string[] = [];
  const note: Note = (sentence) => notes.push(sentence);
  const terminalIds = new Set(allTerminals(existing).map(({ terminal }) => terminal.id));

  for (const [index, entry] of entriesOf(text).entries()) {
    const parsed = parseValue(ForeignWorkspace, entry);
    if (!parsed.ok) {
      note(l10n.t('Workspace {0} was skipped ({1}).', labelOf(entry, index), parsed.reason));
      continue;
    }
    const { id, name: wanted, lastActiveAt = now, terminalLocation: location } = parsed.value;
    const taken = [...existing, ...workspaces];
    // An id names a file, and some file systems ignore case.
    if (taken.some((other) => other.id.toLowerCase() === id.toLowerCase())) {
      note(l10n.t('Workspace "{0}" is already here.', wanted));
      continue;
    }
    const name = freeName(wanted, taken);
    if (name !== wanted) note(l10n.t('The name "{0}" is taken, so it is imported as "{1}".', wanted, name));
    const terminalLocation = TerminalLocation.safeParse(location).data;
    if (location && !terminalLocation) {
      note(l10n.t('The terminal location of "{0}" is unknown, so the global setting applies.', name));
    }
    workspaces.push({
      version: FORMAT_VERSION,
      id,
      name,
      lastActiveAt,
      ...(terminalLocation && { terminalLocation }),
      terminals: terminalsOf({ ...parsed.value, name }, note).map((terminal) =>
        withholdCommand({ ...terminal, id: claimId(terminal.id, terminalIds) }, withheld),
      ),
    });
  }
  return { workspaces, notes, withheld };
}

function withholdCommand(terminal: SavedTerminal, withheld: WithheldCommand[]): SavedTerminal {
  if (terminal.kind !== 'plain') return terminal;
  const { startCommand: command, ...bare } = terminal;
  if (command === undefined || harmlessShapeOf(command)) return terminal;
  withheld.push({ terminalId: terminal.id, command });
  return bare;
}

function entriesOf(text: string): unknown[] {
  if (text.trim() === '') throw new Error(l10n.t('The file is empty.'));
  const json = parseJson(z.unknown(), text);
  if (!json.ok) throw new Error(l10n.t('The file is not valid JSON: {0}', json.reason));
  const entries = ForeignFile.safeParse(json.value).data;
  if (!entries) throw new Error(l10n.t('The file has neither a "workspaces" list nor a "terminals" list.'));
  return entries;
}

function labelOf(entry: unknown, index: number): string {
  const name = Labelled.safeParse(entry).data?.name;
  return name ? `"${name}"` : String(index + 1);
}

/** Leaves room for a number within the limits on names and ids. */
const LONGEST_NUMBERED_NAME = MAX_NAME_LENGTH - 10;
const LONGEST_NUMBERED_ID = 50;

function freeName(wanted: string, taken: readonly Workspace[]): string {
  if (!taken.some(({ name }) => sameName(name, wanted))) return wanted;
  return unusedName(wanted.slice(0, LONGEST_NUMBERED_NAME).replace(/\s+$|\p{Cs}$/u, ''), taken);
}

function claimId(wanted: string, taken: Set<string>): string {
  let id = wanted;
  for (let count = taken.size; taken.has(id); count++)
    id = `${wanted.slice(0, LONGEST_NUMBERED_ID)}-${count}`;
  taken.add(id);
  return id;
}

function terminalsOf({ name, terminals }: ForeignWorkspace, note: Note): SavedTerminal[] {
  if (terminals.length > MAX_TERMINALS) {
    note(l10n.t('Only the first {0} terminals of "{1}" were read.', MAX_TERMINALS, name));
  }
  return terminals.slice(0, MAX_TERMINALS).flatMap((entry, index) => {
    const label = labelOf(entry, index);
    const parsed = parseValue(ForeignTerminal, entry);
    if (parsed.ok) {
      return terminalOf(parsed.value, (what) =>
        note(l10n.t('Terminal {0} of "{1}": {2}', label, name, what)),
      );
    }
    note(l10n.t('Terminal {0} of "{1}" was skipped ({2}).', label, name, parsed.reason));
    return [];
  });
}

function terminalOf(foreign: ForeignTerminal, note: Note): SavedTerminal {
  const { id, name, cwd } = foreign;
  const command = foreign.startCommand?.trim() ?? '';
  const agent = foreign.kind === 'claude' ? 'claude' : (foreign.agentId ?? agentResumedBy(command));
  if (!agent) {
    const problem = startCommandProblem(command);
    if (problem) note(problem);
    return { kind: 'plain', id, name, cwd, ...(command && !problem && { startCommand: command }) };
  }

  // An agent starts without a question of trust, so nothing but its session may come from the file.
  const invocation = invocationOf(agent, command);
  if (invocation?.fullAccess) note(l10n.t('full access (such as --yolo) is never imported.'));
  if (command && (!invocation || invocation.flags.length + invocation.once.length > 0)) {
    note(l10n.t('it runs {0} without the options of its start command.', labelOfAgent(agent).label));
  }
  const stated = foreign.kind === 'claude' ? foreign.claudeSessionId : foreign.agentSessionId;
  const resumed = invocation?.start.kind === 'resume' ? invocation.start.id : undefined;
  const sessionId = StoredSessionId.safeParse(stated).data ?? resumed;
  if (stated && !sessionId) note(l10n.t('its session id is not valid, so it starts a new conversation.'));
  const session = sessionId && { session: { id: sessionId, recorded: true } };
  return { kind: 'agent', id, name, cwd, agent, ...session, flags: [], fullAccess: false };
}

/** The manager's older builds strip `agentId` and leave `codex resume <id>`. After a `cd`, it stays a command. */
function agentResumedBy(command: string): AgentId | undefined {
  return terminalAgents.find(
    ({ id, executable }) =>
      command.startsWith(`${executable} `) && invocationOf(id, command)?.start.kind === 'resume',
  )?.id;
}

function invocationOf(agent: AgentId, command: string): Invocation | undefined {
  const found = agentCommandIn(command);
  return found?.agent === agent && found.args ? terminalAgentOf(agent).parseArguments(found.args) : undefined;
}

function startCommandProblem(command: string): string | undefined {
  const parsed = parseValue(CommandLine, command);
  return parsed.ok ? undefined : l10n.t('its start command was left out ({0}).', parsed.reason);
}
