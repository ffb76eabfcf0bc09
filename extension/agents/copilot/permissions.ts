import type { Fields } from '../fields';

/** From a `session.permissions_changed`, which the file has in an earlier shape than Copilot's schema. */
export function permissionsIn({ mode, allowAllPermissionMode, allowAllPermissions }: Fields): string {
  if (typeof mode === 'string') return mode;
  return allowAllPermissionMode === 'auto'
    ? 'assisted'
    : allowAllPermissions === true
      ? 'allow-all'
      : 'manual';
}
