export function startFailureText(
  program: string,
  error: { code?: string; originalMessage?: string },
): string {
  if (error.code === 'EACCES') return `"${program}" is not executable`;
  if (error.code !== 'ENOENT') return `"${program}" could not be started: ${error.originalMessage}`;
  const advice = /\s/.test(program) ? '; give the program and each argument as a separate item' : '';
  return `"${program}" was not found${advice}`;
}
