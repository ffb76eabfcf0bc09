import './usage.css';
import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import {
  type Grouping,
  GROUPINGS,
  RECENT_MINUTES,
  type UsageReport,
  type UsageView,
} from '../../shared/usage';
import { QuotaWindows } from '../quota/QuotaWindows';
import { Problems } from '../sessions/Problems';
import { remember, usePage } from '../store';
import { Loading } from '../ui/Loading';
import { IconButton } from '../ui/plainButtons';
import { Chart } from './Chart';
import { showUsage } from './showing';
import { Table } from './Table';
import { amountInWords } from './words';

let place: { readonly top: number; readonly focusedTable?: string | null } = { top: 0 };

/** The tab is made anew with each conversation, which a click in one of its own tables can select. */
function keepPlace(usage: HTMLDivElement): () => void {
  const tables = (): HTMLTableElement[] => [...usage.querySelectorAll('table')];
  usage.scrollTop = place.top;
  const table = tables().find(({ ariaLabel }) => ariaLabel === place.focusedTable);
  table?.querySelector<HTMLElement>('[data-chosen]')?.focus({ preventScroll: true });
  return () => {
    const focusedTable = tables().find((each) => each.contains(document.activeElement))?.ariaLabel;
    place = { top: usage.scrollTop, focusedTable };
  };
}

/** What the selected conversation has used, and then all agents. */
export function Usage({ session }: { readonly session?: string }): ReactNode {
  const view = usePage((page) => page.usageView);
  // The list has them under its tabs.
  const hasNoList = usePage((page) => !page.isWide);
  const { report, problems = [] } = usePage((page) => page.usage) ?? {};
  return (
    <div className="usage" ref={keepPlace}>
      <Problems problems={problems} />
      {hasNoList && <QuotaWindows />}
      {report && session !== undefined && (
        <p className="usage-selected">
          <strong>{l10n.t('This conversation')}</strong>{' '}
          {report.selected?.session === session && amountInWords(report.selected)}
        </p>
      )}
      {report && <Report report={report} view={view} session={session} />}
      {!report && problems.length === 0 && <Loading>{l10n.t('Counting tokens…')}</Loading>}
    </div>
  );
}

/** Where there is no conversation for it to be a tab of. */
export function UsageAlone(): ReactNode {
  return (
    <div className="viewer">
      <header>
        <h1>{l10n.t('Usage')}</h1>
        <IconButton icon="close" label={l10n.t('Close')} onClick={() => showUsage(false)} />
      </header>
      <Usage />
    </div>
  );
}

interface ReportProps {
  readonly report: UsageReport;
  /** As chosen, which the report follows in a moment. */
  readonly view: UsageView;
  readonly session: string | undefined;
}

function Report({ report, view, session }: ReportProps): ReactNode {
  const { total, step, steps, rows, moreRows, recent } = report;
  return (
    <>
      {recent.length > 0 && (
        <Table
          label={l10n.t('Spending now')}
          heading={l10n.t('In the last {0} minutes', RECENT_MINUTES)}
          rows={recent}
          session={session}
        />
      )}
      <div className="usage-period">
        <strong>{l10n.t('All agents')}</strong>
        <Period view={view} />
        <p>{rows.length > 0 ? amountInWords(total) : l10n.t('Nothing was used in this period.')}</p>
      </div>
      {rows.length > 0 && (
        <>
          <Chart kinds={['input', 'output', 'cacheWrite']} step={step} steps={steps} />
          {total.cacheRead > 0 && <Chart kinds={['cacheRead']} step={step} steps={steps} />}
          <Table
            label={l10n.t('Usage')}
            heading={<GroupBy view={view} />}
            rows={rows}
            areDays={report.view.by === 'day'}
            total={total}
            session={session}
          />
        </>
      )}
      {moreRows > 0 && <p className="muted">{l10n.t('The total includes {0} more rows.', moreRows)}</p>}
      {total.cost !== undefined && total.lacksCost && (
        <p className="muted">{l10n.t('+ No cost is recorded for some of these tokens.')}</p>
      )}
    </>
  );
}

function Period({ view }: { readonly view: UsageView }): ReactNode {
  return (
    <select
      aria-label={l10n.t('Period')}
      value={view.days ?? ''}
      onChange={({ target }) => remember({ usageView: { ...view, days: Number(target.value) || undefined } })}
    >
      <option value={1}>{l10n.t('Today')}</option>
      {[7, 30, 90].map((days) => (
        <option key={days} value={days}>
          {l10n.t('Last {0} days', days)}
        </option>
      ))}
      <option value="">{l10n.t('All time')}</option>
    </select>
  );
}

function GroupBy({ view }: { readonly view: UsageView }): ReactNode {
  const labels: Readonly<Record<Grouping, string>> = {
    day: l10n.t('By day'),
    project: l10n.t('By project'),
    model: l10n.t('By model'),
    agent: l10n.t('By agent'),
    session: l10n.t('By session'),
  };
  return (
    <select
      aria-label={l10n.t('Group by')}
      value={view.by}
      onChange={({ target }) =>
        remember({ usageView: { ...view, by: GROUPINGS[target.selectedIndex] ?? view.by } })
      }
    >
      {GROUPINGS.map((by) => (
        <option key={by} value={by}>
          {labels[by]}
        </option>
      ))}
    </select>
  );
}
