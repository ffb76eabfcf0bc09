import type { ScreenNotice } from '../agent';
import { screenText } from '../screen';

/** The trust, API key and bypass dialogs end with the first line. A retry reads "retrying in 4s · attempt 2/10". */
export function noticeShownIn(output: string): ScreenNotice | undefined {
  const text = screenText(output);
  if (/entertoconfirm·/i.test(text)) return 'dialog';
  return /retryingin[^·]{1,30}·attempt\d+\/\d+/i.test(text) ? 'retry' : undefined;
}
