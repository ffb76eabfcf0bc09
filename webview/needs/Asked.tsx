import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { Need } from '../../shared/attention';
import { run, send } from '../bridge';
import { Age } from '../ui/Age';
import { Button } from '../ui/Button';
import { LimitChoices } from './LimitChoices';
import { PromptView } from './PromptView';

export function goToNeed({ menu: { target, conditions } }: Need): void {
  if (conditions.live) run('goToSession', { session: target.session });
  else run('focusTerminal', { terminal: target.terminal });
}

/** What a waiting agent asks, with the means to answer it or to go there. */
export function Asked({ need, isSteady }: { readonly need: Need; readonly isSteady: boolean }): ReactNode {
  const { uncertain, detail, where, prompts, canJoin, agent } = need;
  if (need.staleSince !== undefined)
    return (
      <div className="asked">
        <p className="muted">
          {l10n.t('Stale. {0} was last heard', need.host ?? '')} <Age since={need.staleSince} ago />
        </p>
      </div>
    );
  if (need.limit) return <LimitChoices needs={[need]} isSteady={isSteady} />;
  return (
    <div className="asked">
      {(uncertain || prompts.length === 0) && (
        <p className="muted">{uncertain ? l10n.t('Probably waiting. {0}', detail ?? '') : detail}</p>
      )}
      {prompts.map((prompt) => (
        <PromptView key={prompt.request ?? ''} prompt={prompt} isSteady={isSteady} />
      ))}
      {prompts.some(({ request }) => request) ? (
        where !== undefined && <p className="muted">{where}</p>
      ) : (
        <p className="choices">
          {canJoin && (
            <Button disabled={!isSteady} onClick={() => send({ type: 'join', session: need.id })}>
              {l10n.t('Answer here')}
            </Button>
          )}
          <Button secondary onClick={() => goToNeed(need)}>
            {where === undefined ? l10n.t('Go to terminal') : l10n.t('Open transcript')}
          </Button>
          {where !== undefined && <span className="muted">{where}</span>}
        </p>
      )}
      {canJoin && (
        <p className="muted">
          {l10n.t(
            'To answer here joins the daemon of {0}, whose requests then name AI Workspace to your provider.',
            agent?.label ?? '',
          )}
        </p>
      )}
    </div>
  );
}
