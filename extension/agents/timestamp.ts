import * as z from 'zod';

/** Both agents stamp their records with ISO times. */
export const Timestamp = z.string().transform(Date.parse).pipe(z.number());
