import './diff.css';
import * as l10n from '@vscode/l10n';
import { memo, type ReactNode, useMemo } from 'react';
import type { Excerpt, FileChange, ToolItem } from '../../shared/transcript';
import { LineCounts } from '../changes/LineCounts';
import { LinkButton } from '../ui/plainButtons';
import { type DiffLine, linesOf } from './diffLines';
import { keyOf, useFolds } from './folds';
import { FoldLine, Outcome, Rest, textId } from './parts';
import { wentWrong } from './runs';

/** A diff of up to `whole` lines is shown whole, and of a longer one the `first`. */
const LINES = { whole: 40, first: 20 };
const MOST_OPEN_FILES = 10;

export function Files({ item }: { readonly item: ToolItem }): ReactNode {
  return (
    <>
      {item.files?.map((file, index) => (
        <File key={index} item={item} file={file} isAmongFirst={index < MOST_OPEN_FILES} />
      ))}
      {item.moreFiles && <p className="muted">{l10n.t('Files not shown: {0}', item.moreFiles)}</p>}
    </>
  );
}

interface FileProps {
  readonly item: ToolItem;
  readonly file: FileChange<Excerpt>;
  readonly isAmongFirst: boolean;
}

function File({ item, file, isAmongFirst }: FileProps): ReactNode {
  const { path, movedTo, change, hunks } = file;
  const { choiceOf, choose } = useFolds();
  const isApplied = item.tool !== 'edit' || item.state === 'done';
  const [fileKey, linesKey] = [keyOf.file(item, path), keyOf.allLines(item, path)];
  const startsOpen = isAmongFirst && change !== 'delete' && (isApplied || !wentWrong(item));
  const open = choiceOf(fileKey) ?? startsOpen;
  return (
    <div className="file-change" data-applied={isApplied}>
      <FoldLine open={open} onToggle={(wanted) => choose(wanted, fileKey)}>
        <span className="file-path">
          <span data-text={textId(path)}>{path.text}</span>
          {movedTo && (
            <>
              {' '}
              → <span data-text={textId(movedTo)}>{movedTo.text}</span>
            </>
          )}
        </span>
        {change !== 'update' && isApplied && (
          <span className="muted">{change === 'add' ? l10n.t('added') : l10n.t('deleted')}</span>
        )}
        {isApplied ? <LineCounts {...file} /> : <Outcome item={item} />}
      </FoldLine>
      {open && (
        <Diff hunks={hunks} showsAll={choiceOf(linesKey) ?? false} onShowAll={() => choose(true, linesKey)} />
      )}
    </div>
  );
}

interface DiffProps {
  readonly hunks: Excerpt;
  readonly showsAll: boolean;
  readonly onShowAll: () => void;
}

function Diff({ hunks, showsAll, onShowAll }: DiffProps): ReactNode {
  const lines = useMemo(() => linesOf(hunks.text), [hunks.text]);
  const isWhole = showsAll || lines.length <= LINES.whole;
  return (
    <>
      {lines.length > 0 && <Lines id={textId(hunks)} lines={lines} most={isWhole ? Infinity : LINES.first} />}
      {isWhole ? (
        <Rest excerpt={hunks} />
      ) : (
        <LinkButton onClick={onShowAll}>
          {l10n.t('Show {0} more lines', lines.length - LINES.first)}
        </LinkButton>
      )}
    </>
  );
}

interface LinesProps {
  readonly id: string;
  readonly lines: readonly DiffLine[];
  readonly most: number;
}

const TAGS = { added: 'ins', removed: 'del', same: 'div', gap: 'div' } as const;

/** Signs and numbers are drawn by the style sheet, so that they are neither copied nor found. */
const Lines = memo(function Lines({ id, lines, most }: LinesProps): ReactNode {
  return (
    <div className="diff" data-text={id} data-numbered={lines.some(({ number }) => number) || undefined}>
      {lines.slice(0, most).map(({ kind, text, number }, index) => {
        const Tag = TAGS[kind];
        return (
          <Tag key={index} data-kind={kind} data-number={number}>
            {kind !== 'gap' && <span>{`${text}\n`}</span>}
          </Tag>
        );
      })}
    </div>
  );
});
