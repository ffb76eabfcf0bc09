import type { Choices, Flags } from './agent';

/**
 * How much an agent may do without asking, on one scale for all agents, the least first. `sandboxed` edits and
 * runs commands inside its folder, and `judged` runs anything that a model finds safe.
 */
export const LEEWAYS = ['plan', 'ask', 'edit', 'sandboxed', 'judged', 'full'] as const;
export type Leeway = (typeof LEEWAYS)[number];

/** Its permissions can be compared with another agent's. */
export interface LeewayCapability {
  /** `flags` are those that `withChoices` gave. In doubt it is `ask`. */
  of(flags: Flags, choices: Choices): Leeway;
  /** By the id of each of its `modes`. */
  readonly ofModes: Readonly<Record<string, Leeway>>;
}
