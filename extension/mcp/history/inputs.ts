import * as z from 'zod';
import { MAX_SEARCH_LENGTH } from '../../../shared/inputLimits';
import { Id } from '../../../shared/model';
import { agents } from '../../agents';

const MOST_HITS = 25;
const Count = z.int().min(0);

export const SearchInput = z.strictObject({
  query: z
    .string()
    .max(MAX_SEARCH_LENGTH)
    .default('')
    .describe('Words, all of which must occur, and "quoted phrases". It may be left out if file is given'),
  file: z
    .string()
    .trim()
    .min(1)
    .max(4096)
    .optional()
    .describe('Only those that edited this path, such as src/cart.ts'),
  agent: z.enum(agents.map(({ id }) => id)).optional(),
  since: z.string().max(100).optional().describe('Only those used since then, such as 2026-03-04 or 7d'),
  limit: z.int().min(1).max(MOST_HITS).default(10),
  offset: Count.default(0).describe('How many to pass over'),
});
export type SearchInput = z.infer<typeof SearchInput>;

export const ReadInput = z.strictObject({
  id: Id.describe('From search_history'),
  position: Count.optional().describe('The entry to start at, as a match gives it. By default the first'),
  backwards: z
    .boolean()
    .default(false)
    .describe('Gives what comes before the position, or without one, the end'),
  skip: Count.default(0).describe('For the rest of an entry that was cut: its cut_at'),
});
export type ReadInput = z.infer<typeof ReadInput>;

export const historyInputs = {
  search_history: {
    description:
      "Search this project's earlier agent conversations: titles, what was said, branches, files edited and commands " +
      'run. Use it to learn why something was done, or whether it was tried. Titles rank first, then the newest.',
    input: SearchInput,
  },
  read_history: {
    description:
      "Read a page of one of this project's earlier conversations, with a line for each tool that it used. " +
      'Where there is more, `next` has the input for the following page.',
    input: ReadInput,
  },
};
