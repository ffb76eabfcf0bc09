import type { ReactNode } from 'react';
import type { Tokens, UsageReport } from '../../shared/usage';
import { exactly, kindInWords, roughly } from './words';

interface Props extends Pick<UsageReport, 'step' | 'steps'> {
  /** Stacked from the bottom up. */
  readonly kinds: readonly (keyof Tokens)[];
}

const MOST_LABELS = 7;
const STEP_FORMATS = {
  hour: { hour: 'numeric' },
  day: { month: 'short', day: 'numeric' },
  month: { month: 'short', year: 'numeric' },
} as const;

/** A column for each step of the period. The table has the same figures for those who cannot see it. */
export function Chart({ kinds, step, steps }: Props): ReactNode {
  const times = new Intl.DateTimeFormat(document.documentElement.lang, STEP_FORMATS[step]);
  const most = Math.max(1, ...steps.map((each) => kinds.reduce((sum, kind) => sum + each[kind], 0)));
  const labelEvery = Math.ceil(steps.length / MOST_LABELS);
  const isLabelled = (at: number): boolean =>
    (step === 'hour' ? at : steps.length - 1 - at) % labelEvery === 0;
  return (
    <figure className="chart" data-kinds={kinds.length}>
      <figcaption>
        {kinds.map((kind) => (
          <span key={kind}>
            <i data-kind={kind} /> {kindInWords(kind)}
          </span>
        ))}
      </figcaption>
      <div className="plot" aria-hidden>
        <span className="plot-top">{roughly(most)}</span>
        {steps.map((each, at) => (
          <div
            key={each.from}
            className="column"
            title={[
              times.format(each.from),
              ...kinds.map((kind) => `${kindInWords(kind)}: ${exactly(each[kind])}`),
            ].join('\n')}
          >
            {kinds.map(
              (kind) =>
                each[kind] > 0 && (
                  <i key={kind} data-kind={kind} style={{ height: `${(100 * each[kind]) / most}%` }} />
                ),
            )}
            {isLabelled(at) && <span className="column-label">{times.format(each.from)}</span>}
          </div>
        ))}
      </div>
    </figure>
  );
}
