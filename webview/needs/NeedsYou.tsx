import './needs.css';
import * as l10n from '@vscode/l10n';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import type { Need } from '../../shared/attention';
import { useHasDetail, useOpening } from '../detail/selecting';
import { AgentIcon } from '../rows/AgentIcon';
import { useAgentMenu } from '../rows/agentMenu';
import { Place } from '../rows/Place';
import { usePage } from '../store';
import { Age } from '../ui/Age';
import { moveFocusByArrow } from '../ui/arrowKeys';
import { Icon } from '../ui/Icon';
import { LinkButton, MenuButton } from '../ui/plainButtons';
import { Asked, goToNeed } from './Asked';
import { LimitChoices } from './LimitChoices';
import { useSteady } from './useSteady';

const SHOWN_OF_LIMIT = 3;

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
        {grouped(needs).map(([key, group]) =>
          group.length === 1 && group[0] ? (
            <NeedView key={key} need={group[0]} isSteady={isSteady} />
          ) : (
            <LimitGroup key={key} needs={group} isSteady={isSteady} />
          ),
        )}
      </ul>
    </section>
  );
}

/** The fields of an answer keep their own keys. */
function moveBetweenNeeds(event: KeyboardEvent<HTMLElement>): void {
  if (event.target instanceof Element && event.target.matches('[data-stop]')) moveFocusByArrow(event);
}

/** A limit stops every agent of its account, and those are shown together. */
function grouped(needs: readonly Need[]): [string, Need[]][] {
  const groups = new Map<string, Need[]>();
  for (const need of needs) {
    const key = need.limit?.key ?? need.id;
    groups.set(key, [...(groups.get(key) ?? []), need]);
  }
  return [...groups];
}

interface GroupProps {
  readonly needs: readonly Need[];
  readonly isSteady: boolean;
}

function NeedView({ need, isSteady }: { readonly need: Need; readonly isSteady: boolean }): ReactNode {
  // The detail has the prompt, and the conversation that led to it.
  const hasDetail = useHasDetail();
  return (
    <li
      className="need"
      data-stale={need.staleSince === undefined ? undefined : true}
      data-vscode-context={useAgentMenu(need.menu)}
    >
      <NeedLine need={need} />
      {!hasDetail && <Asked need={need} isSteady={isSteady} />}
    </li>
  );
}

function LimitGroup({ needs, isSteady }: GroupProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  // One that has a problem of its own is never folded away.
  const shown = needs.filter(({ limit }, index) => showsAll || index < SHOWN_OF_LIMIT || limit?.problem);
  return (
    <li className="need">
      <ul>
        {shown.map((need) => (
          <Limited key={need.id} need={need} />
        ))}
      </ul>
      {(showsAll || shown.length < needs.length) && (
        <p className="mark">
          <LinkButton onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? l10n.t('Show fewer') : l10n.t('{0} more', needs.length - shown.length)}
          </LinkButton>
        </p>
      )}
      <LimitChoices needs={needs} isSteady={isSteady} />
    </li>
  );
}

function Limited({ need }: { readonly need: Need }): ReactNode {
  const note = need.limit?.problem ?? need.where;
  return (
    <li data-vscode-context={useAgentMenu(need.menu)}>
      <NeedLine need={need} />
      {note !== undefined && <p className="mark">{note}</p>}
    </li>
  );
}

function NeedLine({ need }: { readonly need: Need }): ReactNode {
  const { menu, agent, name, project, branch, host, since, limit } = need;
  const { onClick, keys } = useOpening(menu.target, () => goToNeed(need));
  return (
    <div className="line">
      <button type="button" className="line-main" data-stop onClick={onClick} {...keys}>
        {limit ? <Icon name="watch" label={l10n.t('limited')} /> : <Icon name="question" />}
        <span className="name">{name}</span>
        <Place title={name} host={host} project={project} branch={branch} />
        <AgentIcon agent={agent} />
        <span className="since">
          <Age since={since} />
        </span>
      </button>
      {limit && (
        <span className="actions">
          <MenuButton label={l10n.t('More Actions')} />
        </span>
      )}
    </div>
  );
}
