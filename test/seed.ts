import fc from 'fast-check';

// Every property runs on the same cases each time. HILUM_SEED and HILUM_RUNS give other, or more, cases.
fc.configureGlobal({
  seed: Number(process.env.HILUM_SEED ?? 1),
  numRuns: Number(process.env.HILUM_RUNS ?? 30),
});
