// What the pages are given. schemas/report.schema.json defines the figures.

type Phase = 'read'|'upload'|'compute'|'download'|'write';
type RunState = 'running'|'finished'|'interrupted'|'killed';
type Content = Node|string|false|null|undefined;

interface Totals {
  jobs: number;
  ok: number;
  failed: number;
  skipped: number;
  items: number;
  backends: Record<string, number>;
  phases_ms: Record<Phase, number>;
}

interface Transfers {
  total_uploads: number;
  total_downloads: number;
  total_upload_mb: number;
  total_download_mb: number;
  total_transfer_mb: number;
  avg_upload_bandwidth_gbps: number;
  avg_download_bandwidth_gbps: number;
  redundant_uploads: number;
  redundant_uploads_mb: number;
  potential_savings_pct: number;
  cache_hits: number;
  cache_misses: number;
  link_gbps?: number;
  hot_data: {key: string, mb: number, uses: number, uploads: number, redundant_mb: number}[];
}

interface JobInBrief {
  input: string;
  wall_ms: number;
  error: string;
}

type Timeline = {
  bin_ms: number
}&Record<`${Phase|'jobs'}_ms`|'upload_mb'|'download_mb', number[]>;

interface Summary {
  pipeline: string;
  started: string;
  interrupted: boolean;
  wall_ms: number;
  host: {name: string, threads: number, peak_memory_mb: number, devices: {name?: unknown}[]};
  settings: {tracking: boolean, hot_threshold: number};
  totals: Totals;
  phases_pct: Record<Phase, number>;
  steps: {id: string, op: string, phase: Phase, runs: number, ms: number}[];
  device_busy_pct: number;
  exposed_transfer_pct: number;
  transfers: Transfers;
  bottleneck?: {phase: string, step: string, wall_pct: number};
  recommendations: {title: string, evidence: string, saving_ms: number, remedy: string}[];
  slowest_jobs: JobInBrief[];
  failures: JobInBrief[];
  timeline: Timeline;
}

type JobRow = [
  input: string, status: string, backend: string, error: string, items: number, start_ms: number,
  wall_ms: number, read: number, upload: number, compute: number, download: number, write: number
];

interface NamedRun {
  name: string;
  summary: Summary;
}

interface PageRun extends NamedRun {
  jobs: JobRow[];
}

interface Progress {
  state: RunState;
  planned_jobs: number;
  done_pct: number;
}

interface HistoryEntry extends Progress {
  summary: Summary;
}

interface RunInBrief extends Progress {
  name: string;
  pipeline: string;
  started: string;
  host: string;
  wall_ms: number;
  totals: Totals;
  recommendations: number;
}

interface Overview {
  folder: string;
  runs: RunInBrief[];
  problems: {name: string, cause: string}[];
  unlisted: number;
}

interface Column<Row> {
  title: Content;
  cell: (row: Row) => Content;
  kind?: 'number'|'text'|'chart';  // 'text' may be long, and wraps
}
