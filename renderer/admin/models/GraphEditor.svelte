<script lang="ts">
  import { max } from 'd3-array';
  import { kappaName, linksOf, placesOf } from '../../graph/layout.ts';
  import Links from '../../graph/Links.svelte';
  import type { Pack } from '../../site.svelte.ts';
  import { findingName } from '../../wording.ts';
  import { workshop } from './workshop.svelte.ts';

  const { pack }: { pack: Pack } = $props();

  interface Pair {
    readonly from: number;
    readonly to: number;
  }
  const ROW_PIXELS = 36;
  const REMOVED_PIXELS = 3;

  /** The last two findings that were clicked. */
  let picked = $state.raw<readonly number[]>([]);
  let corrections = $state.raw<readonly (Pair & { readonly kappa: number | null })[]>([]);

  const places = $derived(placesOf(pack.graph));
  const links = $derived(linksOf(pack.graph));
  const joins = (a: Pair) => (b: Pair) => [a.from, a.to].every((end) => end === b.from || end === b.to);
  const drawn = $derived([...links.filter((link) => !corrections.some(joins(link))), ...corrections]);
  const strongest = $derived(max(drawn, ({ kappa }) => Math.abs(kappa ?? 0)) || 1);
  const pair = $derived(picked.length === 2 ? { from: picked[0], to: picked[1] } : undefined);
  const edge = $derived(pair && drawn.find(joins(pair)));
  let kappa = $derived(pair && Number((edge?.kappa ?? pack.graph.kappa[pair.to][pair.from]).toFixed(3)));

  const lines = $derived(
    drawn.map((link) => {
      const { from, to, kappa } = link;
      const changed = kappa === null ? 'warm' : 'accent';
      return {
        from,
        to,
        width: kappa === null ? REMOVED_PIXELS : 1 + (4 * Math.abs(kappa)) / strongest,
        opacity: picked.every((node) => node === from || node === to) ? 0.85 : 0.15,
        dashed: kappa === null || kappa < 0,
        colour: corrections.includes(link) ? changed : 'quiet',
      } as const;
    }),
  );

  const nameOf = (node: number): string => pack.findings[node].name;
  const title = ({ from, to }: Pair): string => `${findingName(nameOf(from))} and ${findingName(nameOf(to))}`;

  function pick(node: number): void {
    picked = picked.includes(node)
      ? picked.filter((other) => other !== node)
      : [...(pair ? [] : picked), node];
  }

  function undo(ends: Pair): void {
    corrections = corrections.filter((other) => !joins(ends)(other));
  }

  function correct(ends: Pair, value: number | null): void {
    undo(ends);
    if (value !== null || links.some(joins(ends))) corrections = [...corrections, { ...ends, kappa: value }];
    picked = [];
  }

  const refit = (): Promise<void> =>
    workshop.start({
      kind: 'graph',
      edges: corrections.map((each) => ({
        between: [nameOf(each.from), nameOf(each.to)],
        kappa: each.kappa,
      })),
    });
</script>

<section aria-label="Graph">
  <h3>Correct the graph</h3>
  <div class="sides">
    <div class="graph" style:height="{ROW_PIXELS * Math.ceil(places.length / 2)}px">
      <Links {places} {lines} />
      {#each places as { x, y }, node (node)}
        <button
          class={{ left: x < 50 }}
          style:left="{x}%"
          style:top="{y}%"
          aria-pressed={picked.includes(node)}
          onclick={() => pick(node)}
        >
          {findingName(nameOf(node))}
        </button>
      {/each}
    </div>
    <div class="edits">
      {#if pair}
        <p>
          <b>{title(pair)}</b>
          <span class="quiet">{typeof edge?.kappa === 'number' ? 'are joined' : 'are not joined'}</span>
        </p>
        <form
          class="row"
          onsubmit={(event) => {
            event.preventDefault();
            correct(pair, kappa ?? null);
          }}
        >
          <label class="field">
            κ, from −1 to 1 <input type="number" required min="-1" max="1" step="any" bind:value={kappa} />
          </label>
          <button>Set the edge</button>
          <button
            type="button"
            disabled={typeof edge?.kappa !== 'number'}
            onclick={() => correct(pair, null)}
          >
            Remove it
          </button>
        </form>
      {:else}
        <p class="quiet">
          Choose two findings to set, add or remove the edge between them. κ says how much more often than by
          chance they go together.
        </p>
      {/if}
      <ul>
        {#each corrections as correction (correction)}
          {const old = $derived(links.find(joins(correction)))}
          <li>
            {title(correction)}: {old ? kappaName(old.kappa) : 'none'} → {correction.kappa === null
              ? 'none'
              : kappaName(correction.kappa)}
            <button aria-label="Undo {title(correction)}" onclick={() => undo(correction)}>Undo</button>
          </li>
        {/each}
      </ul>
      <div class="row">
        <button
          class="primary"
          disabled={corrections.length === 0 || workshop.unfinished || workshop.waiting !== undefined}
          onclick={refit}
        >
          Refit the fusion and compare
        </button>
      </div>
      <p class="quiet small">It learns from the cases above, and the result is only a candidate.</p>
    </div>
  </div>
</section>

<style>
  .sides {
    display: grid;
    grid-template-columns: 3fr 2fr;
    gap: 24px;
  }

  .graph {
    position: relative;
  }

  .graph button {
    position: absolute;
    padding: 2px 10px;
    white-space: nowrap;
    translate: 0 -50%;
  }

  .graph .left {
    translate: -100% -50%;
  }

  .edits {
    display: grid;
    align-content: start;
    gap: 10px;
  }

  input {
    width: 110px;
  }

  li button {
    padding: 0 8px;
  }
</style>
