import type { ScreenNotice } from '../agent';
import { screenText } from '../screen';

/** The trust, API key and bypass dialogs end with the first line. A retry reads "retrying in 4s · attempt 2/10". */
export function noticeShownIn(output: string): ScreenNotice | undefined {
  const text = screenText(output);
  if (/entertoconfirm·/i.test(text)) return 'dialog';
  // Claude draws over its last frame, and skips the letters that are already in place.
  return /[retying]{5}\d[^·]{0,30}·[atemp]{3,7}\d+\/\d+/i.test(text) ? 'retry' : undefined;
}
