import * as l10n from '@vscode/l10n';
import { type ReactNode, useState } from 'react';
import type { DispatchRow } from '../../shared/teams';
import { run } from '../bridge';
import { Age } from '../ui/Age';
import { IconButton, LinkButton } from '../ui/plainButtons';
import { Icon } from '../ui/Icon';
import { Check } from './Check';
import { lookOfDispatch } from './dispatchLook';

/** Open ones are always shown. */
const RECENT = 5;

interface Props {
  readonly dispatches: readonly DispatchRow[];
  readonly workspace: string;
}

export function Dispatches({ dispatches, workspace }: Props): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  if (dispatches.length === 0) return null;
  const shown = dispatches.filter(({ open }, index) => showsAll || open || index < RECENT);
  return (
    <div className="dispatches">
      <h2>{l10n.t('Dispatches')}</h2>
      <ul>
        {shown.map((dispatch) => (
          <Dispatch key={dispatch.id} dispatch={dispatch} workspace={workspace} />
        ))}
      </ul>
      {shown.length < dispatches.length && (
        <p className="fact">
          <LinkButton onClick={() => setShowsAll(true)}>
            {l10n.t('Show {0} earlier', dispatches.length - shown.length)}
          </LinkButton>
        </p>
      )}
    </div>
  );
}

function Dispatch({
  dispatch,
  workspace,
}: {
  readonly dispatch: DispatchRow;
  readonly workspace: string;
}): ReactNode {
  const { id, agent, task, state, delivered, detail, check, createdAt, open } = dispatch;
  const result = dispatch.result ?? dispatch.report;
  const [expanded, setExpanded] = useState(false);
  const [icon, words, tone] = lookOfDispatch(dispatch);
  const isUnsaid = open && !delivered && state !== 'queued' && state !== 'sent';
  return (
    <li
      className="dispatch"
      data-status={tone}
      data-dispatch-id={id}
      data-state={state}
      data-expanded={expanded}
    >
      <div className="line">
        <button
          type="button"
          className="line-main"
          data-stop
          aria-expanded={expanded}
          onClick={() => setExpanded(!expanded)}
        >
          <Icon name={icon} spin={state === 'working' || state === 'checking'} />
          <span className="name">{agent}</span>
          <span className="status">{words}</span>
          <span className="aside" />
          <span className="since">
            <Age since={createdAt} />
          </span>
        </button>
        {open && (
          <span className="actions">
            <IconButton
              icon="close"
              label={l10n.t('Cancel Dispatch')}
              onClick={() => run('cancelDispatch', { workspace, dispatch: id })}
            />
          </span>
        )}
      </div>
      <p className="fact said">{task}</p>
      {result && <p className="fact said result">{result.summary}</p>}
      {expanded && result && result.files.length > 0 && (
        <p className="fact said">{result.files.join('\n')}</p>
      )}
      {check && <Check check={check} expanded={expanded} />}
      {(isUnsaid || detail) && (
        <p className="fact">{[isUnsaid && l10n.t('Not delivered yet.'), detail].filter(Boolean).join(' ')}</p>
      )}
    </li>
  );
}
