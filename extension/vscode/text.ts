const ZERO_WIDTH_SPACE = '\u200b';

/** Notifications turn `[text](command:…)` into a link that runs it. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', `]${ZERO_WIDTH_SPACE}(`);
}

/** Pickers turn `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([A-Za-z0-9~-]+\)/g, '\\$&');
}
