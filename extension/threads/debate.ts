import { posix } from 'node:path';
import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { OneLine } from '../../shared/threads';
import { digestOf } from '../system/digest';
import { ThreadChanges } from './changes';
import type { ThreadFolder } from './folder';
import { Lines, Prose } from './inputs';
import type { MarkdownPage } from './markdown/page';
import { bodyOf, firstLine, keyOf, levelOf, nested, type Section, textOf } from './markdown/sections';
import { dayOf, stampOf } from './names';
import { bullets } from './templates';

export const Round = z.object({
  proposal: Prose.optional().describe('Only in the first round of a new debate: the proposal as it went in'),
  file: OneLine.optional().describe("In later rounds: the debate's file. The thread's latest, if left out"),
  proponent: Prose.describe("The proponent's case"),
  skeptic: Prose.describe("The skeptic's challenge"),
  refinement: Prose.describe("The proponent's answer to that challenge"),
  refined_proposal: Prose.describe('The whole proposal as it now stands, readable on its own'),
  strengths: Lines.describe('All that has held up so far'),
  resolved_weaknesses: Lines.describe('All that was fixed so far, each with how'),
  open_questions: Lines.describe('All that is still open, each with what would settle it'),
  next_steps: Lines.describe('What to do now, in order'),
});
type Round = z.infer<typeof Round>;

export interface SavedRound {
  readonly path: string;
  readonly round: number;
}

const CONCLUSIONS = [
  'Refined Proposal',
  'Key Strengths',
  'Resolved Weaknesses',
  'Remaining Open Questions',
  'Next Steps',
] as const;

export function isDebate(path: string): boolean {
  return /^artifacts\/debate-\d{8}.*\.md$/i.test(path);
}

export function saveRound(
  folder: ThreadFolder,
  thread: string,
  round: Round,
  now: Date,
): Promise<SavedRound> {
  return ThreadChanges.make(folder, async (changes) => {
    const debates = (await folder.filesOf(thread, 'artifacts'))
      .map((name) => `artifacts/${name}`)
      .filter(isDebate);
    const { file, proposal } = round;
    let path =
      file === undefined
        ? debates.at(-1)
        : debates.find((each) => posix.basename(each) === posix.basename(file.replaceAll('\\', '/')));
    if (
      file === undefined &&
      proposal !== undefined &&
      !(path && isAbout(await changes.page(thread, path), proposal))
    ) {
      const entry = {
        kind: 'artifacts',
        stem: `debate-${stampOf(now)}`,
        title: `Debate, ${dayOf(now)}`,
      } as const;
      const head = [`# Debate: ${thread}`, '', '## Proposal', '', ...nested(proposal, 2), '', '## Debate'];
      ({ path } = await changes.addEntry(thread, entry, head));
    }
    if (path === undefined) {
      throw new Error(
        file === undefined
          ? l10n.t('"{0}" has no debate yet. Give the proposal to begin one.', thread)
          : l10n.t('"{0}" has no debate {1}.', thread, file),
      );
    }
    return { path, round: addRound(await changes.page(thread, path), round) };
  });
}

function isAbout(page: MarkdownPage, proposal: string): boolean {
  return keyOf(textOf(page, partOf(page, 'Proposal'))) === keyOf(proposal);
}

/** Returns the round's number. The conclusions are replaced, and kept with the rounds if a person had a hand in them. */
export function addRound(page: MarkdownPage, round: Round): number {
  const append = (lines: readonly string[]): void =>
    page.insertParagraph(bodyOf(page, ensurePart(page, 'Debate')).end, lines);
  const number = lastRoundIn(page) + 1;

  const earlier = conclusionsIn(page);
  if (earlier !== '' && !page.read(page.whole).includes(fingerprintOf(earlier)))
    append([`### Conclusions before round ${number}`, '', ...nested(earlier, 3)]);
  const turns = {
    Proponent: round.proponent,
    Skeptic: round.skeptic,
    'Proponent (refined)': round.refinement,
  };
  append([
    `### Round ${number}`,
    ...Object.entries(turns).flatMap(([speaker, prose]) => ['', `**${speaker}**`, '', ...nested(prose, 3)]),
  ]);

  const lists = [round.strengths, round.resolved_weaknesses, round.open_questions, round.next_steps];
  const bodies = [nested(round.refined_proposal, 2), ...lists.map(bullets)];
  CONCLUSIONS.forEach((title, index) => {
    const body = bodyOf(page, ensurePart(page, title));
    page.replace(body, ['', ...(bodies[index] ?? [])]);
  });
  append([fingerprintOf(conclusionsIn(page))]);
  return number;
}

/** A plan can have rounds of its own, as of funding or of interviews. */
function lastRoundIn(page: MarkdownPage): number {
  const plans = ['Proposal', ...CONCLUSIONS].flatMap((title) => partOf(page, title) ?? []);
  const numberOf = (line: string): number => Number(/^[\s#]*round\s*(\d{1,6})/i.exec(line)?.[1] ?? 0);
  const counts = (line: string, index: number): boolean =>
    (levelOf(line) ?? 6) <= 3 && !plans.some(({ start, end }) => start <= index && index < end);
  return page.lines.reduce(
    (last, line, index) => (counts(line, index) ? Math.max(last, numberOf(line)) : last),
    0,
  );
}

/** Only at the second level: a speaker's "Next Steps" below it, or a person's above it, is not the debate's. */
function partOf(page: MarkdownPage, title: string): Section | undefined {
  const { end } = page.whole;
  const start = firstLine(page, page.whole, (line) => levelOf(line) === 2 && keyOf(line) === keyOf(title));
  if (start === end) return undefined;
  return {
    start,
    level: 2,
    end: firstLine(page, { start: start + 1, end }, (line) => (levelOf(line) ?? 6) <= 2),
  };
}

function ensurePart(page: MarkdownPage, title: string): Section {
  const found = partOf(page, title);
  if (found) return found;
  page.insertParagraph(page.whole.end, [`## ${title}`]);
  const { end } = page.whole;
  return { start: end - 1, end, level: 2 };
}

function conclusionsIn(page: MarkdownPage): string {
  const written = CONCLUSIONS.map((title) => [title, textOf(page, partOf(page, title))] as const);
  return written.flatMap(([title, text]) => (text === '' ? [] : `## ${title}\n\n${text}`)).join('\n\n');
}

/** Shows that conclusions are as a round left them. */
function fingerprintOf(conclusions: string): string {
  return `<!-- conclusions ${digestOf(conclusions, 12)} -->`;
}
