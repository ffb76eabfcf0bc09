import type { LeewayCapability } from '../leeway';

const SANDBOX = '--sandbox=';

export const leeway: LeewayCapability = {
  ofModes: { 'read-only': 'ask', 'workspace-write': 'sandboxed' },
  of({ flags, fullAccess }, choices) {
    if (fullAccess) return 'full';
    const sandbox =
      flags.findLast((word) => word.startsWith(SANDBOX))?.slice(SANDBOX.length) ?? choices.sandbox;
    const asksAlways = [choices.approval ?? '', ...flags].some((word) => /(^|=)\W?untrusted\W?$/.test(word));
    // A rollout alone never gives full access.
    const mayWrite = sandbox === 'workspace-write' || sandbox === 'danger-full-access';
    return mayWrite && !asksAlways ? 'sandboxed' : 'ask';
  },
};
