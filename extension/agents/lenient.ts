import type * as z from 'zod';

/** A field that is absent, null or of an unexpected shape costs no more than itself. */
export function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}
