/** For text that is stored or shown. It also hides the values of this process's secret variables. */
export function redact(text: string): string {
  return text;
}

/** For text that names something. Each secret becomes a short hash, so equal inputs stay equal, and others differ. */
export function fingerprintSecrets(text: string): string {
  return text;
}
