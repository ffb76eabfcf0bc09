import * as l10n from '@vscode/l10n';
import { type ReactNode, useEffect } from 'react';
import { MAX_PATH_LENGTH } from '../../shared/inputLimits';
import type { Choice, SessionFilter } from '../../shared/sessions';
import { type Filters as Chosen, send } from '../bridge';
import { remember, usePage } from '../store';
import { Icon } from '../ui/Icon';
import { startOfDays } from '../../shared/days';
import { Toggle } from './Toggle';

export function useFilter(): SessionFilter {
  const { project, agent, days } = usePage((page) => page.filters);
  const since = usePage(({ now }) => days && startOfDays(now, days));
  return { project: project?.id, agent: agent?.id, since };
}

function change(filters: Chosen): void {
  remember({ filters: { ...usePage.getState().filters, ...filters } });
}

function periods(): Choice[] {
  return [
    { id: '1', label: l10n.t('Today') },
    ...[7, 30, 90].map((days) => ({ id: String(days), label: l10n.t('Last {0} days', days) })),
  ];
}

export function FilterButton(): ReactNode {
  const shown = usePage((page) => page.areFiltersShown === true);
  const isActive = usePage(({ filters }) => Object.values(filters).some(Boolean));
  return (
    <Toggle
      icon={isActive ? 'filter-filled' : 'filter'}
      label={l10n.t('Filters')}
      pressed={shown}
      onClick={() => {
        usePage.setState({ areFiltersShown: !shown });
        if (!shown) remember({ historyShown: true });
      }}
    />
  );
}

/** Folded away, they still show whatever narrows the list. */
export function Filters(): ReactNode {
  return usePage((page) => page.areFiltersShown) ? <Fields /> : <Chips />;
}

function Fields(): ReactNode {
  const { project, agent, days, file = '' } = usePage((page) => page.filters);
  const { projects = [], agents = [] } = usePage((page) => page.filterChoices) ?? {};
  useEffect(() => {
    send({ type: 'showFilters', shown: true });
    return () => send({ type: 'showFilters', shown: false });
  }, []);
  return (
    <div className="filters">
      <Select
        label={l10n.t('Project')}
        any={l10n.t('All projects')}
        choices={projects.toSorted((a, b) => a.label.localeCompare(b.label))}
        chosen={project}
        onChange={(choice) => change({ project: choice })}
      />
      <Select
        label={l10n.t('Agent')}
        any={l10n.t('All agents')}
        choices={agents}
        chosen={agent}
        onChange={(choice) => change({ agent: choice })}
      />
      <Select
        label={l10n.t('Date')}
        any={l10n.t('Any time')}
        choices={periods()}
        chosen={periods().find(({ id }) => id === String(days))}
        onChange={(choice) => change({ days: choice && Number(choice.id) })}
      />
      <input
        aria-label={l10n.t('Edited file')}
        placeholder={l10n.t('Edited file')}
        title={file || l10n.t('A path, or the end of one, such as src/cart.ts')}
        spellCheck={false}
        maxLength={MAX_PATH_LENGTH}
        value={file}
        onChange={({ target }) => change({ file: target.value })}
      />
    </div>
  );
}

interface SelectProps {
  readonly label: string;
  readonly any: string;
  readonly choices: readonly Choice[];
  readonly chosen: Choice | undefined;
  readonly onChange: (choice: Choice | undefined) => void;
}

function Select({ label, any, choices, chosen, onChange }: SelectProps): ReactNode {
  const all = chosen && !choices.some(({ id }) => id === chosen.id) ? [chosen, ...choices] : choices;
  return (
    <select
      aria-label={label}
      value={chosen?.id ?? ''}
      onChange={({ target }) => onChange(all.find(({ id }) => id === target.value))}
    >
      <option value="">{any}</option>
      {all.map((choice) => (
        <option key={choice.id} value={choice.id}>
          {choice.label}
        </option>
      ))}
    </select>
  );
}

function Chips(): ReactNode {
  const { project, agent, days, file } = usePage((page) => page.filters);
  const chips = [
    { part: 'file', icon: 'file', text: file?.trim().split(/[\\/]/).findLast(Boolean), whole: file },
    { part: 'project', icon: 'repo', text: project?.label },
    { part: 'agent', icon: 'hubot', text: agent?.label },
    { part: 'days', icon: 'calendar', text: periods().find(({ id }) => id === String(days))?.label },
  ].filter(({ text }) => text);
  if (chips.length === 0) return null;
  return (
    <div className="chips">
      {chips.map(({ part, icon, text = '', whole = text }) => (
        <button
          key={part}
          type="button"
          aria-label={l10n.t('Remove the filter {0}', text)}
          title={l10n.t('Remove the filter {0}', whole)}
          onClick={() => change({ [part]: undefined })}
        >
          <Icon name={icon} />
          <span>{text}</span>
          <Icon name="close" />
        </button>
      ))}
    </div>
  );
}
