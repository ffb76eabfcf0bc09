import './needs.css';
import * as l10n from '@vscode/l10n';
import type { KeyboardEvent, ReactNode } from 'react';
import type { Need } from '../../shared/attention';
import { run } from '../bridge';
import { AgentIcon } from '../rows/AgentIcon';
import { useAgentMenu } from '../rows/agentMenu';
import { usePage } from '../store';
import { Age } from '../ui/Age';
import { moveFocusByArrow } from '../ui/arrowKeys';
import { Button } from '../ui/Button';
import { Icon } from '../ui/Icon';
import { PromptView } from './PromptView';
import { useSteady } from './useSteady';

export function NeedsYou(): ReactNode {
  const needs = usePage((page) => page.needs) ?? [];
  const isSteady = useSteady(
    JSON.stringify(needs.map(({ id, prompts }) => [id, prompts.map(({ request }) => request)])),
  );
  if (needs.length === 0) return null;
  const title = l10n.t('Needs you');
  return (
    <section className="needs" aria-label={title}>
      <h2>
        {title} <span className="badge">{needs.length}</span>
      </h2>
      <ul onKeyDown={moveBetweenNeeds}>
        {needs.map((need) => (
          <NeedView key={need.id} need={need} isSteady={isSteady} />
        ))}
      </ul>
    </section>
  );
}

/** The fields of an answer keep their own keys. */
function moveBetweenNeeds(event: KeyboardEvent<HTMLElement>): void {
  if (event.target instanceof Element && event.target.matches('[data-stop]')) moveFocusByArrow(event);
}

function NeedView({ need, isSteady }: { readonly need: Need; readonly isSteady: boolean }): ReactNode {
  const { menu, agent, name, context, since, uncertain, detail, where, prompts } = need;
  const { terminal, session } = menu.target;
  const go = (): void =>
    menu.conditions.live ? run('goToSession', { session }) : run('focusTerminal', { terminal });
  return (
    <li className="need" data-vscode-context={useAgentMenu(menu)}>
      <div className="line">
        <button type="button" className="line-main" data-stop onClick={go}>
          <Icon name="question" />
          <span className="name">{name}</span>
          <span className="aside">
            <span className="note">{context}</span>
          </span>
          <AgentIcon agent={agent} />
          <span className="since">
            <Age since={since} />
          </span>
        </button>
      </div>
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
            <Button secondary onClick={go}>
              {where === undefined ? l10n.t('Go to terminal') : l10n.t('Open transcript')}
            </Button>
            {where !== undefined && <span className="muted">{where}</span>}
          </p>
        )}
      </div>
    </li>
  );
}
