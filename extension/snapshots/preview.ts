import * as l10n from '@vscode/l10n';
import { labelOfAgent } from '../agents';
import { planRestore, type Step } from '../launch/planRestore';
import { gatherRestoreFacts } from '../launch/restoreFacts';
import type { Located } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import { terminalTitle } from '../workspaces/titles';
import { currentTitleOf } from './currentTitle';
import type { FlagSigner } from './flagSigner';
import { rowsOf, type Snapshot, type SnapshotSession } from './format';
import { itemsOf } from './items';
import { planItems, type PlanParts, verdictInWords, whySkipped } from './plan';

export interface PreviewParts extends PlanParts {
  readonly store: WorkspaceStore;
  readonly flagSigner: () => Promise<FlagSigner>;
}

/** What restoring a conversation or a terminal would do. Finding that out changes nothing. */
export interface Preview {
  readonly project: string;
  readonly title: string;
  /** Its agent's name. A plain terminal has none. */
  readonly agent?: string;
  readonly plan: string;
  readonly restorable: boolean;
}

export async function previewRows(
  snapshot: Pick<Snapshot, 'groups'>,
  parts: PreviewParts,
): Promise<(Preview & { row: SnapshotSession })[]> {
  const flagSigner = await parts.flagSigner();
  const items = await itemsOf(snapshot, false, { ...parts, flagSigner, homes: parts.history.homes() });
  const plan = await planItems(items, parts);
  const previews = rowsOf(snapshot).flatMap((row, index) => {
    const planned = plan[index];
    if (!planned) return [];
    const { item, launch, verdict } = planned;
    return currentTitleOf(item, parts).then((title) => ({
      row,
      title,
      project: item.project,
      agent: labelOfAgent(row.agent).label,
      plan: verdictInWords(verdict),
      restorable: launch !== undefined || item.awaitsTrust === true,
    }));
  });
  return Promise.all(previews);
}

export async function previewTerminals(
  saved: readonly Located[],
  parts: PreviewParts,
): Promise<(Preview & { id: string })[]> {
  const { candidates, facts } = await gatherRestoreFacts(
    saved.map(({ terminal }) => ({ terminal })),
    parts,
  );
  const steps = planRestore(candidates, facts);
  return saved.flatMap(({ workspace, terminal }, index) => {
    const step = steps[index];
    if (!step) return [];
    return {
      id: terminal.id,
      project: workspace.name,
      title: terminalTitle(terminal),
      agent: terminal.kind === 'agent' ? labelOfAgent(terminal.agent).label : undefined,
      plan: stepInWords(step, steps),
      restorable: step.action !== 'skip' && step.action !== 'elsewhere',
    };
  });
}

/** A saved terminal is asked about where a snapshot's row would be skipped. */
function stepInWords(step: Step, all: readonly Step[]): string {
  switch (step.action) {
    case 'resume':
    case 'fresh':
      if (step.terminal.kind === 'agent') return verdictInWords({ action: step.action });
      return step.terminal.startCommand ? l10n.t('Opens, with its start command.') : l10n.t('Opens a shell.');
    case 'reattach':
      return l10n.t('Its tab is open already.');
    case 'ask':
      if (step.question === 'folder') return l10n.t('Asks for a folder, as its own is gone.');
      if (step.question === 'may-run') return l10n.t('Asks first, as it may be running already.');
      return step.question === 'lost-conversation'
        ? l10n.t('Asks what to open, as its transcript is gone.')
        : l10n.t('Asks which conversation to open.');
    default:
      return whySkipped(step, all);
  }
}
