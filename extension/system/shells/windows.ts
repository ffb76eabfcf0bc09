/**
 * One argument as Microsoft's C runtime reads it. A quote is doubled rather than written `\"`: cmd
 * knows no backslash escape, and would take what follows for unquoted text, also in a .cmd shim.
 */
export function windowsArgument(text: string): string {
  return `"${text.replace(/\\+(?="|$)/g, '$&$&').replaceAll('"', '""')}"`;
}
