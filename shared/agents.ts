import type { CommandName } from './commands';
import type { AgentId } from './model';

// What the pages know of agents. It all comes from the descriptors.

export interface AgentLabel {
  readonly id: AgentId;
  readonly label: string;
  /** A codicon's name. */
  readonly icon: string;
}

/** An agent that a new session can be asked of. */
export interface StartableAgent extends AgentLabel {
  readonly command: CommandName;
  /** If not, it starts in an app of its own. */
  readonly inTerminal: boolean;
  readonly installed: boolean;
}
