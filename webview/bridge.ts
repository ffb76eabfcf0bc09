import type { CommandName } from '../shared/commands';
import type { Intent, PageState, Target } from '../shared/protocol';
import type { Choice, HistoryView } from '../shared/sessions';
import type { UsageView } from '../shared/usage';
import type { AgentMenu } from '../shared/view';
import type { ViewerPlace } from './changes/place';
import { openChannel } from './channel';

/** Of History and of a search. A choice keeps its label, so that it can be seen and removed when it is no longer on offer. */
export interface Filters {
  readonly project?: Choice;
  readonly agent?: Choice;
  /** Today is the first. */
  readonly days?: number;
  readonly file?: string;
}

/** An unsent reply. `sentAs` is set from Send until the host has answered. */
export interface Draft {
  readonly text: string;
  readonly sentAs?: string;
}

export interface Remembered {
  readonly tab: 'workspaces' | 'sessions' | 'teams' | 'threads';
  /** By the id of a workspace or a thread. */
  readonly expanded: Readonly<Record<string, boolean>>;
  /** By the id of a workspace. */
  readonly closedShown: Readonly<Record<string, boolean>>;
  /** In the wide tab. */
  readonly selected: AgentMenu['target'];
  readonly viewerPlace: ViewerPlace;
  readonly usageView: UsageView;
  /** By the id of a terminal, or of a session on a host. */
  readonly drafts: Readonly<Record<string, Draft>>;
  readonly historyShown: boolean;
  readonly filters: Filters;
  readonly groupBy: HistoryView['groupBy'];
  readonly foldedGroups: readonly string[];
  readonly searchText: string;
  /** Empty stands for all. */
  readonly auditFilter: { readonly text: string; readonly event: string };
}

export const { send, connect, memory } = openChannel<Intent, PageState, Partial<Remembered>>();

export function run(command: CommandName, target: Target = {}): void {
  send({ type: 'command', command, target });
}

/** The value of `data-vscode-context`, which picks the entries of the editor's own context menu. */
export function menuContext(
  webviewSection: string,
  target: Target,
  conditions: Readonly<Record<string, boolean>>,
): string {
  return JSON.stringify({ webviewSection, target, ...conditions });
}
