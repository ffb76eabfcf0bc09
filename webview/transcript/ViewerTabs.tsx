import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { ChangesPaneState } from '../../shared/changesPane';
import { Changes } from '../changes/Changes';
import type { KeptPlace } from '../changes/place';
import { Tabs } from '../ui/Tabs';

interface Props extends KeptPlace {
  readonly session: string;
  readonly changes: ChangesPaneState | null;
  readonly usage: ReactNode;
  readonly jumpSerial: number;
  /** The conversation. */
  readonly children: ReactNode;
}

/** The conversation stays laid out behind the other tabs, and so keeps its reading place. */
export function ViewerTabs({ session, changes, usage, jumpSerial, children, place, keep }: Props): ReactNode {
  if (!changes && !usage) return children;
  const selected =
    usage && place.showsUsage
      ? 'usage'
      : changes && place.changesSince !== undefined
        ? 'changes'
        : 'conversation';
  const count = changes && changes.count > 0 && <span className="tab-note">{changes.count}</span>;
  return (
    <Tabs
      tabs={[
        { id: 'conversation', icon: 'comment-discussion', label: l10n.t('Conversation') },
        ...(changes
          ? [{ id: 'changes', icon: 'diff-multiple', label: l10n.t('Changes'), badge: count }]
          : []),
        ...(usage ? [{ id: 'usage', icon: 'graph', label: l10n.t('Usage') }] : []),
      ]}
      selected={selected}
      onSelect={(id) =>
        keep({ changesSince: id === 'changes' ? jumpSerial : undefined, showsUsage: id === 'usage' })
      }
    >
      <div className="talk" inert={selected !== 'conversation'}>
        {children}
      </div>
      {selected === 'changes' && changes && (
        <Changes session={session} state={changes} place={place} keep={keep} />
      )}
      {selected === 'usage' && usage}
    </Tabs>
  );
}
