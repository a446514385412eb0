<!-- The lines of a graph, which fill the positioned element that they are in. -->
<script lang="ts">
  import { curve, type Place } from './layout.ts';

  interface Line {
    readonly from: number;
    readonly to: number;
    readonly width: number;
    readonly opacity: number;
    readonly dashed: boolean;
    readonly colour: 'quiet' | 'accent' | 'warm';
  }
  const { places, lines }: { places: readonly Place[]; lines: readonly Line[] } = $props();
</script>

<svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
  {#each lines as { from, to, width, opacity, dashed, colour } (`${from} ${to}`)}
    <path
      d={curve(places[from], places[to])}
      class={{ dashed }}
      style:stroke="var(--{colour})"
      stroke-width={width}
      {opacity}
    />
  {/each}
</svg>

<style>
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
  }

  path {
    fill: none;
    vector-effect: non-scaling-stroke;
  }

  .dashed {
    stroke-dasharray: 4 4;
  }
</style>
