import { basename, dirname } from 'node:path';
import * as l10n from '@vscode/l10n';
import { labelOfAgent } from '../agents';
import type { Ui } from '../system/ui';
import type { Editor, OpenFile } from '../windows/editor';
import { type BriefingParts, briefOf, type Standing } from './briefing';
import { digestOfText, type Draft, type Drafts } from './drafts';
import type { Source } from './source';

export interface ReviewParts extends BriefingParts {
  readonly drafts: Drafts;
  readonly editor: Editor;
  readonly ui: Ui;
}

/** The editor may spell the data folder otherwise, as with a drive's letter. */
function tabsOf(draft: Draft, { drafts, editor }: ReviewParts): OpenFile[] {
  const folder = basename(dirname(drafts.fileOf(draft)));
  return editor.openFiles().filter(({ path }) => basename(dirname(path)) === folder);
}

/** As the user sees it, saved or not. Undefined if its file is gone. */
export async function currentText(draft: Draft, parts: ReviewParts): Promise<string | undefined> {
  for (const tab of tabsOf(draft, parts))
    if (!(await tab.save())) throw new Error(l10n.t('The brief could not be saved.'));
  return parts.drafts.textOf(draft);
}

export async function closeTabs(draft: Draft, parts: ReviewParts): Promise<void> {
  await tabsOf(draft, parts)[0]?.close();
}

export function isEdited(draft: Draft, text: string | undefined): text is string {
  return text !== undefined && text.trim() !== '' && digestOfText(text) !== draft.digest;
}

/** Writes the brief as the conversation stands. A text that the user has `edited` stays, with the news below it. */
export async function bringUpToDate(
  draft: Draft,
  edited: string | undefined,
  { source, facts, stamp }: Standing & { readonly source: Source },
  parts: ReviewParts,
): Promise<Draft> {
  if (edited !== undefined && draft.stamp === stamp) {
    await parts.drafts.save(draft);
    return draft;
  }
  const after = edited === undefined ? undefined : (draft.position ?? -1);
  const { text, position } = await parts.ui.progress(l10n.t('Writing the brief'), () =>
    briefOf(source, facts, parts.history, after),
  );
  const next = { ...draft, stamp, position, digest: edited === undefined ? digestOfText(text) : '' };
  // An open tab would go on showing the old text for a moment.
  await closeTabs(draft, parts);
  await parts.drafts.save(next, edited === undefined ? text : `${edited.trimEnd()}\n\n${text}`);
  return next;
}

/** `news` says why it is shown again. */
export async function showDraft(draft: Draft, parts: ReviewParts, news?: string): Promise<void> {
  const { label } = labelOfAgent(draft.agent);
  await parts.ui.open({ file: parts.drafts.fileOf(draft), pinned: true });
  parts.ui.notify(
    news === undefined ? 'info' : 'warning',
    news ??
      l10n.t(
        'Read and edit this brief. It goes to {0}, and so to another provider, only when you send it.',
        label,
      ),
    { title: l10n.t('Send to {0}…', label), action: 'sendBrief', target: { session: draft.session } },
  );
}
