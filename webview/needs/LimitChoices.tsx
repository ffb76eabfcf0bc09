import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { Need } from '../../shared/attention';
import type { MenuCondition } from '../../shared/view';
import { run } from '../bridge';
import { useHasReset, useLook } from '../rows/statusLook';
import { usePage } from '../store';
import { Button } from '../ui/Button';
import { LinkButton } from '../ui/plainButtons';

interface Props {
  /** The agents that one limit has stopped. */
  readonly needs: readonly Need[];
  readonly isSteady: boolean;
}

/** When a limit ends, and the ways to go on: for one agent, or for all that it has stopped. */
export function LimitChoices({ needs, isSteady }: Props): ReactNode {
  const [first] = needs;
  const { resetsAt, account } = first?.limit ?? {};
  const { words } = useLook({ status: 'limited', resetsAt }, undefined);
  const hasReset = useHasReset(resetsAt);
  const only = needs.length === 1 ? first : undefined;
  const able = (condition: MenuCondition): string[] =>
    needs.flatMap(({ menu }) => (menu.conditions[condition] && menu.target.terminal) || []);
  const [atReset, inAccount] = [able('canContinueAtReset'), able('canContinueInAccount')];
  const hasOtherAgent = usePage(({ agents = [] }) =>
    agents.some(({ id, installed }) => installed && id !== first?.agent?.id),
  );
  // Only its own window can stop it.
  const inAgent = hasOtherAgent && only?.menu.conditions.isHere;
  const [one, all] = hasReset
    ? [l10n.t('Continue'), l10n.t('Continue All')]
    : [l10n.t('Continue at Reset'), l10n.t('Continue All at Reset')];
  return (
    <div className="asked">
      <p className="muted">{[words, account].filter(Boolean).join(' · ')}</p>
      {needs.every(({ limit }) => limit?.goesOnItself) && (
        <p className="muted">{l10n.t('{0} is set to go on by itself.', first?.agent?.label ?? '')}</p>
      )}
      {only && (only.limit?.problem ?? only.where) && <p>{only.limit?.problem ?? only.where}</p>}
      {atReset.length > 0 && (
        <p className="choices">
          <Button disabled={!isSteady} onClick={() => run('continueAtReset', { terminals: atReset })}>
            {only ? one : all}
          </Button>
        </p>
      )}
      {(inAgent === true || inAccount.length > 0) && (
        <p className="choices elsewhere">
          {inAgent && (
            <LinkButton onClick={() => run('continueInAgent', only.menu.target)}>
              {l10n.t('In Another Agent…')}
            </LinkButton>
          )}
          {inAccount.length > 0 && (
            <LinkButton onClick={() => run('continueInAccount', { terminals: inAccount })}>
              {only ? l10n.t('In Another Account…') : l10n.t('All in Another Account…')}
            </LinkButton>
          )}
        </p>
      )}
    </div>
  );
}
