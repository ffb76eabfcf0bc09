/** As `shortList`, for an agent, which is told everything in English. */
export function englishList(items: readonly string[], most: number): string {
  const shown = items.slice(0, most).join(', ');
  return items.length <= most ? shown : `${shown} and ${items.length - most} more`;
}
