// Apart from the schemas that enforce them, so that the dashboard loads without a validator.
export const MAX_SEARCH_LENGTH = 500;
export const MAX_ANSWER_LENGTH = 10_000;
export const MAX_PATH_LENGTH = 4096;
