import './changes.css';
import * as l10n from '@vscode/l10n';
import { type ReactNode, useEffect, useMemo } from 'react';
import type { SessionChanges } from '../../shared/changes';
import type { ChangesPaneState } from '../../shared/changesPane';
import { useSend } from '../transcript/send';
import { Button } from '../ui/Button';
import { Icon } from '../ui/Icon';
import { Loading } from '../ui/Loading';
import { LinkButton } from '../ui/plainButtons';
import { VirtualList } from '../ui/VirtualList';
import { FileLine, OtherLine, TurnLine, useAsk } from './ChangeLines';
import { LineCounts } from './LineCounts';
import { type Line, linesOf, type Section } from './lines';
import type { KeptPlace } from './place';
import { filesInWords, uncountedInWords } from './words';

interface Props extends KeptPlace {
  readonly session: string;
  readonly state: ChangesPaneState;
}

const LINE_HEIGHT = 24;
const PROBLEMS_SHOWN = 20;

/** What one session has changed. The host follows it for as long as this is on the page. */
export function Changes({ state: { listing, problem }, ...rest }: Props): ReactNode {
  const [send, ask] = [useSend(), useAsk()];
  useEffect(() => {
    const show = (): void => send({ type: 'changes', intent: { does: 'show' } });
    show();
    // The user may have edited or committed meanwhile.
    window.addEventListener('focus', show);
    return () => {
      window.removeEventListener('focus', show);
      send({ type: 'changes', intent: { does: 'hide' } });
    };
  }, [send]);
  return (
    <div className="changes">
      {problem !== null && (
        <p className="problem" role="alert">
          <Icon name="warning" /> {problem}{' '}
          <LinkButton onClick={() => ask({ does: 'show' })}>{l10n.t('Retry')}</LinkButton>
        </p>
      )}
      {listing && <Summary listing={listing} />}
      {listing && <List listing={listing} {...rest} />}
      {!listing && problem === null && <Loading>{l10n.t('Reading the changes…')}</Loading>}
    </div>
  );
}

function Summary({
  listing: { files, shellCommands, problems },
}: {
  readonly listing: SessionChanges;
}): ReactNode {
  const ask = useAsk();
  const sum = (key: 'added' | 'removed'): number => files.reduce((all, file) => all + file[key], 0);
  return (
    <>
      <div className="changes-summary">
        <div>
          {files.length === 0 ? (
            <p>{l10n.t('No edits to show.')}</p>
          ) : (
            <p>
              <strong>{filesInWords(files.length)}</strong>{' '}
              <LineCounts added={sum('added')} removed={sum('removed')} />
            </p>
          )}
          <p className="muted">{uncountedInWords(shellCommands)}</p>
        </div>
        {files.length > 0 && (
          <span className="changes-buttons">
            <Button secondary onClick={() => ask({ does: 'showChanges' })}>
              {l10n.t('Open Diff')}
            </Button>
            <Button onClick={() => ask({ does: 'commitChanges' })}>{l10n.t('Commit…')}</Button>
          </span>
        )}
      </div>
      {problems.length > 0 && (
        <div className="changes-problems" role="status" tabIndex={0}>
          {problems.slice(0, PROBLEMS_SHOWN).map((text, index) => (
            <p key={index} className="problem">
              <Icon name="warning" /> {text}
            </p>
          ))}
          {problems.length > PROBLEMS_SHOWN && (
            <p className="problem">{l10n.t('{0} more', problems.length - PROBLEMS_SHOWN)}</p>
          )}
        </div>
      )}
    </>
  );
}

function List({
  listing,
  session,
  place,
  keep,
}: Omit<Props, 'state'> & { readonly listing: SessionChanges }): ReactNode {
  const { folded, scrolled } = place;
  const lines = useMemo(() => linesOf(listing, folded ?? []), [listing, folded]);
  const toggle = (section: Section, isFolded: boolean): void => {
    const others = folded?.filter((each) => each !== section) ?? [];
    keep({ folded: isFolded ? others : [...others, section] });
  };

  function lineOf(line: Line): ReactNode {
    if (line.kind === 'file') return <FileLine file={line.file} />;
    if (line.kind === 'turn') return <TurnLine turn={line.turn} />;
    if (line.kind === 'other') return <OtherLine path={line.path} />;
    const { section, count, isFolded } = line;
    const { name, note } = headingOf(section, listing);
    return (
      <div className="change change-heading">
        <button
          type="button"
          className="change-main"
          data-stop
          title={note}
          aria-expanded={!isFolded}
          onClick={() => toggle(section, isFolded)}
        >
          <Icon name={isFolded ? 'chevron-right' : 'chevron-down'} />
          <span className="change-name">{name}</span> <span className="change-count">{count}</span>{' '}
          {note && <span className="change-note">· {note}</span>}
        </button>
      </div>
    );
  }

  return (
    lines.length > 0 && (
      <VirtualList
        label={l10n.t('Changes')}
        items={lines}
        keyOf={({ key }) => key}
        usualHeight={LINE_HEIGHT}
        scrolled={{
          top: scrolled?.session === session ? scrolled.top : 0,
          onRest: (top) => keep({ scrolled: { session, top } }),
        }}
      >
        {lineOf}
      </VirtualList>
    )
  );
}

function headingOf(section: Section, { files }: SessionChanges): { name: string; note?: string } {
  if (section === 'turns') return { name: l10n.t('Turns') };
  if (section === 'others')
    return {
      name: l10n.t('Other changes in the checkout'),
      note: l10n.t('by you, another agent or a shell command'),
    };
  const reviewed = files.filter(({ isReviewed }) => isReviewed).length;
  return { name: l10n.t('Files'), note: reviewed > 0 ? l10n.t('{0} reviewed', reviewed) : undefined };
}
