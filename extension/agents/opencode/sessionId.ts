import { randomBytes } from 'node:crypto';

/** As opencode makes them: the newest sorts first. */
export function newSessionId(): string {
  const time = BigInt.asUintN(48, ~(BigInt(Date.now()) * 0x1000n));
  return `ses_${time.toString(16).padStart(12, '0')}${randomBytes(7).toString('hex')}`;
}
