export interface Log {
  info(message: string): void;
  warn(message: string): void;
  error(message: string): void;
}

/** A log that sends every level through one function. */
export function logTo(write: (level: keyof Log, message: string) => unknown): Log {
  const at = (level: keyof Log) => (message: string) => void write(level, message);
  return { info: at("info"), warn: at("warn"), error: at("error") };
}
