import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { AgentId } from '../../../shared/model';
import { type Invocation, type Mode, terminalAgentOf } from '../../agents';
import { promptWords } from '../../agents/arguments';
import { modelFlags, modelProblem } from '../../agents/models';

export const [DEFAULT_MODE, FULL_ACCESS] = ['default', 'fullAccess'];
/** It goes on the agent's command line, which must also hold our flags. */
const MAX_TASK_BYTES = 2500;

/** All that is chosen for a new agent beside its task. */
export const Setup = z.object({
  /** Absent for this machine. */
  host: z.string().optional(),
  folder: z.string(),
  agent: AgentId,
  /** Empty for the agent's default. */
  model: z.string(),
  /** True for a new one that is named after the task. */
  worktree: z.union([z.boolean(), z.string()]),
  mode: z.string(),
});
export type Setup = z.infer<typeof Setup>;

export function modesOf(agent: AgentId): Mode[] {
  const descriptor = terminalAgentOf(agent);
  return [
    { id: DEFAULT_MODE, label: l10n.t('Default'), args: [] },
    ...descriptor.modes(),
    { id: FULL_ACCESS, label: l10n.t('Full access'), args: descriptor.plainArguments({ kind: 'new' }, true) },
  ];
}

/** It has full access with no flag, and no mode with less. */
export function neverAsks(agent: AgentId): boolean {
  return modesOf(agent).every(({ args }) => args.length === 0);
}

/** Throws if the agent cannot be started so. */
export function invocationOf(setup: Setup, task: string): Invocation {
  return { ...terminalAgentOf(setup.agent).parseArguments(argumentsOf(setup)), once: taskWords(task) };
}

/** Those that give it its model and its mode. Throws if it has no such. */
export function argumentsOf({ agent, model, mode }: Setup): string[] {
  const modes = modesOf(agent);
  const args = modes.find(({ id }) => id.toLowerCase() === mode.toLowerCase())?.args;
  if (!args)
    throw new Error(l10n.t('"{0}" is not one of the modes: {1}', mode, modes.map(({ id }) => id).join(', ')));
  const problem = modelProblem(agent, model);
  if (problem !== undefined) throw new Error(problem);
  return [...modelFlags(agent, model), ...args];
}

/** The arguments that give an agent its first prompt. Throws if that is too long for them. */
export function taskWords(task: string): string[] {
  const bytes = Buffer.byteLength(task);
  if (bytes > MAX_TASK_BYTES)
    throw new Error(
      l10n.t(
        'The task has {0} bytes, and a command line takes {1}. Start with less, and send the rest as a reply.',
        bytes,
        MAX_TASK_BYTES,
      ),
    );
  // A task of one word, such as "update", could be taken for one of the agent's own commands.
  const prompt = /^[a-z-]+$/.test(task) ? `${task} ` : task;
  return promptWords(prompt === '' ? [] : [prompt]);
}
