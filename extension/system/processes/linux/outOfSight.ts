import { unless } from '../../errors';

/** Undefined if the process has ended, or is another user's and hidden from us. */
export function unlessOutOfSight<Result>(read: Promise<Result>): Promise<Result | undefined> {
  return unless(['ENOENT', 'ESRCH', 'EACCES', 'EPERM'], read);
}
