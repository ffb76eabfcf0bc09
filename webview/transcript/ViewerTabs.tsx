import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { ChangesPaneState } from '../../shared/changesPane';
import { Changes } from '../changes/Changes';
import type { KeptPlace } from '../changes/place';
import { Tabs } from '../ui/Tabs';

interface Props extends KeptPlace {
  readonly session: string;
  readonly changes: ChangesPaneState | null;
  readonly jumpSerial: number;
  /** The conversation. */
  readonly children: ReactNode;
}

/** The conversation stays laid out behind its changes, and so keeps its reading place. */
export function ViewerTabs({ session, changes, jumpSerial, children, place, keep }: Props): ReactNode {
  if (!changes) return children;
  const showsChanges = place.changesSince !== undefined;
  const count = changes.count > 0 && <span className="tab-note">{changes.count}</span>;
  return (
    <Tabs
      tabs={[
        { id: 'conversation', icon: 'comment-discussion', label: l10n.t('Conversation') },
        { id: 'changes', icon: 'diff-multiple', label: l10n.t('Changes'), badge: count },
      ]}
      selected={showsChanges ? 'changes' : 'conversation'}
      onSelect={(id) => keep({ changesSince: id === 'changes' ? jumpSerial : undefined })}
    >
      <div className="talk" inert={showsChanges}>
        {children}
      </div>
      {showsChanges && <Changes session={session} state={changes} place={place} keep={keep} />}
    </Tabs>
  );
}
