/** A failure that the user can mend. Its message names the cause and is fit to show as it is. */
export class FrictionError extends Error {
  override name = "FrictionError";
}

/** What was asked for by its id does not exist. */
export class NotFound extends FrictionError {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

const CAUSES: Record<string, string> = {
  EACCES: "permission denied",
  EPERM: "the system does not permit it",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the file would pass its size limit",
  EISDIR: "it is a folder",
  ENOTDIR: "part of its path is not a folder",
  ELOOP: "its symbolic links form a loop",
  ENOENT: "it does not exist",
};

/** Turns a failed file operation into "Can't write /path: the disk is full (ENOSPC)". */
export function fileError(verb: string, path: string, error: unknown): FrictionError {
  if (error instanceof FrictionError) return error;
  const cause = CAUSES[codeOf(error) ?? ""];
  const reason = cause ? `${cause} (${codeOf(error)})` : messageOf(error);
  return new FrictionError(`Can't ${verb} ${path}: ${reason}`, { cause: error });
}

/** For work where a failure is the same as finding nothing. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
