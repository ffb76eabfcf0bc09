import * as l10n from '@vscode/l10n';
import { type ReactNode, useState } from 'react';
import type { TranscriptItem } from '../../shared/transcript';
import { Icon } from '../ui/Icon';
import { Item } from './Item';

interface Props {
  readonly items: readonly TranscriptItem[];
  readonly agentLabel: string;
  /** The position that a search led to. */
  readonly sought: number | undefined;
}

/** Each run of rewound items is folded into one line. */
export function Items({ items, agentLabel, sought }: Props): ReactNode {
  const show = (item: TranscriptItem): ReactNode => (
    <Item key={item.position} item={item} agentLabel={agentLabel} sought={item.position === sought} />
  );
  return items.map((item, index) => {
    if (!item.rewound) return show(item);
    if (items[index - 1]?.rewound) return null;
    const end = items.findIndex((each, at) => at > index && !each.rewound);
    const run = items.slice(index, end < 0 ? undefined : end);
    const isSought = run.some(({ position }) => position === sought);
    return (
      <Rewound key={`${item.position} ${isSought}`} startsOpen={isSought}>
        {run.map(show)}
      </Rewound>
    );
  });
}

function Rewound({
  startsOpen,
  children,
}: {
  readonly startsOpen: boolean;
  readonly children: ReactNode;
}): ReactNode {
  const [open, setOpen] = useState(startsOpen);
  return (
    <details
      className="item tool rewound"
      open={open}
      onToggle={(event) => event.target === event.currentTarget && setOpen(event.currentTarget.open)}
    >
      <summary>
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
        <Icon name="discard" />
        <span>{l10n.t('Rewound turns')}</span>
      </summary>
      {open && <div>{children}</div>}
    </details>
  );
}
