import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { Tally } from '../../shared/changes';
import { run } from '../bridge';
import { LineCounts } from '../changes/LineCounts';
import { filesInWords, tallyInWords } from '../changes/words';
import { closeHover } from '../preview/trigger';
import { usePage } from '../store';
import { onFirstClick } from '../ui/firstClick';

/** Undefined for a session without edits. */
export function useTally(session: string | undefined): Tally | undefined {
  return usePage(({ tallies }) => tallies?.[session ?? '']);
}

/** "3 files +48 −7", which opens the diff. */
export function TallyButton({ session }: { readonly session: string | undefined }): ReactNode {
  const tally = useTally(session);
  if (!tally) return null;
  const label = l10n.t('Show Changes: {0}', tallyInWords(tally));
  return (
    <button
      type="button"
      className="tally"
      title={label}
      aria-label={label}
      // The row's card would cover the tooltip.
      onMouseOver={(event) => {
        event.stopPropagation();
        closeHover();
      }}
      onClick={onFirstClick(() => run('showChanges', { session }))}
    >
      {filesInWords(tally.files)} <LineCounts {...tally} />
    </button>
  );
}
