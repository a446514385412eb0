// One run at a time, from a request to a candidate. Its record is on disk, so it outlives a crash.
import { existsSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import writeFileAtomic from 'write-file-atomic';
import type { PrecisionRequest } from '../../models/cxr/precision.ts';
import { mapValues } from '../../models/engine/arrays.ts';
import type { DeviceRequest } from '../../models/engine/device.ts';
import type { CodingSettings } from '../coding/registry.ts';
import { deviceFor } from '../doctor/settings.ts';
import { messageOf, Refusal } from '../refusal.ts';
import type { Site } from '../site.ts';
import type { Task } from '../store/tuning/schema.ts';
import type { Problem } from '../training/table.ts';
import { tuneApart } from './apart.ts';
import { candidateFolder, RUN_RECORD, runFolder, tuningCache } from './folders.ts';
import type { Curves, News } from './job.ts';
import type { Shelf } from './packs/shelf.ts';
import type { Plan } from './plan.ts';
import type { Order } from './preparation.ts';
import type { TuningRequest } from './request.ts';

const ATTEMPTS = 3;
const MOST_PROBLEMS = 1000;
const SAVE_MILLISECONDS = 10_000;

interface Saved extends Order {
  readonly task: Task;
  /** A run that is `failed` keeps its checkpoint, and can be resumed. The last three states are ends. */
  state: 'running' | 'paused' | 'failed' | 'finished' | 'refused' | 'cancelled';
  error: string | null;
  curves: Curves;
}

export interface Run extends Saved {
  progress: News['progress'];
  /** The inputs that were left out. */
  problems: Problem[];
  /** The ID of the pack that it made or compared. */
  candidate: string | null;
}

export interface Tuning {
  /** The run under way, or the last to end since Hilum started. */
  run(): Run | null;
  plan(request: TuningRequest): Promise<Plan>;
  start(request: TuningRequest): Promise<void>;
  pause(): Promise<void>;
  resume(): Promise<void>;
  cancel(): Promise<void>;
  /** No run goes on, starts or resumes until `deletion` has ended: it would write a patient back into its cache. */
  atRest<Result>(deletion: () => Promise<Result>): Promise<Result>;
  stop(): Promise<void>;
}

export interface TuningOptions extends CodingSettings {
  readonly device: DeviceRequest;
  readonly precision?: PrecisionRequest;
}

const isOpen = (run: Run | null): run is Run =>
  run !== null && ['running', 'paused', 'failed'].includes(run.state);

export async function startTuning(site: Site, shelf: Shelf, options: TuningOptions): Promise<Tuning> {
  const { folder, settings, onChange } = site;
  const workshop = { ...options, folder, shelf };
  const record = join(runFolder(folder.path), RUN_RECORD);
  const opened = (saved: Saved): Run => ({ ...saved, progress: null, problems: [], candidate: null });
  let run = existsSync(record) ? opened(JSON.parse(await readFile(record, 'utf8')) as Saved) : null;
  let attempt: { readonly stopping: AbortController; readonly ended: Promise<void> } | undefined;

  const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 5 });
  async function save({ request, live, startedAt, task, state, error, curves }: Run): Promise<void> {
    await mkdir(runFolder(folder.path), { recursive: true, mode: 0o700 });
    await writeFileAtomic(record, JSON.stringify({ request, live, startedAt, task, state, error, curves }));
  }
  /** Patients' data goes before anyone is told of the end. */
  async function enter(current: Run, state: Run['state'], error: string | null = null): Promise<void> {
    const next = { ...current, state, error };
    try {
      if (state === 'failed' || !isOpen(next)) await remove(tuningCache(folder.path));
      await (isOpen(next) ? save(next) : remove(runFolder(folder.path)));
    } finally {
      Object.assign(current, { state, error });
      onChange();
    }
  }

  async function tune(current: Run, device: DeviceRequest, signal: AbortSignal): Promise<string> {
    const { prepare } = await import('./preparation.ts');
    const precision = options.precision ?? settings.current().devices.precision;
    const { job, problems } = await prepare(workshop, current, { device, precision }, (progress) => {
      signal.throwIfAborted();
      current.progress = { ...progress, seconds: null };
      if (progress.done % 100 === 1) onChange();
    });
    current.problems = problems.slice(0, MOST_PROBLEMS);
    let savedAt = performance.now();
    for await (const { progress, curves, problems, comparison } of tuneApart(job, signal)) {
      current.progress = progress;
      current.curves = mapValues(curves, (points, name) => ({ ...current.curves[name], ...points }));
      current.problems = [...current.problems, ...problems].slice(0, MOST_PROBLEMS);
      onChange();
      if (comparison) {
        const { id } = job.rival ?? (await shelf.add(candidateFolder(folder.path), 'tuned'));
        await shelf.noteComparison(id, comparison);
        return id;
      }
      if (performance.now() - savedAt < SAVE_MILLISECONDS) continue;
      savedAt = performance.now();
      await save(current);
    }
    throw new Error('The worker fell silent.');
  }

  /** A worker that is lost starts again from its checkpoint, on the CPU. */
  async function work(current: Run, signal: AbortSignal): Promise<void> {
    const asked = current.request.device === 'auto' ? options.device : current.request.device;
    for (let tries = 1; ; tries++)
      try {
        const device =
          tries > 1 && asked !== 'tensorflow' ? 'cpu' : deviceFor(settings.current().devices.training, asked);
        current.candidate = await tune(current, device, signal);
        await enter(current, 'finished');
        return;
      } catch (error) {
        if (signal.aborted) return;
        if (error instanceof Refusal) return enter(current, 'refused', error.message);
        if (tries === ATTEMPTS) return enter(current, 'failed', messageOf(error));
      }
  }
  function launch(current: Run): void {
    const stopping = new AbortController();
    // If the disk refuses even the record of a failure, the run still shows it.
    attempt = { stopping, ended: work(current, stopping.signal).catch(() => undefined) };
  }
  async function halt(): Promise<void> {
    attempt?.stopping.abort();
    await attempt?.ended;
  }

  function orderFor(request: TuningRequest): Order & { task: Task } {
    const rival = request.kind === 'compare' ? shelf.find(request.pack) : undefined;
    const task = rival?.task ?? (request.kind === 'coding' ? 'reports' : 'cxr');
    const live = shelf.live(task).id;
    if (rival?.id === live) throw new Refusal(`${live} is the live pack.`);
    return {
      request: rival ? ({ ...request, pack: rival.id } as TuningRequest) : request,
      task,
      live,
      startedAt: new Date().toISOString(),
    };
  }
  const planOf = async (order: Order): Promise<Plan> =>
    (await import('./preparation.ts')).planFor(workshop, order);

  const inTurn = pLimit(1);
  /** A run that ends by itself just as it is halted stays ended. */
  const halting = (state: Run['state']): Promise<void> =>
    inTurn(async () => {
      const current = run;
      if (!isOpen(current)) throw new Refusal('No fine-tuning is under way.');
      await halt();
      if (isOpen(current)) await enter(current, state);
    });

  if (run === null) await remove(runFolder(folder.path));
  else if (run.state === 'running' && site.paused) run.state = 'paused';
  else if (run.state === 'running') launch(run);

  return {
    run: () => run,
    plan: async (request) => planOf(orderFor(request)),
    start: (request) =>
      inTurn(async () => {
        if (isOpen(run)) throw new Refusal('Another run has not ended. Let it finish, or cancel it.');
        const order = orderFor(request);
        const plan = await planOf(order);
        if (plan.obstacle !== null) throw new Refusal(plan.obstacle);
        const fresh = opened({ ...order, state: 'running', error: null, curves: { loss: {}, auc: {} } });
        await save(fresh);
        launch((run = fresh));
        onChange();
      }),
    pause: () => halting('paused'),
    cancel: () => halting('cancelled'),
    resume: () =>
      inTurn(async () => {
        if (!isOpen(run)) throw new Refusal('There is no run to resume.');
        if (run.state === 'running') return;
        await enter(run, 'running');
        launch(run);
      }),
    atRest: (deletion) =>
      inTurn(async () => {
        await halt();
        try {
          return await deletion();
        } finally {
          if (run?.state === 'running') launch(run);
        }
      }),
    stop: () => inTurn(halt),
  };
}
