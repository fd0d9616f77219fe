const TOKEN =
  /(?<comment>#.*)|(?<separator>[\n;&|()`])|(?<redirect>\d*[<>]+&?)|(?:"[^"]*"|'[^']*'|[^\s;&|()`<>"'])+/g;

/** The commands in a shell's text, each as its words. Enough to see what they call; nothing is expanded. */
export function commandsIn(text: string): string[][] {
  const commands: string[][] = [];
  let words: string[] = [];
  let isRedirected = false;
  for (const { 0: token, groups } of `${text.replace(/\\\r?\n/g, ' ')}\n`.matchAll(TOKEN)) {
    if (groups?.separator) {
      if (words.length > 0) commands.push(words);
      words = [];
    } else if (!groups?.comment && !groups?.redirect && !isRedirected) {
      words.push(token.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
    }
    isRedirected = groups?.redirect !== undefined;
  }
  return commands;
}

/** Puts the script's own folder where the script asks for it. */
export function withOwnFolder(script: string, folder: string): string {
  const asked = /"?(\$\(dirname [^)]*\)|\$PSScriptRoot|\$\{?(SCRIPT_DIR|HERE)\}?|%~dp0)([^\s";&|)]*)"?/gi;
  return script.replace(asked, (_match, _asked, _name, rest: string) => `"${folder}/${rest}"`);
}
