/**
 * Lets concurrent callers share a read without any of them getting an answer older than its call:
 * those who arrive during a read share the next one.
 */
export function coalesce<T>(read: () => Promise<T>): () => Promise<T> {
  let previous: Promise<unknown> = Promise.resolve();
  let next: Promise<T> | undefined;
  return () => {
    if (!next) {
      next = previous.then(() => {
        next = undefined;
        return read();
      });
      previous = next.catch(() => undefined);
    }
    return next;
  };
}
