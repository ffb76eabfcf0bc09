import * as z from 'zod';
import { Id, Name } from './model';

/** A name or an id. */
const Reference = z.string().trim().min(1);

const nothing = z.strictObject({});
const inWorkspace = z.strictObject({ workspace: Reference.optional() });
const onTerminal = inWorkspace.extend({ terminal: Reference.optional() });
const newTerminal = inWorkspace.extend({ cwd: z.string().min(1).optional(), name: Name.optional() });
const newAgentTerminal = newTerminal.extend({ args: z.array(z.string()).max(200).optional() });
const onDamagedWorkspace = z.strictObject({ workspace: Id });

/** Every `aiWorkspace.*` command with its argument. The palette, menus and the dashboard all go through it. */
export const commandArguments = {
  openDashboard: nothing,
  openDashboardInEditor: nothing,
  createWorkspace: z.strictObject({ name: Name.optional() }),
  activateWorkspace: inWorkspace,
  closeWorkspace: inWorkspace,
  retryRestore: inWorkspace,
  dismissRestoreReport: inWorkspace,
  recoverWorkspace: onDamagedWorkspace,
  discardDamagedWorkspace: onDamagedWorkspace,
  activateTerminal: onTerminal,
  focusTerminal: onTerminal,
  newTerminal: inWorkspace,
  newClaudeTerminal: newAgentTerminal,
  newCodexTerminal: newAgentTerminal,
  newPlainTerminal: newTerminal,
};

export type CommandName = keyof typeof commandArguments;
export type CommandArgument<Name extends CommandName> = z.infer<(typeof commandArguments)[Name]>;

export const commandNames = Object.keys(commandArguments) as CommandName[];
