const SECRET_PATHS = [
  /(^|\/)\.(git|ssh|aws|azure|gnupg|kube|secrets?)\//,
  /(^|\/)\.(env([._-][^/]*)?|envrc|dev\.vars|npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials)$/,
  /(^|\/)id_(rsa|dsa|ecdsa|ed25519)[^/.]*$/,
  /\.(env|pem|key|p12|pfx|jks|keystore|ppk|kdbx|tfvars|tfstate)$/,
  /(^|[/._-])(secrets?|credentials?)(([._-][^/]*)?\.(json|ya?ml|toml|ini|xml|txt|properties|conf))?$/,
];
const SAMPLE = /\.(example|sample|template|dist)$/;

/** Whether files of this name usually hold secrets. The path is relative to the project, with `/`. */
export function isSecretFile(path: string): boolean {
  const name = path.toLowerCase();
  return !SAMPLE.test(name) && SECRET_PATHS.some((pattern) => pattern.test(name));
}
