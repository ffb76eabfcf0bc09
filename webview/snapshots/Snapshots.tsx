import './snapshots.css';
import * as l10n from '@vscode/l10n';
import { type ReactNode, useEffect, useState } from 'react';
import type { SnapshotList } from '../../shared/snapshots';
import { run, send } from '../bridge';
import { Notices } from '../notices/Notices';
import { remember, usePage } from '../store';
import { Button } from '../ui/Button';
import { IconButton } from '../ui/plainButtons';
import { Icon } from '../ui/Icon';
import { Loading } from '../ui/Loading';
import { Project } from './Project';

export function Snapshots(): ReactNode {
  const shown = usePage((page) => page.snapshotsShown);
  const title = l10n.t('Snapshots');
  return (
    <section className="snapshots" aria-label={title}>
      <header className="line">
        <button
          type="button"
          className="line-main"
          aria-expanded={shown}
          onClick={() => remember({ snapshotsShown: !shown })}
        >
          <Icon name={shown ? 'chevron-down' : 'chevron-right'} />
          <span className="name">{title}</span>
        </button>
        <IconButton
          icon="device-camera"
          label={l10n.t('Take Snapshot')}
          onClick={() => run('takeSnapshot')}
        />
        <IconButton
          icon="save-as"
          label={l10n.t('Save Snapshot As…')}
          onClick={() => run('saveSnapshotAs')}
        />
        <IconButton
          icon="folder-opened"
          label={l10n.t('Restore from a File…')}
          onClick={() => run('restoreSnapshot')}
        />
      </header>
      {shown && <Browser />}
    </section>
  );
}

const megabytes = new Intl.NumberFormat(undefined, {
  style: 'unit',
  unit: 'megabyte',
  maximumFractionDigits: 1,
});

function Browser(): ReactNode {
  const list = usePage((page) => page.snapshots);
  useEffect(() => {
    send({ type: 'showSnapshots', shown: true });
    return () => send({ type: 'showSnapshots', shown: false });
  }, []);
  if (!list) {
    return <Loading>{l10n.t('Loading snapshots…')}</Loading>;
  }
  const { all, selected, kept } = list;
  return (
    <>
      {selected === undefined ? (
        <p className="placeholder">
          {l10n.t('None yet. One is taken by itself whenever an agent starts or ends.')}
        </p>
      ) : (
        <>
          <div className="toolbar">
            <select
              aria-label={l10n.t('Snapshot')}
              value={selected}
              onChange={({ target }) => send({ type: 'showSnapshots', shown: true, snapshot: target.value })}
            >
              {all.map(({ id, label }) => (
                <option key={id} value={id}>
                  {label}
                </option>
              ))}
            </select>
            {all.some(({ id, deletable }) => id === selected && deletable) && (
              <IconButton
                icon="trash"
                label={l10n.t('Delete Snapshot')}
                onClick={() => run('deleteSnapshot', { snapshot: selected })}
              />
            )}
          </div>
          <Contents key={selected} list={list} snapshot={selected} />
        </>
      )}
      {kept.count > 0 && (
        <p className="kept">
          {l10n.t('Transcripts kept from expiry: {0}, {1}', kept.count, megabytes.format(kept.bytes / 1e6))}
        </p>
      )}
    </>
  );
}

function Contents({
  list: { groups, problems },
  snapshot,
}: {
  readonly list: SnapshotList;
  readonly snapshot: string;
}): ReactNode {
  const [unticked, setUnticked] = useState<readonly string[]>([]);
  const sessions = groups.flatMap(({ rows }) =>
    rows.filter(({ id, restorable }) => restorable && !unticked.includes(id)).map(({ id }) => id),
  );
  const tick = (ids: readonly string[], ticked: boolean): void =>
    setUnticked(ticked ? unticked.filter((id) => !ids.includes(id)) : [...unticked, ...ids]);
  return (
    <>
      <Notices notices={problems.map((message) => ({ message }))} />
      {groups.map((group, index) => (
        <Project key={index} group={group} snapshot={snapshot} ticked={sessions} onTick={tick} />
      ))}
      <p className="choices">
        <Button
          disabled={sessions.length === 0}
          onClick={() => run('restoreSnapshot', { snapshot, sessions })}
        >
          {sessions.length === 0 ? l10n.t('Nothing to restore') : l10n.t('Restore {0}', sessions.length)}
        </Button>
      </p>
    </>
  );
}
