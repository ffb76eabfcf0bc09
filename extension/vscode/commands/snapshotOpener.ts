import * as l10n from '@vscode/l10n';
import type { BrowserParts } from '../../snapshots/browser';
import type { Snapshot } from '../../snapshots/format';
import { doubtsIn, type RestoreItem, itemsOf } from '../../snapshots/items';
import type { SnapshotTerminals } from '../../snapshots/toWorkspace';
import { planItems, type Verdict } from '../../snapshots/plan';
import { Queue } from '../../system/scheduling';
import { shortList } from '../../system/text';
import type { Located } from '../../workspaces/lookup';
import { choose, notify } from '../notify';
import type { Opener } from './opener';

interface Parts {
  readonly snapshots: BrowserParts;
  readonly snapshotTerminals: SnapshotTerminals;
  readonly opener: Opener;
}

/** Brings a snapshot's sessions into this window. */
export class SnapshotOpener {
  /** Two restores at once would each find no workspace for the project, and each make one. */
  readonly #saving = new Queue();

  constructor(private readonly parts: Parts) {}

  /** Undefined if the user backs out of the question of trust. */
  async settle(snapshot: Pick<Snapshot, 'groups'>): Promise<RestoreItem[] | undefined> {
    const { snapshots } = this.parts;
    const parts = {
      ...snapshots,
      flagSigner: await snapshots.flagSigner(),
      homes: snapshots.history.homes(),
    };
    const doubts = doubtsIn(snapshot, parts);
    const buttons = { without: l10n.t('Leave them out'), trust: l10n.t('Trust them') };
    const question = l10n.t('These flags were not recorded by AI Workspace on this machine.');
    const answer = doubts.length === 0 ? 'without' : await choose(question, doubts.join('\n\n'), buttons);
    return answer && itemsOf(snapshot, answer === 'trust', parts);
  }

  /** `saved` are terminals to open along with them. */
  async restore(items: readonly RestoreItem[], saved: readonly Located[] = []): Promise<Verdict[]> {
    const { snapshots, snapshotTerminals, opener } = this.parts;
    const plan = await planItems(items, snapshots);
    const opening = [...saved];
    const vouched = new Map<string, string>();
    for (const { item } of plan.filter(({ launch }) => launch)) {
      const located = await this.#saving.run(() => snapshotTerminals.terminalFor(item));
      opening.push(located);
      if (item.vouched && !item.blank) vouched.set(located.terminal.id, item.sessionId);
    }
    await Promise.all(
      [...new Map(opening.map(({ workspace }) => [workspace.id, workspace])).values()].map((workspace) => {
        const ids = [
          ...new Set(
            opening.filter((each) => each.workspace.id === workspace.id).map(({ terminal }) => terminal.id),
          ),
        ];
        return opener.open(workspace, ids, (restorer) => {
          for (const [terminalId, id] of vouched)
            restorer.request(terminalId, { start: { kind: 'resume', id }, once: [] });
          return restorer.relaunch(ids);
        });
      }),
    );
    const skipped = plan
      .filter(({ launch }) => !launch)
      .map(({ item, verdict }) => `"${item.name}": ${verdict.reason ?? ''}`);
    if (skipped.length > 0) notify('warning', l10n.t('Not restored: {0}', shortList(skipped)));
    return plan.map(({ verdict }) => verdict);
  }
}
