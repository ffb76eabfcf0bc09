import * as l10n from '@vscode/l10n';
import type { AgentId } from './model';

/** One limit of a subscription, as it was last read. Times are in epoch milliseconds. */
export interface QuotaWindow {
  /** Set for a limit beside the account's general ones, such as that of one model. */
  readonly name?: string;
  /** Null where the agent does not tell. */
  readonly windowMinutes: number | null;
  readonly usedPercent: number;
  readonly resetsAt: number | null;
  readonly seenAt: number;
}

/** An account is a config folder. */
export interface Quota extends QuotaWindow {
  readonly agent: AgentId;
  readonly configFolder: string;
}

export interface AccountQuota {
  readonly agent: AgentId;
  readonly configFolder: string;
  /** Its agent's, with its folder's where that agent has several accounts. */
  readonly label: string;
  /** Never empty. The general ones first, and the shortest first. */
  readonly windows: readonly QuotaWindow[];
}

export interface QuotaState {
  readonly quotas: readonly AccountQuota[];
  /** The percentage from which a window is marked. */
  readonly quotaMark: number;
}

/** Those that any task draws on. */
export function generalOf(windows: readonly QuotaWindow[]): readonly QuotaWindow[] {
  const general = windows.filter(({ name }) => name === undefined);
  return general.length > 0 ? general : windows;
}

/** Rounded down, so that 100% means that nothing is left. */
export function percentOf({ usedPercent }: QuotaWindow): number {
  return Math.floor(usedPercent);
}

/** The window that will stop the account first stands for it. */
export function fullestPercentOf({ windows }: AccountQuota): number {
  return Math.max(...generalOf(windows).map(percentOf));
}

export function accountInWords(account: AccountQuota): string {
  return `${account.label} ${fullestPercentOf(account)}%`;
}

export function windowInWords({ name, windowMinutes }: QuotaWindow): string {
  const length = windowMinutes === null ? undefined : lengthInWords(windowMinutes);
  return [length, name].filter(Boolean).join(' ') || l10n.t('current');
}

function lengthInWords(minutes: number): string {
  // A window of five hours has been reported as 299 minutes.
  const hours = Math.round(minutes / 60);
  if (Math.abs(minutes - hours * 60) > 1 || hours === 0) return l10n.t('{0}-minute', minutes);
  return hours % 24 === 0 ? l10n.t('{0}-day', hours / 24) : l10n.t('{0}-hour', hours);
}

const WEEKDAY_TELLS_MS = 6 * 86_400_000;

export function timeInWords(at: number, now: number): string {
  const isToday = new Date(at).toDateString() === new Date(now).toDateString();
  const isNear = Math.abs(at - now) < WEEKDAY_TELLS_MS;
  return new Date(at).toLocaleString(undefined, {
    ...(!isToday && (isNear ? { weekday: 'short' } : { month: 'short', day: 'numeric' })),
    hour: 'numeric',
    minute: '2-digit',
  });
}
