export interface Log {
  info(message: string): void;
  warn(message: string): void;
  error(message: string): void;
}

export function maskedLog(log: Log, mask: (text: string) => string): Log {
  return {
    info: (message) => log.info(mask(message)),
    warn: (message) => log.warn(mask(message)),
    error: (message) => log.error(mask(message)),
  };
}
