// The server's additions to LSP (docs/protocol.md), and the messages between
// the extension and its web view. Every string may hold project text.

export interface Position {
  line: number;
  character: number;
}

export interface Location {
  uri: string;
  range: { start: Position; end: Position };
}

export interface Agent {
  id: string;
  name: string;
  framework: string;
  model: string;
  source: string;
  location?: Location;
  tokens: number;
  reusable: number;
  exact: boolean;
  hash: string;
  summary: string;
  edit?: Edit;
  previewUri: string;
  diffUri: string;
}

export interface Edit {
  changed: boolean;
  savedHash: string;
  segment: number;
  invalidated: number;
  summary: string;
}

export interface Preview extends Agent {
  segments: Segment[];
  reuseEnd: { segment: number; reason: string; location?: Location };
  tail?: Breakpoint;
  cost: string;
  notes: string[];
}

export type Volatility = "static" | "unknown" | "machine" | "day" | "session" | "request";

export interface Segment {
  kind: string;
  name: string;
  source: string;
  location?: Location;
  tokens: number;
  reusable: number;
  volatility: Volatility;
  cause: string;
  excerpt: string;
  tags: string[];
  breakpoint?: Breakpoint;
  items: { name: string; tokens: number; location?: Location }[];
}

export interface Breakpoint {
  ttl: string;
  hash: string;
  tokens: number;
  location?: Location;
}

/** The params and the result of each request. */
export interface Requests {
  "ctxls/agents": [{ textDocument?: { uri: string }; position?: Position }, Agent[]];
  "ctxls/preview": [{ agent: string }, Preview | null];
  "ctxls/models": [Record<string, never>, { models: string[]; current: string }];
}

/** What the web view shows. */
export interface View {
  preview?: Preview;
  /** The server no longer has the agent, as while its file has a syntax error. */
  stale: boolean;
}

export type Action = "pickAgent" | "pickModel" | "text" | "diff";

export type FromWebview = { type: "ready" } | { type: "open"; location: Location } | { type: "action"; action: Action };
