import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import type { AgentSettings } from '../../agents/settings';
import type { AgentStates } from '../../sessions/state/agentStates';
import { digestOf } from '../../system/digest';
import { Documents } from '../../system/documents';
import type { ReportError } from '../../system/errors';
import { type Disposable, disposeTogether } from '../../system/events';
import { coalesce, Throttle } from '../../system/scheduling';
import type { Ui } from '../../system/ui';
import type { Editor } from '../../windows/editor';
import type { Collisions } from './collisions';
import type { Collision } from './findCollisions';
import { crowdsOf, warningInWords } from './words';

interface Parts {
  readonly dataFolder: string;
  readonly collisions: Pick<Collisions, 'all' | 'onDidChange'>;
  readonly agentStates: Pick<AgentStates, 'ofSession'>;
  readonly settings: Pick<AgentSettings, 'wantsAlert'>;
  readonly editor: Pick<Editor, 'isFocused' | 'isConnected' | 'onDidChangeFocus'>;
  readonly ui: Ui;
  readonly reportError: ReportError;
}

/** `told` has a digest for each pair of sessions and file, the latest last. */
const Told = z.looseObject({ version: z.int().positive(), told: z.array(z.string()) });
const ID = 'collisions';
const KEPT = 10_000;
/** Windows race to warn, and the one with the focus is to win. */
const GIVE_WAY_MS = 2000;

/** Warns of each collision once, in one window. A file that joins a collision which goes on is no news. */
export function warnOfCollisions(parts: Parts): Disposable {
  const { dataFolder, collisions, agentStates, settings, editor, ui, reportError } = parts;
  const file = new Documents<z.infer<typeof Told>>(
    {
      schema: Told,
      empty: { version: 1, told: [] },
      fileOf: () => join(dataFolder, `${ID}.json`),
      lockOf: () => join(dataFolder, 'locks', ID),
    },
    reportError,
  );

  /** True for the one window that is first to ask. */
  async function claim({ between, files }: Collision): Promise<boolean> {
    const keys = files.map(({ path }) => digestOf(JSON.stringify([between, path]), 12));
    const known = new Set(file.get(ID).told);
    if (keys.every((key) => known.has(key))) return false;
    let isNews = false;
    await file.update(ID, (before) => {
      const told = new Set(before.told);
      isNews = !keys.some((key) => told.has(key));
      return { ...before, told: [...new Set([...told, ...keys])].slice(-KEPT) };
    });
    return isNews;
  }

  const warn = coalesce(async () => {
    // A window whose browser tab has been closed lives on, and would take the warning from the others.
    if (collisions.all.length === 0 || !settings.wantsAlert('collision') || !(await editor.isConnected()))
      return;
    const news: Collision[] = [];
    for (const collision of collisions.all) if (await claim(collision)) news.push(collision);
    for (const { ids, files } of crowdsOf(news)) {
      const states = ids.flatMap((id) => agentStates.ofSession(id) ?? []);
      if (states.length < 2 || states.every(({ saved }) => saved?.workspace.muted)) continue;
      const titles = states.map(({ title }) => title);
      ui.notify('warning', warningInWords(titles, files), {
        title: l10n.t('Show in Dashboard'),
        action: 'openDashboard',
      });
    }
  });
  const warnNow = (): void => void warn().catch(reportError);
  const later = new Throttle(GIVE_WAY_MS, warnNow);
  const review = (): void => {
    if (editor.isFocused()) warnNow();
    else if (collisions.all.length > 0) later.request();
  };
  return disposeTogether(collisions.onDidChange(review), editor.onDidChangeFocus(review), file, {
    dispose: () => later.cancel(),
  });
}
