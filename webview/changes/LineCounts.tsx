import './lineCounts.css';
import type { ReactNode } from 'react';
import type { Counts } from '../../shared/changes';

export function LineCounts({ added, removed }: Counts): ReactNode {
  return (
    <span className="line-counts">
      <span data-kind="added">+{added}</span> <span data-kind="removed">−{removed}</span>
    </span>
  );
}
