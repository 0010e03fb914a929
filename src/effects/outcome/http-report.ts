/** What curl says of one transfer in the line that we ask it for. */
export interface Report {
  /** 0 if no response came. */
  status: number;
  sentBytes: number;
  redirects: number;
}

const LINE = /^\[clawmend (\w{1,16}): HTTP (\d{3}), (\d{1,20}) bytes sent(?:, (\d{1,9}) redirects)?\]\r?$/gm;

/** The value for curl's `-w`. It reaches no server, so an echo cannot hold the line that it prints. */
export function reportFormat(tag: string, follows = false): string {
  const redirects = follows ? ", %{num_redirects} redirects" : "";
  return `%{stderr}\\n[clawmend ${tag}: HTTP %{http_code}, %{size_request} bytes sent${redirects}]\\n`;
}

export function reportsIn(output: string, tag: string): Report[] {
  return [...output.matchAll(LINE)]
    .filter((line) => line[1] === tag)
    .map(([, , status, sent, redirects = 0]) => ({
      status: Number(status),
      sentBytes: Number(sent),
      redirects: Number(redirects),
    }));
}

export function withoutReports(output: string): string {
  return output.replace(LINE, "");
}
