import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { EditedFile, EditedTurn } from '../../shared/changes';
import type { ChangesIntent } from '../../shared/changesPane';
import { useSend } from '../transcript/send';
import { onFirstClick } from '../ui/firstClick';
import { Icon } from '../ui/Icon';
import { IconButton } from '../ui/plainButtons';
import { LineCounts } from './LineCounts';
import { commandsInWords, filesInWords, uncountedInWords } from './words';

export function useAsk(): (intent: ChangesIntent) => void {
  const send = useSend();
  return (intent) => send({ type: 'changes', intent });
}

const ICONS = { add: 'diff-added', delete: 'diff-removed', update: 'diff-modified' } as const;

export function FileLine({ file }: { readonly file: EditedFile }): ReactNode {
  const { id, path, movedFrom, change, isReviewed, isAsRecorded } = file;
  const ask = useAsk();
  const notes = [
    change === 'add' && l10n.t('added'),
    change === 'delete' && l10n.t('deleted'),
    movedFrom !== undefined && l10n.t('from {0}', movedFrom),
    isAsRecorded && l10n.t('as recorded'),
  ].filter(Boolean);
  const why = l10n.t(
    'Its edits cannot be told apart in the file as it is now, so the diff shows them as recorded.',
  );
  return (
    <div className="change" data-file={path} data-done={isReviewed || undefined}>
      <button
        type="button"
        className="change-main"
        data-stop
        title={isAsRecorded ? `${path}\n${why}` : path}
        onClick={onFirstClick(() => ask({ does: 'showChanges', file: id }))}
      >
        <Icon name={movedFrom === undefined ? ICONS[change] : 'diff-renamed'} />
        <PathName path={path} notes={notes.join(' · ')} /> <LineCounts {...file} />
      </button>
      <label className="change-end">
        <input
          type="checkbox"
          checked={isReviewed}
          aria-label={l10n.t('Reviewed: {0}', path)}
          onChange={({ target }) => ask({ does: 'markReviewed', file: id, reviewed: target.checked })}
        />
        {l10n.t('Reviewed')}
      </label>
    </div>
  );
}

export function OtherLine({ path }: { readonly path: string }): ReactNode {
  const ask = useAsk();
  return (
    <div className="change" data-other={path}>
      <button
        type="button"
        className="change-main"
        data-stop
        title={path}
        onClick={onFirstClick(() => ask({ does: 'showChanges', others: true }))}
      >
        <Icon name="file" />
        <PathName path={path} notes="" />
      </button>
    </div>
  );
}

/** The name first and its folder after it, as in the editor's own lists. */
function PathName({ path, notes }: { readonly path: string; readonly notes: string }): ReactNode {
  const cut = Math.max(path.lastIndexOf('/', path.length - 2), path.lastIndexOf('\\'));
  return (
    <>
      <span className="change-name">{path.slice(cut + 1)}</span>{' '}
      <span className="change-note">
        {[path.slice(0, Math.max(0, cut)), notes].filter(Boolean).join(' · ')}
      </span>
    </>
  );
}

export function TurnLine({ turn }: { readonly turn: EditedTurn }): ReactNode {
  const { number, prompt, at, files, shellCommands, isUndone } = turn;
  const ask = useAsk();
  const [hasEdits, when] = [files > 0, at === undefined ? undefined : new Date(at).toLocaleString()];
  const undo = (): void => ask({ does: 'undoTurn', turn: number, putBack: isUndone });
  const facts = [
    isUndone && l10n.t('undone'),
    shellCommands > 0 && commandsInWords(shellCommands),
    hasEdits && filesInWords(files),
  ].filter(Boolean);
  return (
    <div className="change" data-turn={number} data-done={isUndone || undefined}>
      <button
        type="button"
        className="change-main"
        data-stop
        aria-disabled={!hasEdits || undefined}
        title={[prompt, when, shellCommands > 0 && uncountedInWords(shellCommands)]
          .filter(Boolean)
          .join('\n')}
        onClick={hasEdits ? onFirstClick(() => ask({ does: 'showChanges', turn: number })) : undefined}
      >
        <span className="turn-number">{number}</span> <span className="change-name">{prompt}</span>{' '}
        <span className="turn-facts">{facts.join(' · ')}</span> {hasEdits && <LineCounts {...turn} />}
      </button>
      <span className="change-end change-actions">
        {(hasEdits || isUndone) && (
          <IconButton
            icon={isUndone ? 'redo' : 'discard'}
            label={isUndone ? l10n.t('Put Turn {0} Back', number) : l10n.t('Undo Turn {0}', number)}
            onClick={undo}
          />
        )}
        {hasEdits && !isUndone && (
          <IconButton
            icon="git-commit"
            label={l10n.t('Commit Turn {0}…', number)}
            onClick={() => ask({ does: 'commitChanges', turn: number })}
          />
        )}
      </span>
    </div>
  );
}
