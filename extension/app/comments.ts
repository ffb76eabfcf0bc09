import type { Comments } from '../changes/comments/comments';
import type { DiffViewsOnDemand } from '../changes/comments/port';
import type { ReportError } from '../system/errors';
import type { Disposable } from '../system/events';
import type { Ui } from '../system/ui';

interface Parts {
  readonly diffs: DiffViewsOnDemand;
  readonly dataFolder: string;
  readonly ui: Ui;
  readonly reportError: ReportError;
}

/** Starts the comments with the window's first diff, or with the first action on one. */
export function commentsOnDemand(parts: Parts): Disposable & { load(): Promise<Comments> } {
  let loading: Promise<Comments> | undefined;
  const start = async (): Promise<Comments> => {
    const { Comments } = await import('../changes/comments/comments');
    return new Comments(await parts.diffs.load(), parts);
  };
  const load = (): Promise<Comments> => (loading ??= start());
  const subscription = parts.diffs.onDidLoad(() => void load().catch(parts.reportError));
  return {
    load,
    dispose() {
      subscription.dispose();
      loading?.then((comments) => comments.dispose()).catch(parts.reportError);
    },
  };
}
