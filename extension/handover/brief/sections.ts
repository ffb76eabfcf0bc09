export const HEADINGS = {
  goal: 'Goal',
  open: 'Open task',
  team: 'Team',
  plan: 'Plan',
  steps: 'To-do list',
  files: 'Files changed',
  earlier: 'Earlier requests',
  turns: 'Recent turns',
  leftOut: 'Left out',
} as const;

/** The text under each heading. */
export type Sections = Partial<Record<keyof typeof HEADINGS, string>>;

export const TITLE = '# Handover from';
export const TURN_HEADING = '### Turn';
export const UPDATE_HEADING = '# Since the above was written';

const KEYS = Object.keys(HEADINGS) as (keyof Sections)[];

export function joinSections(sections: Sections): string {
  return KEYS.flatMap((key) => (sections[key] ? `## ${HEADINGS[key]}\n\n${sections[key]}` : [])).join('\n\n');
}

/**
 * Reads a brief back as the user sent it, so that what they took out stays out. A section of their own joins
 * the goal, as does what they put above the title, or the whole of a text without headings.
 */
export function sectionsIn(brief: string): Sections {
  const [lead = '', ...parts] = brief.split(/^## /m);
  if (parts.length === 0) return { goal: lead.trim() };
  const above = lead.split(`${TITLE} `)[0]?.trim();
  const sections: Sections = above ? { goal: above } : {};
  for (const part of parts) {
    const [heading = '', ...lines] = (part.split(`\n${UPDATE_HEADING}`)[0] ?? '').split('\n');
    const body = lines.join('\n').trim();
    const known = KEYS.find((key) => HEADINGS[key] === heading.trim());
    const key = known ?? 'goal';
    const before = key === 'goal' || key === 'turns' ? sections[key] : undefined;
    sections[key] = [before, !known && `${heading.trim()}:`, body].filter(Boolean).join('\n\n');
  }
  return sections;
}
