// The parts that most actions' arguments are made of.
import { z } from 'zod';
import { Id } from '../../shared/model';
import { SessionId } from '../../shared/sessions';
import { MAX_TEXT_LENGTH } from '../../shared/teamTools';

/** A name or an id. */
export const Reference = z.string().trim().min(1);
export const FilePath = z.string().min(1);
export const LongText = z.string().max(MAX_TEXT_LENGTH);

export const nothing = z.strictObject({});
export const inWorkspace = z.strictObject({ workspace: Reference.optional() });
export const onTerminal = inWorkspace.extend({ terminal: Reference.optional() });
export const onSession = z.strictObject({ session: SessionId.optional() });
/** One terminal, several by id, or the one that has a session. */
export const onAgents = onTerminal.extend({ terminals: z.array(Id).min(1).optional(), ...onSession.shape });
