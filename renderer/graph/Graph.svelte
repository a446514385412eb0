<script lang="ts">
  import { max } from 'd3-array';
  import { judgementName } from '../reading/lines.ts';
  import type { Reading } from '../reading/reading.svelte.ts';
  import type { Pack } from '../site.svelte.ts';
  import { findingName, percent } from '../wording.ts';
  import { kappaName, linksOf, placesOf } from './layout.ts';
  import Links from './Links.svelte';

  const { pack, reading }: { pack: Pack; reading: Reading } = $props();

  const ROW_PIXELS = 34;
  const MARKS = { present: '✓', absent: '✕' } as const;

  const places = $derived(placesOf(pack.graph));
  const links = $derived(linksOf(pack.graph));
  const strongest = $derived(max(links, ({ kappa }) => Math.abs(kappa)) || 1);
  const chosen = $derived(pack.findings.findIndex(({ name }) => name === reading.chosen));

  const heardBy = (node: number): Pack['graph']['edges'] => pack.graph.edges.filter(({ to }) => to === node);
  const neighbours = $derived(heardBy(chosen).map(({ from }) => from));

  const lines = $derived(
    links.map(({ from, to, kappa }) => {
      const strength = Math.abs(kappa) / strongest;
      const lit = [from, to].includes(chosen) && neighbours.includes(from + to - chosen);
      const opacity = lit ? 1 : (chosen < 0 ? 1 : 0.3) * (0.3 + 0.5 * strength);
      const width = (lit ? 1 : 0.6) + 4 * strength;
      return { from, to, width, opacity, dashed: kappa < 0, colour: lit ? 'accent' : 'quiet' } as const;
    }),
  );

  /** A node's edges, for a reader who cannot see them. */
  const spoken = (node: number): string =>
    heardBy(node)
      .map(({ from, kappa }) => `${findingName(pack.findings[from].name)}, kappa ${kappaName(kappa)}`)
      .join('; ');
</script>

<div class="scroll">
  <div class="graph" style:min-height="{ROW_PIXELS * Math.ceil(places.length / 2)}px">
    <Links {places} {lines} />
    {#each reading.lines as line (line.name)}
      {const node = $derived(pack.findings.findIndex(({ name }) => name === line.name))}
      {const { name, score, judgement } = $derived(line)}
      {#if node >= 0}
        {const { x, y } = $derived(places[node])}
        <button
          class={{
            left: x < 50,
            flagged: score?.flagged,
            proven: score?.proven,
            scored: score,
            far: chosen >= 0 && node !== chosen && !neighbours.includes(node),
          }}
          style:--inset="{50 + Math.abs(x - 50)}%"
          style:--size="{6 + 22 * Math.sqrt(score?.probability ?? 0)}px"
          style:top="{y}%"
          title="{judgementName(line)}. Linked to {spoken(node)}"
          aria-current={node === chosen}
          onclick={() => reading.choose(node === chosen ? undefined : name)}
        >
          <span class="name">{findingName(name)}</span>
          <span class="score">
            {score?.flagged ? '▲' : ''}
            {score ? percent(score.probability) : ''}
            {#if score && !score.proven}<i>unproven</i>{/if}
            {judgement ? MARKS[judgement] : ''}
          </span>
        </button>
      {/if}
    {/each}
  </div>
</div>

<style>
  .scroll {
    flex: 1 1 340px;
    min-height: 0;
    padding-bottom: 6px;
    overflow: hidden auto;
  }

  .graph {
    position: relative;
    height: 100%;
    max-height: 520px;
  }

  button {
    --ink: #8994a3;
    position: absolute;
    inset-inline: var(--inset) 0;
    display: grid;
    padding: 0 2px 0 16px;
    border: 0;
    font-size: 12px;
    line-height: 1.2;
    text-align: left;
    background: none;
    translate: 0 -50%;
  }

  .left {
    inset-inline: 0 var(--inset);
    padding: 0 16px 0 2px;
    text-align: right;
  }

  button::before {
    content: '';
    position: absolute;
    top: 50%;
    left: 0;
    width: var(--size);
    height: var(--size);
    border: 1px solid var(--ink);
    border-radius: 50%;
    background: var(--panel);
    box-shadow: 0 0 0 2px var(--panel);
    translate: -50% -50%;
  }

  .left::before {
    left: 100%;
  }

  .scored::before {
    background: var(--ink);
  }

  .far {
    --ink: #4a5462;
    color: var(--quiet);
  }

  .score {
    font-size: 11px;
    color: var(--quiet);
  }

  .flagged {
    --ink: var(--text);
  }

  .flagged.proven {
    --ink: var(--warm);
  }

  .flagged .score {
    color: var(--ink);
  }

  [aria-current='true'] .name {
    font-weight: 600;
    color: var(--accent);
  }

  [aria-current='true']::before {
    outline: 2px solid var(--accent);
    outline-offset: 2px;
  }
</style>
