import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import { dayInWords } from '../../shared/days';
import { type Amount, freshTokensIn, type UsageRow } from '../../shared/usage';
import { remember, usePage } from '../store';
import { costInWords, exactly, kindInWords, KINDS, roughly } from './words';

interface Props {
  readonly label: string;
  /** Over the names. */
  readonly heading: ReactNode;
  readonly rows: readonly UsageRow[];
  readonly areDays?: boolean;
  readonly total?: Amount;
  /** The selected conversation. */
  readonly session: string | undefined;
}

export function Table({ label, heading, rows, areDays, total, session }: Props): ReactNode {
  const noon = usePage(({ now }) => new Date(now).setHours(12, 0, 0, 0));
  const hasCost = [...rows, total].some((row) => row?.cost !== undefined);
  const most = Math.max(1, ...rows.map(freshTokensIn));
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          <th scope="col">{heading}</th>
          {KINDS.map((kind) => (
            <th key={kind} scope="col" data-column={kind}>
              {kindInWords(kind)}
            </th>
          ))}
          {hasCost && <th scope="col">{l10n.t('Cost')}</th>}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.key} data-key={row.key} data-selected={row.key === session || undefined}>
            <th scope="row">
              <Name
                note={row.note}
                session={row.session}
                label={areDays ? dayInWords(row.key, noon, document.documentElement.lang) : row.label}
              />
              <span className="share" style={{ width: `${(100 * freshTokensIn(row)) / most}%` }} />
            </th>
            <Figures amount={row} hasCost={hasCost} />
          </tr>
        ))}
      </tbody>
      {total && (
        <tfoot>
          <tr>
            <th scope="row">{l10n.t('Total')}</th>
            <Figures amount={total} hasCost={hasCost} />
          </tr>
        </tfoot>
      )}
    </table>
  );
}

function Name({ label, note, session }: Pick<UsageRow, 'label' | 'note' | 'session'>): ReactNode {
  const isWide = usePage((page) => page.isWide);
  const isChosen = usePage(({ selected }) => selected.session === session);
  return (
    <span className="usage-name" title={[label, note].filter(Boolean).join('\n')}>
      {session !== undefined && isWide ? (
        <button
          type="button"
          data-chosen={isChosen || undefined}
          onClick={() => remember({ selected: { session } })}
        >
          {label}
        </button>
      ) : (
        <span>{label}</span>
      )}{' '}
      {note && <span className="muted">{note}</span>}
    </span>
  );
}

function Figures({ amount, hasCost }: { readonly amount: Amount; readonly hasCost: boolean }): ReactNode {
  return (
    <>
      {KINDS.map((kind) => (
        <td key={kind} data-column={kind} title={exactly(amount[kind])}>
          {roughly(amount[kind])}
        </td>
      ))}
      {hasCost && <td>{costInWords(amount)}</td>}
    </>
  );
}
