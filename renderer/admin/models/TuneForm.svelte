<script lang="ts">
  import type { Plan } from '../../../main/tuning/plan.ts';
  import type { Asked } from '../../../main/tuning/request.ts';
  import { answer, api, messageOf } from '../../api.ts';
  import { site } from '../../site.svelte.ts';
  import { counted, findingName } from '../../wording.ts';
  import Problems from './Problems.svelte';
  import { workshop } from './workshop.svelte.ts';

  const DEPTHS = [
    ['recalibrate', 'Recalibrate', 'Probabilities and operating points only. The ranking stays.'],
    ['heads', 'Heads and fusion', 'The last layers, on stored features. Takes seconds.'],
    ['scanner', 'Match the scanner', 'If it is new to the pack. Otherwise, the heads are refitted.'],
    ['networks', 'The networks', 'Every finding changes, and must be proven anew. Takes minutes to hours.'],
  ] as const;

  const screening = workshop.task === 'cxr';
  let depth = $state<(typeof DEPTHS)[number][0]>();
  let add = $state<string[]>([]);
  let specificity = $state<number>();
  let plan = $state.raw<Plan>();
  let fault = $state<string>();

  const asked: Asked = $derived(
    screening ? { kind: 'screening', depth, add: [...add], specificity } : { kind: 'coding' },
  );
  const chosen = $derived(depth ?? plan?.suggestion?.depth);
  const obstacle = $derived(fault ?? plan?.obstacle);

  // Counting takes too long to repeat for each study that arrives.
  $effect(() => {
    if (workshop.unfinished) return;
    let current = true;
    answer(api.tuning.plan.$post({ json: { ...asked, ...workshop.source } })).then(
      (found) => current && ([plan, fault] = [found, undefined]),
      (error: unknown) => current && ([plan, fault] = [undefined, messageOf(error)]),
    );
    return () => (current = false);
  });

  function point(path: 'labels' | 'images', { value }: HTMLInputElement): void {
    [workshop[path], add] = [value, []];
  }
</script>

<section aria-label="Fine-tune">
  <h3>Fine-tune</h3>
  <div class="row">
    <label class="field">
      {screening ? 'Label file' : 'File of labelled reports'}, on the machine that runs Hilum
      <input
        placeholder="None: use the {screening ? 'signed studies' : 'confirmed reports'}"
        value={workshop.labels}
        onchange={({ currentTarget }) => point('labels', currentTarget)}
      />
    </label>
    {#if screening && workshop.source.labels}
      <label class="field">
        Folder of images
        <input
          placeholder="The label file’s own"
          value={workshop.images}
          onchange={({ currentTarget }) => point('images', currentTarget)}
        />
      </label>
    {/if}
  </div>
  {#if plan}
    {const { cases, leftOut, findings, problems, notes } = $derived(plan)}
    <p>
      {screening ? counted(cases.training, 'study', 'studies') : counted(cases.training, 'report')} to train on,
      {cases.calibration} to calibrate on, and {cases.comparison} held out.
      <span class="quiet">
        {#if leftOut.partial > 0}{leftOut.partial} more were not signed with “all others absent”.{/if}
        {#if leftOut.mixed > 0}{leftOut.mixed} more are of patients who would be on two sides.{/if}
        {notes.join(' ')}
      </span>
    </p>
    <Problems {problems} />
    {#if screening}
      <details>
        <summary class="quiet">Positives, finding by finding</summary>
        <table>
          <thead>
            <tr>
              <th>Finding</th>
              {#each ['Training', 'Calibration', 'Held out'] as role (role)}<th class="number">
                  {role}
                </th>{/each}
              <th>Its head</th>
            </tr>
          </thead>
          <tbody>
            {#each findings as { name, own, learns, positives } (name)}
              <tr>
                <th scope="row">
                  {findingName(name)}
                  {#if own}<span class="tag">not in the pack</span>{/if}
                </th>
                {#each [positives.training, positives.calibration, positives.comparison] as count, index (index)}
                  <td class="number">{count}</td>
                {/each}
                <td class={{ quiet: !learns }}>{learns ? 'Can be refitted' : 'Too few cases'}</td>
              </tr>
            {/each}
          </tbody>
        </table>
      </details>
    {/if}
  {/if}
  {#if screening}
    <div class="depths" role="radiogroup" aria-label="Depth">
      {#each DEPTHS as [value, name, meaning] (value)}
        <label>
          <input type="radio" name="depth" checked={chosen === value} onchange={() => (depth = value)} />
          {name}
          {#if plan?.suggestion?.depth === value}<span class="tag">suggested</span>{/if}
          <span class="meaning quiet small">{meaning}</span>
        </label>
      {/each}
    </div>
    {#if plan?.suggestion?.depth}<p class="quiet">{plan.suggestion.reason}</p>{/if}
    {#each plan?.findings.filter(({ name, own, learns }) => own && (learns || add.includes(name))) ?? [] as { name } (name)}
      <label>
        <input type="checkbox" value={name} bind:group={add} /> Add {findingName(name)}, a finding of this
        site’s own
      </label>
    {/each}
  {/if}
  {#if obstacle}<p class={fault ? 'warm' : 'quiet'} role="status">{obstacle}</p>{/if}
  <div class="row">
    {#if screening}
      <label class="field share">
        Specificity (%)
        <input
          type="number"
          min="50"
          max="99.9"
          step="any"
          placeholder={String(Math.round(1000 * (site.pack?.specificity ?? 0.95)) / 10)}
          onchange={({ currentTarget: { value } }) => (specificity = value ? Number(value) / 100 : undefined)}
        />
      </label>
    {/if}
    <button
      class="primary"
      disabled={obstacle !== null || workshop.unfinished || workshop.waiting !== undefined}
      onclick={() => workshop.start(asked)}
    >
      Make a candidate
    </button>
  </div>
</section>

<style>
  .field {
    flex: 1;
  }

  .share {
    flex: 0 0 110px;
  }

  .depths {
    display: grid;
    grid-template-columns: repeat(2, 1fr);
    gap: 10px;
  }

  .depths label {
    padding: 8px 10px;
    border: 1px solid var(--line);
    border-radius: 6px;
    cursor: pointer;
  }

  .depths label:has(:checked) {
    border-color: var(--accent);
  }

  .meaning {
    display: block;
  }
</style>
