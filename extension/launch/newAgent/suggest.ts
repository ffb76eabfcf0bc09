import type { AgentId } from '../../../shared/model';
import type { UsedSetup } from './memory';
import { DEFAULT_MODE, modesOf, type Setup } from './setup';

export interface Habits {
  /** The latest first. */
  readonly used: readonly UsedSetup[];
  /** The folder that this window has open. */
  readonly window: string | undefined;
  /** Never empty. */
  readonly agents: readonly AgentId[];
  /** On a host, those to choose from. */
  readonly folders?: readonly string[];
}

/** What the box opens with, but for the choices that `suggestFor` makes. */
export function suggestPlace({
  used,
  window,
  agents,
}: Habits): Pick<Setup, 'agent' | 'worktree'> & { readonly folder?: string } {
  const here = used.find((each) => each.window === window);
  return {
    agent: [here, ...used].find((each) => each && agents.includes(each.agent))?.agent ?? agents[0] ?? '',
    folder: here?.folder ?? window ?? used[0]?.folder,
    worktree: here?.worktree ?? false,
  };
}

/** Each agent has models and modes of its own. Another folder lends its model, but never its mode. */
export function suggestFor(
  agent: AgentId,
  folder: string,
  { used }: Habits,
): Pick<Setup, 'agent' | 'model' | 'mode'> {
  const own = used.filter((each) => each.agent === agent);
  const here = own.find((each) => each.folder === folder);
  const mode = modesOf(agent).find(({ id }) => id === here?.mode)?.id ?? DEFAULT_MODE;
  return { agent, model: (here ?? own[0])?.model ?? '', mode };
}
