export interface Call {
  /** Empty for a call that has none yet. */
  id: string;
  name: string;
  argumentsText: string;
}

/** What a model said, whatever the wire format. */
export interface Reply {
  /** Without reasoning. */
  text: string;
  calls: Call[];
}

export interface Tokens {
  input: number;
  output: number;
}
