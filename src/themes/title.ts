/** In a file of its own, because the console's form keeps to it too. */
export const TITLE_LIMIT = 120;
