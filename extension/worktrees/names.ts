import * as l10n from '@vscode/l10n';

/** A file name may have 255 bytes, and git adds `.lock` to a branch's. */
const MAX_BYTES = 250;
const FORBIDDEN = /[/\\<>:"|?*~^[]|\.\.|@\{/;
const RESERVED = /^(?:HEAD|@)$|^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³])(?:\.|$)/i;

/** The name serves as a branch and as one folder on Linux, macOS and Windows. */
export function worktreeNameProblem(name: string): string | undefined {
  if (name === '') return l10n.t('Enter a name.');
  if (/[\s\p{Cc}]/u.test(name)) return l10n.t('The name cannot contain spaces or control characters.');
  const forbidden = FORBIDDEN.exec(name)?.[0];
  if (forbidden) return l10n.t('The name cannot contain {0}', forbidden);
  if (/^[-.]/.test(name)) return l10n.t('The name cannot start with a hyphen or a dot.');
  if (/\.(?:lock)?$/i.test(name)) return l10n.t('The name cannot end with a dot or ".lock".');
  if (RESERVED.test(name)) return l10n.t('"{0}" is reserved by Git or Windows.', name);
  return Buffer.byteLength(name) > MAX_BYTES ? l10n.t('The name is too long.') : undefined;
}
